// Joins the module, the worker and the page, and draws all but the board.
/* global Board, Exchange, connect, element, pieceImage */
"use strict";

/** Every level answers faster than the eye can follow, so a reply waits this long. */
const REPLY_MILLISECONDS = 350;
const SIDES = ["white", "black"];
const LEVELS = 8;
/** The opponents for learners have the numbers after this one. */
const BEFORE_LEARNERS = 16;
const LEARNERS = 8;
const BACK = 27;

/** Sets a text, and spares screen readers if it is the same. @param {string} id @param {string} text */
function write(id, text) {
  const target = element(id, HTMLElement);
  if (target.textContent !== text) target.textContent = text;
}

/** @param {View} view @param {Send} send */
function drawMoves({ moves, played }, send) {
  const list = element("moves", HTMLElement);
  const state = JSON.stringify([moves, played]);
  if (list.dataset.state === state) return;
  list.dataset.state = state;
  const hadFocus = list.contains(document.activeElement);
  list.replaceChildren();
  const buttons = moves.map(({ number, black, san, time, search }, index) => {
    if (index === 0 || !black) list.appendChild(document.createElement("li")).value = number;
    const button = document.createElement("button");
    button.append(san, Object.assign(document.createElement("small"), { textContent: time }));
    button.title = search ? `${search}: about ${time} on a C64` : "";
    button.classList.toggle("black", black);
    button.classList.toggle("undone", index >= played);
    button.setAttribute("aria-current", String(index + 1 === played));
    button.tabIndex = index === Math.max(played - 1, 0) ? 0 : -1;
    button.onclick = () => send("go", index + 1);
    list.lastChild?.appendChild(button);
    return button;
  });
  const current = buttons[Math.max(played - 1, 0)];
  list.scrollTop = (current?.offsetTop ?? 0) - list.clientHeight / 2;
  if (hadFocus) current?.focus({ preventScroll: true });
}

/** @param {View} view @param {Send} send */
function drawMenu({ menu, side }, send) {
  const dialog = element("menu", HTMLDialogElement);
  if (!menu) return dialog.close();
  if (dialog.open) return;
  write("question", menu.title);
  const buttons = menu.items.map(({ key, label }, index) => {
    const button = Object.assign(document.createElement("button"), { textContent: label });
    if (menu.promotes && key !== " ") {
      button.innerHTML = pieceImage(SIDES[side], label.toLowerCase());
      button.className = "promotion";
      button.setAttribute("aria-label", label);
    } else if (index === 0) button.className = "chief";
    button.onclick = () => send("pick", index);
    return button;
  });
  element("items", HTMLElement).replaceChildren(...buttons);
  dialog.showModal();
}

/** @param {View} view */
function drawPanel(view) {
  element("table", HTMLElement).classList.toggle("flipped", view.flipped);
  view.players.forEach(({ name }, side) => {
    const id = view.flipped === (side === 1) ? "near" : "far";
    write(id, name);
    element(id, HTMLElement).className = `player ${SIDES[side]} ${side === view.side ? "turn" : ""}`;
  });
  const bar = element("bar", HTMLElement);
  bar.style.setProperty("--share", `${view.share}%`);
  bar.setAttribute("aria-valuenow", String(view.share));
  bar.setAttribute("aria-valuetext", view.score);
  write("score", view.score);

  const level = element("level", HTMLSelectElement);
  for (const time of view.times.slice(level.length, LEVELS)) {
    const spelt = time.replace("s", " s").replace("m", " min");
    level.add(new Option(`Level ${level.length + 1}, ${spelt}`, String(level.length + 1)));
  }
  while (level.length < LEVELS + LEARNERS) {
    const learner = level.length - LEVELS + 1;
    level.add(new Option(`Learner ${learner}`, `F${learner}`));
  }
  level.value = view.level > LEVELS ? `F${view.level - BEFORE_LEARNERS}` : String(view.level);
  const [white, black] = view.players.map(({ ferric }) => Number(ferric));
  element("players", HTMLSelectElement).value = String(1 + white + 2 * black);
  element("attacks", HTMLElement).setAttribute("aria-pressed", String(view.attacks));
  element("pause", HTMLElement).hidden = !(view.paused || (white && black && !view.result));
  write("pause", view.paused ? "Let Ferric move" : "Pause");
}

/** @param {Send} send @param {() => View | undefined} shown */
function listen(send, shown) {
  const commands = [...document.querySelectorAll("button")].filter((it) => it.dataset.command);
  for (const button of commands) button.onclick = () => send("command", button.dataset.command);
  for (const [id, key] of [["level", "L"], ["players", "P"]]) {
    const select = element(id, HTMLSelectElement);
    select.onchange = () => send("command", key + select.value);
  }
  element("pause", HTMLElement).onclick = () => send("pause", Number(!shown()?.paused));
  const menu = element("menu", HTMLDialogElement);
  menu.onclose = () => !menu.open && shown()?.menu && send("press", BACK);
  const entry = element("entry", HTMLInputElement);
  element("typing", HTMLElement).onsubmit = (event) => {
    event.preventDefault();
    if (entry.value && !send("enter", entry.value).error) entry.value = "";
  };

  document.onkeydown = (event) => {
    const [view, key] = [shown(), event.key.toUpperCase()];
    const isTaken = document.querySelector("#exchange[open], :is(input, select):focus");
    if (!view || isTaken || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const steps = { ",": -1, ARROWLEFT: -1, ".": 1, ARROWRIGHT: 1 }[key];
    if (view.menu) {
      if (/^[A-Z]$/.test(key)) send("press", key.charCodeAt(0));
    } else if (steps) send("go", Math.max(view.played + steps, 0));
    else if (/^[a-h]$/.test(event.key)) entry.focus();
    else commands.find((button) => button.dataset.command === key)?.click();
  };
}

async function start() {
  const [wasm, ...sources] = ["wasm", "module", "worker"].map((id) => element(id, HTMLScriptElement).text);
  const ask = await connect(wasm, false);
  // A page from a file may not load a worker from another file, but may from a blob.
  const worker = new Worker(URL.createObjectURL(new Blob(sources, { type: "text/javascript" })));
  worker.postMessage(wasm);
  worker.onerror = () => write("message", "The search has failed. Reload the page.");

  let askedAt = 0;
  /** @type {Send} */
  const send = (verb, argument = "") => {
    /** @type {Reply} */
    const reply = JSON.parse(ask(`${verb} `, typeof argument === "number" ? String(argument) : argument));
    if (reply.searches.length > 0) askedAt = performance.now();
    for (const search of reply.searches) worker.postMessage(search);
    board.draw(reply.view);
    drawPanel(reply.view);
    drawMoves(reply.view, send);
    drawMenu(reply.view, send);
    const isAside = exchange.dialog.open && reply.error;
    if (verb !== "appraisal") write("message", (!isAside && reply.error) || reply.view.message);
    exchange.keep(reply);
    return reply;
  };
  const [board, exchange] = [new Board(send), new Exchange(send)];
  listen(send, () => board.view);
  worker.onmessage = ({ data }) => {
    const [verb, ...words] = data.split(" ");
    const wait = verb === "answer" ? askedAt + REPLY_MILLISECONDS - performance.now() : 0;
    setTimeout(() => send(verb, words.join(" ")), wait);
  };

  const kept = Exchange.kept();
  send("start", new URLSearchParams(location.search).get("seed") ?? Math.floor(128 * Math.random()));
  if (kept) {
    send("offer", kept);
    send("load", 1);
    send("pause", 0);
  }
}

start().catch((error) => write("message", `Ferric cannot start in this browser: ${error}`));
