// A search. The first message is the module, and each later one a question.
/* global connect */
"use strict";

onmessage = (first) => {
  const searcher = connect(first.data, (line) => postMessage({ line, isLast: false }));
  onmessage = ({ data }) => searcher.then((ask) => postMessage({ line: ask(data), isLast: true })).catch(reportError);
};
