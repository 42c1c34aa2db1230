// The games that outlive the tab, and their list. Each has a key of its own in the browser's store.
/* global element, onClick, write */
/* exported Shelf */
"use strict";

const FORMAT = 2;
const GAME = "ferric-game-";
/** In the tab's own store: the key of its game. */
const OWN_KEY = "ferric-key";
/** There release 0.1.0 kept the game itself. */
const OLD_GAME = "ferric-game-1";

/** @param {string} key @returns {Kept | undefined} */
function kept(key) {
  try {
    const game = JSON.parse(localStorage.getItem(key) ?? "");
    return game.format === FORMAT && typeof game.pgn === "string" ? { ...game, key } : undefined;
  } catch {
    return undefined;
  }
}

class Shelf {
  dialog = element("shelf", HTMLDialogElement);
  key = "";
  /** What this tab last read or wrote there. @type {Reply | undefined} */
  last;
  /** The PGN that the store then had. @type {string | undefined} */
  stored;
  /** While a game is being brought back, its steps are not kept. */
  isOpening = true;

  /** @param {Send} send */
  constructor(send) {
    this.send = send;
    onClick("games", () => {
      this.draw();
      this.dialog.showModal();
    });
    onClick("shut", () => this.dialog.close());
  }

  /** Runs `use`, and says so if the store fails it. @template T @param {() => T} use */
  guard(use) {
    try {
      return use();
    } catch (error) {
      const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
      const cause = isFull ? "is full. Delete some under Games" : "is blocked";
      write("warning", `This game is not being kept: the browser's store ${cause}. PGN downloads it.`);
      return undefined;
    }
  }

  /** The latest first. */
  all() {
    const keys = this.guard(() => Object.keys(localStorage)) ?? [];
    const games = keys.filter((key) => key.startsWith(GAME)).flatMap((key) => kept(key) ?? []);
    return games.sort((a, b) => b.changed - a.changed);
  }

  /** Brings back this tab's game, or else the latest. */
  start() {
    const [key, old] = [OWN_KEY, OLD_GAME].map((name) => this.guard(() => sessionStorage.getItem(name)));
    const game = kept(key ?? "") ?? this.all()[0];
    this.isOpening = false;
    if (old && !key) {
      this.send("offer", old);
      this.send("load", 1);
    } else if (game) this.open(game);
  }

  /** @param {Kept} game */
  open({ key, pgn, settings }) {
    this.isOpening = true;
    const error = this.send("offer", pgn).error ?? this.send("load", 1).error;
    if (error) write("warning", `A kept game cannot be opened: ${error}`);
    else {
      Object.assign(this, { key, stored: pgn, last: this.send("restore", String(settings)) });
      this.guard(() => sessionStorage.setItem(OWN_KEY, key));
    }
    this.isOpening = false;
  }

  /** @param {Reply} reply */
  keep(reply) {
    const { last } = this;
    if (this.isOpening) return;
    this.last = reply;
    const [isAnother, hasMoved] = [last?.game !== reply.game, last?.pgn !== reply.pgn];
    if (!last || !(isAnother || hasMoved || last.settings !== reply.settings)) return;
    // If another tab has changed or deleted this game, that stands, and this tab's goes on beside it.
    const isTaken = kept(this.key)?.pgn !== this.stored;
    if (isTaken && !hasMoved && !isAnother) return;
    const wasBlank = last.plies === 0 && !last.pgn.includes("[FEN ");
    if (!this.key || isTaken || (isAnother && !wasBlank)) {
      this.key = `${GAME}${FORMAT}-${crypto.getRandomValues(new BigUint64Array(1))[0]}`;
      this.stored = undefined;
    }
    const { pgn, settings, title, result, plies } = reply;
    this.guard(() => {
      const game = { format: FORMAT, pgn, settings, title, result, plies, changed: Date.now() };
      localStorage.setItem(this.key, JSON.stringify(game));
      this.stored = pgn;
      sessionStorage.setItem(OWN_KEY, this.key);
      write("warning", "");
    });
  }

  draw() {
    const rows = this.all().map((game) => {
      const [row, opener, about, bin] = ["li", "button", "small", "button"].map((it) => document.createElement(it));
      const when = new Date(game.changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      const moves = Math.ceil(game.plies / 2);
      about.append(`${game.result === "*" ? "Unfinished" : game.result}, ${moves} ${moves === 1 ? "move" : "moves"}, ${when}`);
      opener.append(game.title, about);
      opener.setAttribute("aria-current", String(game.key === this.key));
      opener.onclick = () => {
        this.open(kept(game.key) ?? game);
        this.dialog.close();
      };
      bin.append("Delete");
      bin.setAttribute("aria-label", `Delete ${game.title}, ${when}`);
      bin.onclick = () => {
        if (bin.className !== "chief") {
          Object.assign(bin, { className: "chief", textContent: "For good?" }).removeAttribute("aria-label");
          return;
        }
        this.guard(() => localStorage.removeItem(game.key));
        this.draw();
        element("shut", HTMLElement).focus();
      };
      row.append(opener, bin);
      return row;
    });
    element("kept", HTMLElement).replaceChildren(...rows);
  }
}
