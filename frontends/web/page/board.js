// The board: squares, pieces and the arrow, under the pointer and the keyboard.
/* exported Board, element, onClick, pieceImage, write */
"use strict";

/**
 * The page's element with this id.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 */
function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no #${id}`);
  return found;
}

/** @param {string} id @param {() => void} action */
function onClick(id, action) {
  element(id, HTMLElement).onclick = action;
}

/** Sets a text, and spares screen readers if it is the same. @param {string} id @param {string} text */
function write(id, text) {
  const target = element(id, HTMLElement);
  if (target.textContent !== text) target.textContent = text;
}

/** @param {string} side @param {string} role */
function pieceImage(side, role) {
  const use = role && `<use href="#${role}"/>`;
  return `<svg class="piece ${side}" viewBox="0 0 100 100" aria-hidden="true">${use}</svg>`;
}

/** The game's codes for the keys that move its cursor. */
const ARROWS = ["", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];

/** The marks whose own names would say little to a screen reader. @type {Record<string, string>} */
const MARKS = { last: "last move", chosen: "picked up", target: "legal move", check: "in danger" };

class Board {
  grid = element("board", HTMLElement);
  /** In reading order. */
  buttons = Array.from({ length: 64 }, () => this.grid.appendChild(document.createElement("button")));
  /** @type {View | undefined} */
  view;
  /** The square that the pointer went down on. @type {number | undefined} */
  held;
  /** Whether the next move was dropped in place, and so need not slide there. */
  dropped = false;

  /** @param {Send} send */
  constructor(send) {
    const { grid } = this;
    /** While a position is set up, a square takes the chosen piece. @param {number} square */
    const place = (square) => send("edit", `${square} ${document.querySelector("#tools :checked")?.getAttribute("value")}`);
    grid.onpointerdown = (event) => {
      const square = this.squareAt(event);
      if (event.button !== 0 || !event.isPrimary || square === undefined) return;
      grid.classList.add("pointed");
      if (this.view?.settingUp) return void place(square);
      grid.setPointerCapture(event.pointerId);
      this.held = square;
      send("grab", square);
    };
    grid.onpointermove = (event) => {
      const square = this.squareAt(event);
      if (this.held !== undefined) this.carry(event);
      else if (this.view?.attacks && square !== undefined && square !== this.view.cursor) {
        send("point", square);
      }
    };
    grid.onpointerup = grid.onpointercancel = (event) => {
      const square = this.squareAt(event);
      this.carry();
      this.held = undefined;
      this.dropped = true;
      if (event.type === "pointerup" && square !== undefined && !this.view?.settingUp) send("release", square);
      this.dropped = false;
    };
    // A click with no pointer behind it comes from Enter, Space or a screen reader.
    grid.onclick = ({ detail, target }) => {
      const index = this.buttons.findIndex((button) => button === target);
      if (detail !== 0 || index < 0) return;
      if (this.view?.settingUp) return void place(this.turn(index));
      for (const verb of ["grab", "release"]) send(verb, this.turn(index));
    };
    grid.onkeydown = (event) => {
      grid.classList.remove("pointed");
      if (!ARROWS.includes(event.key) || event.altKey) return;
      event.preventDefault();
      send("press", ARROWS.indexOf(event.key));
    };
  }

  /** Turns a square into its place in reading order, or back. @param {number} index */
  turn(index) {
    return index ^ (this.view?.flipped ? 7 : 56);
  }

  /** A square's column and row. @param {number} square */
  spot(square) {
    return [this.turn(square) % 8, this.turn(square) >> 3];
  }

  /** @param {number} square */
  piece(square) {
    return /** @type {SVGElement} */ (this.buttons[this.turn(square)].firstChild);
  }

  /** The pointer's column and row, with fractions. @param {PointerEvent} event */
  locate({ clientX, clientY }) {
    const { left, top, width } = this.grid.getBoundingClientRect();
    return [clientX - left, clientY - top].map((pixels) => (8 * pixels) / width);
  }

  /** @param {PointerEvent} event */
  squareAt(event) {
    const [x, y] = this.locate(event).map(Math.floor);
    return x >= 0 && x < 8 && y >= 0 && y < 8 ? this.turn(8 * y + x) : undefined;
  }

  /** Puts the piece in hand under the pointer, or back. @param {PointerEvent} [event] */
  carry(event) {
    if (this.held === undefined || this.view?.squares[this.held].mark !== "chosen") return;
    const [piece, home] = [this.piece(this.held), this.spot(this.held)];
    const offset = event ? this.locate(event).map((at, axis) => at - home[axis] - 0.5) : [];
    piece.style.translate = offset.map((squares) => `${100 * squares}%`).join(" ");
    piece.classList.toggle("lifted", Boolean(event));
  }

  /** @param {View} view */
  draw(view) {
    const [before, last] = [this.view, view.moves[view.played - 1]];
    this.view = view;
    this.grid.dataset.palette = String(view.palette);
    this.buttons.forEach((button, place) => this.drawSquare(view, button, place));
    if (this.grid.contains(document.activeElement)) {
      this.buttons[this.turn(view.cursor)].focus({ preventScroll: true });
    }

    const shaft = element("shaft", SVGElement);
    if (!last || view.settingUp) return shaft.removeAttribute("d");
    const [[x, y], [toX, toY]] = [this.spot(last.from), this.spot(last.to)];
    const [tip, angle] = [Math.hypot(toX - x, toY - y) - 0.25, Math.atan2(toY - y, toX - x)];
    shaft.setAttribute("d", `M0-.07H${tip - 0.32}V-.21L${tip} 0 ${tip - 0.32} .21V.07H0z`);
    shaft.style.transform = `translate(${x + 0.5}px, ${y + 0.5}px) rotate(${angle}rad)`;
    const isStill = this.dropped || matchMedia("(prefers-reduced-motion)").matches;
    if (before?.played === view.played - 1 && !isStill) {
      const translate = [`${100 * (x - toX)}% ${100 * (y - toY)}%`, "0 0"];
      this.piece(last.to).animate({ translate, zIndex: [3, 3] }, { duration: 180, easing: "ease-out" });
    }
  }

  /** @param {View} view @param {HTMLButtonElement} button @param {number} place */
  drawSquare(view, button, place) {
    const square = this.turn(place);
    const { role, side, mark, tally } = view.squares[square];
    const [file, rank] = ["abcdefgh"[square % 8], String(1 + (square >> 3))];
    const content = pieceImage(side, role) + tally.map((count) => `<b>${count || ""}</b>`).join("");
    if (button.dataset.content !== content) button.innerHTML = button.dataset.content = content;
    button.id = file + rank;
    button.dataset.file = place >= 56 ? file : "";
    button.dataset.rank = place % 8 === 0 ? rank : "";
    button.tabIndex = square === view.cursor ? 0 : -1;
    button.className = mark;
    button.classList.toggle("dark", (place + (place >> 3)) % 2 === 1);
    button.classList.toggle("full", role !== "");
    button.classList.toggle("own", role !== "" && view.mayMove && side === ["white", "black"][view.side]);
    button.classList.toggle("hint", mark === "target" && square === view.cursor);
    const counts = view.attacks && `reached by ${tally[0]} white and ${tally[1]} black`;
    const words = [button.id, role && `${side} ${role}`, MARKS[mark] ?? mark, counts];
    button.setAttribute("aria-label", words.filter(Boolean).join(", "));
  }
}
