// PGN and FEN, in and out.
/* global element, onClick */
/* exported Exchange */
"use strict";

/** One byte more than the module reads, so that it can say so. */
const LARGEST = 64 * 2 ** 20 + 1;

class Exchange {
  dialog = element("exchange", HTMLDialogElement);
  text = element("text", HTMLTextAreaElement);
  number = element("number", HTMLInputElement);
  loader = element("load", HTMLButtonElement);
  pgn = "";
  fen = "";

  /** @param {Send} send */
  constructor(send) {
    this.send = send;
    const file = element("file", HTMLInputElement);
    onClick("files", () => this.open());
    onClick("close", () => this.dialog.close());
    onClick("open", () => file.click());
    onClick("load", () => this.load());
    onClick("download", () => this.download());
    this.text.oninput = () => this.offer(this.text.value);
    file.onchange = async () => {
      const chosen = file.files?.[0];
      if (!chosen) return;
      try {
        const bytes = new Uint8Array(await chosen.slice(0, LARGEST).arrayBuffer());
        if (this.offer(bytes) === 1) this.load();
      } catch {
        this.complain(`${chosen.name} cannot be read`);
      }
      file.value = "";
    };
  }

  open() {
    this.text.value = this.pgn;
    element("fen", HTMLInputElement).value = this.fen;
    element("choice", HTMLElement).hidden = this.loader.disabled = true;
    this.complain(null);
    this.dialog.showModal();
    this.text.select();
    this.text.scrollTop = 0;
  }

  /** @param {string | null} error */
  complain(error) {
    element("complaint", HTMLElement).textContent = error && `Cannot load this: ${error}`;
  }

  /** Returns the number of games. @param {string | Uint8Array} source */
  offer(source) {
    const { error, games } = this.send("offer", source);
    this.complain(error);
    this.loader.disabled = games === 0;
    this.number.value = "1";
    this.number.max = String(games);
    element("choice", HTMLElement).hidden = games < 2;
    element("count", HTMLElement).textContent = `There are ${games}. Which shall be loaded?`;
    return games;
  }

  load() {
    const { error } = this.send("load", this.number.value);
    this.complain(error);
    if (!error) this.dialog.close();
  }

  download() {
    const link = document.createElement("a");
    link.href = `data:application/x-chess-pgn;charset=utf-8,${encodeURIComponent(this.pgn)}`;
    link.download = "ferric.pgn";
    link.click();
  }
}
