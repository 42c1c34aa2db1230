// Joins the module, the workers and the page.
/* global Board, Exchange, Helper, Shelf, connect, drawMenu, drawMoves, drawPanel, drawStudy, element, listen, write */
"use strict";

/** Every level answers faster than the eye can follow, so a reply waits this long. */
const REPLY_MILLISECONDS = 350;
/** Requests that come by themselves, and so must not wipe out an error that is being read. */
const UNASKED = ["appraisal", "reviewed", "progress", "pass"];

/** Tells the game of each tenth of a second while a clock is on show. @param {Send} send */
function keepTime(send) {
  let clocked = performance.now();
  setInterval(() => {
    let tenths = Math.floor((performance.now() - clocked) / 100);
    clocked += 100 * tenths;
    if (!element("near-clock", HTMLElement).textContent) return;
    for (; tenths > 0; tenths -= 250) send("pass", Math.min(tenths, 250));
  }, 200);
}

async function start() {
  const [wasm, ...sources] = ["wasm", "module", "worker"].map((id) => element(id, HTMLScriptElement).text);
  const text = atob(wasm);
  const module = await WebAssembly.compile(new Uint8Array(text.length).map((_, at) => text.charCodeAt(at)));
  const ask = await connect(module);

  let [askedAt, said] = [0, ""];
  /** @param {string} line */
  const hear = (line) => {
    const [verb, ...words] = line.split(" ");
    if (verb !== "answer") return void send(verb, words.join(" "));
    setTimeout(() => send(verb, words.join(" ")), askedAt + REPLY_MILLISECONDS - performance.now());
  };
  // A page from a file may not load a worker from another file, but may from a blob.
  const script = URL.createObjectURL(new Blob(sources, { type: "text/javascript" }));
  const [opponent, student] = [0, 1].map(() => new Helper(script, module, hear));

  /** @type {Send} */
  const send = (verb, argument = "") => {
    /** @type {Reply} */
    const reply = JSON.parse(ask(`${verb} `, typeof argument === "number" ? String(argument) : argument));
    for (const search of reply.searches) {
      const isOpponents = /,(Retro|Desktop)$/.test(search);
      if (isOpponents) askedAt = performance.now();
      (isOpponents ? opponent : student).ask(search);
    }
    if (!reply.thinking) opponent.stop();
    if (!reply.studying) student.stop();
    board.draw(reply.view);
    drawPanel(reply.view);
    for (const draw of [drawMoves, drawStudy, drawMenu]) draw(reply.view, send);
    element("hurry", HTMLElement).hidden = !reply.mayHurry;
    if (!UNASKED.includes(verb) || said !== reply.view.message) {
      write("message", (!exchange.dialog.open && reply.error) || reply.caution || reply.view.message);
    }
    said = reply.view.message;
    Object.assign(exchange, { pgn: reply.pgn, fen: reply.fen });
    shelf.keep(reply);
    return reply;
  };
  const [board, exchange, shelf] = [new Board(send), new Exchange(send), new Shelf(send)];
  listen(send, () => board.view);

  const now = new Date();
  const today = [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((it) => String(it).padStart(2, "0"));
  send("start", new URLSearchParams(location.search).get("seed") ?? Math.floor(128 * Math.random()));
  shelf.last = send("date", today.join("."));
  shelf.start();
  keepTime(send);
}

start().catch((error) => write("message", `Ferric cannot start in this browser: ${error}`));
