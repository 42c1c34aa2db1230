// Draws a review and an analysis.
/* global MISTAKES, element, write */
/* exported drawStudy */
"use strict";

/** @param {View} view @param {Send} send */
function drawStudy({ review, moves, played, analysis }, send) {
  const last = moves[played - 1];
  write("analysis", analysis ?? "");
  write("advice", last?.sign ? `${last.san} was ${MISTAKES[last.sign]}. Better was ${last.better}.` : "");
  element("review", HTMLElement).setAttribute("aria-pressed", String(review !== null));
  element("findings", HTMLElement).hidden = !review;
  element("legend", HTMLElement).hidden = review !== null;
  if (!review) return;

  const { shares, length } = review;
  const progress = element("progress", HTMLProgressElement);
  Object.assign(progress, { max: length, value: shares.length, hidden: shares.length === length });
  /** @param {number} plies */
  const across = (plies) => (100 * plies) / Math.max(length - 1, 1);
  const points = shares.map((share, plies) => `${across(plies)} ${100 - share}`);
  element("chances", SVGElement).setAttribute("d", `M0 100L${["0 50", ...points].join(" ")}V100z`);
  element("here", SVGElement).setAttribute("d", `M${across(played)} 0V100`);
  const dots = moves.map(({ sign }, index) => (sign && sign !== "?!" ? `M${points[index + 1]}v.01` : ""));
  element("slips", SVGElement).setAttribute("d", dots.join(""));
  const graph = element("graph", SVGElement);
  graph.onclick = ({ clientX }) => {
    const { left, width } = graph.getBoundingClientRect();
    send("go", Math.round(((clientX - left) / width) * (length - 1)));
  };

  /** @param {boolean} isBlack */
  const count = (isBlack) => {
    const counts = Object.keys(MISTAKES).map((sign) => moves.filter((it) => it.black === isBlack && it.sign === sign).length);
    return `${isBlack ? "Black" : "White"}: ${counts[2]} blunders, ${counts[1]} mistakes`.replace(/\b(1 \w+)s/g, "$1");
  };
  write("summary", progress.hidden ? `${count(false)}. ${count(true)}.` : "Reviewing the game…");
}
