// Draws the players, the moves, the menus and the settings.
/* global element, pieceImage, write */
/* exported MISTAKES, drawMenu, drawMoves, drawPanel */
"use strict";

const SIDES = ["white", "black"];
const LEVELS = 8;
/** The opponents for learners have the numbers after this one, and the time controls follow them. */
const BEFORE_LEARNERS = 16;
const LEARNERS = 8;
const FIRST_CONTROL = BEFORE_LEARNERS + LEARNERS + 1;
/** The game's two menus of a time control. */
const MINUTES = [1, 3, 5, 10, 15, 30, 60, 120];
const BONUSES = ["for the game", "+ 2 s a move", "+ 5 s a move", "+ 10 s a move", "+ 30 s a move", "for 40 moves"];
/** @type {Record<string, string>} */
const MISTAKES = { "?!": "an inaccuracy", "?": "a mistake", "??": "a blunder" };
/** @type {Record<string, string>} */
const WORDS = { K: "king", Q: "queen", R: "rook", B: "bishop", N: "knight", x: "takes", "+": "check", "#": "mate", "=": "becomes" };

/** A move as a screen reader should say it. @param {string} san */
function spoken(san) {
  const plain = san.replace("O-O-O", "castles long").replace("O-O", "castles");
  return plain.replace(/[KQRBNx+#=]/g, (sign) => ` ${WORDS[sign]} `).replace(/ +/g, " ").trim();
}

/** @param {View} view @param {Send} send */
function drawMoves({ moves, played }, send) {
  const list = element("moves", HTMLElement);
  const state = JSON.stringify([moves, played]);
  if (list.dataset.state === state) return;
  list.dataset.state = state;
  const hadFocus = list.contains(document.activeElement);
  list.replaceChildren();
  const buttons = moves.map(({ number, black, san, time, search, sign, better }, index) => {
    if (index === 0 || !black) list.appendChild(document.createElement("li")).value = number;
    const button = document.createElement("button");
    button.append(san, Object.assign(document.createElement("i"), { textContent: sign }));
    button.append(Object.assign(document.createElement("small"), { textContent: better ?? time }));
    const verdict = sign ? `, ${MISTAKES[sign]}, better was ${better}` : "";
    button.setAttribute("aria-label", `${number}, ${black ? "Black" : "White"}, ${spoken(san)}${verdict}`);
    button.dataset.sign = sign ?? "";
    button.title = better ? `Better was ${better}` : [search, search && time && `about ${time} on a C64`].filter(Boolean).join(": ");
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
    // The tap that opened the dialog ends in a click on whatever has come under the finger.
    button.onpointerdown = () => (button.dataset.pressed = "true");
    button.onclick = ({ detail }) => (detail === 0 || button.dataset.pressed) && send("pick", index);
    return button;
  });
  element("items", HTMLElement).replaceChildren(...buttons);
  dialog.showModal();
  // A stray Enter must change nothing.
  if (!menu.promotes) buttons.at(-1)?.focus();
}

/** Each option's value is the game's keys for it, after `L`. @param {View} view */
function drawSettings(view) {
  const [level, clock] = ["level", "clock"].map((id) => element(id, HTMLSelectElement));
  if (level.length === 0) {
    for (let learner = 1; learner <= LEARNERS; learner++) {
      level.add(new Option(`Learner ${learner}, ${view.ratings[LEVELS + learner - 1]} Elo`, `F${learner}`));
    }
    view.ratings.slice(0, LEVELS).forEach((rating, at) => level.add(new Option(`Level ${at + 1}, ${rating} Elo`, String(at + 1))));
    level.add(new Option("Disks’ engine, flat out", "A"));
    level.add(new Option("Desktop engine: the best", "desktop"));
    clock.add(new Option("None", ""));
    MINUTES.forEach((minutes, length) =>
      BONUSES.forEach((bonus, at) => clock.add(new Option(`${minutes} min ${bonus}`, `G${"ABCDEFGH"[length]}${"ABCDEF"[at]}`))),
    );
  }
  const [learner, control] = [view.level - BEFORE_LEARNERS, view.level - FIRST_CONTROL];
  const retro = view.level <= LEVELS ? String(view.level) : learner > 0 && control < 0 ? `F${learner}` : "A";
  const [white, black] = view.players.map(({ ferric }) => Number(ferric));
  const choices = {
    level: view.desktop ? "desktop" : retro,
    clock: control < 0 ? "" : `G${"ABCDEFGH"[control % 8]}${"ABCDEF"[control >> 3]}`,
    players: String(view.analysing ? 5 : 1 + white + 2 * black),
  };
  for (const [id, value] of Object.entries(choices)) {
    const select = element(id, HTMLSelectElement);
    if (select.value !== value) select.value = value;
  }
  element("attacks", HTMLElement).setAttribute("aria-pressed", String(view.attacks));
  element("manners", HTMLElement).setAttribute("aria-pressed", String(view.mayResign));
  element("pause", HTMLElement).hidden = !(view.paused || (white && black && !view.result));
  write("pause", view.paused ? "Let Ferric move" : "Pause");
}

/** @param {View} view */
function drawPanel(view) {
  element("table", HTMLElement).classList.toggle("flipped", view.flipped);
  document.body.classList.toggle("setting-up", view.settingUp);
  view.players.forEach(({ name, clock }, side) => {
    const id = view.flipped === (side === 1) ? "near" : "far";
    write(id, name);
    element(id, HTMLElement).className = `player ${SIDES[side]} ${side === view.side ? "turn" : ""}`;
    write(`${id}-clock`, view.level >= FIRST_CONTROL ? clock.replace(/^0:0?/, "") : "");
  });
  const bar = element("bar", HTMLElement);
  bar.style.setProperty("--share", `${view.share}%`);
  bar.setAttribute("aria-valuenow", String(view.share));
  bar.setAttribute("aria-valuetext", view.score);
  write("score", view.score);
  write("opening", view.opening ?? "");
  drawSettings(view);
}
