// What the buttons, the lists and the keys do.
/* global element, onClick, pieceImage */
/* exported listen */
"use strict";

const BACK = 27;
/** The keys of the game's menu of pieces. A small letter is Black's. */
const ROLES = { K: "king", Q: "queen", R: "rook", B: "bishop", N: "knight", P: "pawn" };

/** @param {Send} send */
function offerPieces(send) {
  const tools = ["white", "black"].flatMap((side) =>
    Object.entries(ROLES).map(([letter, role]) => {
      const value = side === "white" ? letter : letter.toLowerCase();
      return `<label><input type="radio" name="tool" value="${value}" aria-label="${side} ${role}">${pieceImage(side, role)}</label>`;
    }),
  );
  element("tools", HTMLElement).insertAdjacentHTML("afterbegin", tools.join(""));
  for (const button of element("setup", HTMLElement).querySelectorAll("button")) {
    button.onclick = () => send("edit", `0 ${button.value}`);
  }
}

/** @param {Send} send */
function offerSettings(send) {
  const [level, clock, players] = ["level", "clock", "players"].map((id) => element(id, HTMLSelectElement));
  // A level and a time control are one setting of the game's. Without either, a move takes two seconds.
  level.onchange = () => {
    const [choice, control] = [level.value, clock.value];
    const isFlatOut = choice === "desktop" || choice === "A";
    send("engine", Number(choice === "desktop"));
    if (!isFlatOut || !control) send("command", `L${isFlatOut ? "A" : choice}`);
  };
  clock.onchange = () => send("command", `L${clock.value || "A"}`);
  players.onchange = () => send("command", `P${players.value}`);
}

/** @param {Send} send @param {() => View | undefined} shown */
function listen(send, shown) {
  const commands = [...document.querySelectorAll("button")].filter((it) => it.dataset.command);
  for (const button of commands) button.onclick = () => send("command", button.dataset.command);
  /** @param {number} plies */
  const step = (plies) => send("go", Math.min(Math.max((shown()?.played ?? 0) + plies, 0), 1e9));
  for (const [id, plies] of Object.entries({ first: -Infinity, previous: -1, next: 1, last: Infinity })) {
    onClick(id, () => step(plies));
  }
  onClick("pause", () => send("pause", Number(!shown()?.paused)));
  for (const verb of ["hurry", "review"]) onClick(verb, () => send(verb));
  offerPieces(send);
  offerSettings(send);
  const menu = element("menu", HTMLDialogElement);
  menu.onclose = () => !menu.open && shown()?.menu && send("press", BACK);
  const entry = element("entry", HTMLInputElement);
  element("typing", HTMLElement).onsubmit = (event) => {
    event.preventDefault();
    if (entry.value && !send("enter", entry.value).error) entry.value = "";
  };

  /** The key before this one, if it was a command that a piece's letter shares. */
  let piece = "";
  document.onkeydown = (event) => {
    const [view, key, before] = [shown(), event.key.toUpperCase(), piece];
    const isTaken = document.querySelector("dialog[open]:not(#menu), :is(input, select):focus");
    if (!view || isTaken || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const isIdle = event.key === "n" || (event.key === "r" && view.played === view.moves.length);
    piece = isIdle && !view.menu ? key : "";
    const steps = { ",": -1, ARROWLEFT: -1, ".": 1, ARROWRIGHT: 1, HOME: -Infinity, END: Infinity }[key];
    if (before && /^[a-hx]$/.test(event.key)) {
      if (view.menu) send("press", BACK);
      entry.value = before;
      entry.focus();
    } else if (view.menu) {
      if (/^[A-Z1-9]$/.test(key)) send("press", key.charCodeAt(0));
    } else if (steps) step(steps);
    else if (/^[a-hKQRBNO0]$/.test(event.key)) entry.focus();
    else commands.find((button) => button.dataset.command === key)?.click();
  };
}
