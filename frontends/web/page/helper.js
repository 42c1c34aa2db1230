// A worker that searches. One that is busy cannot be spoken to, so to stop it is to end it.
/* exported Helper */
"use strict";

class Helper {
  /** @type {Worker | undefined} */
  worker;
  isBusy = false;

  /**
   * @param {string} script The worker's address.
   * @param {WebAssembly.Module} module
   * @param {(line: string) => void} hear Takes each request that the worker makes. A failure is an empty one.
   */
  constructor(script, module, hear) {
    this.script = script;
    this.module = module;
    this.hear = hear;
  }

  /** @param {string} question */
  ask(question) {
    this.stop();
    if (!this.worker) {
      this.worker = new Worker(this.script);
      this.worker.onerror = () => this.hear("");
      this.worker.onmessage = ({ data }) => {
        this.isBusy = !data.isLast;
        this.hear(data.line);
      };
      this.worker.postMessage(this.module);
    }
    this.isBusy = true;
    this.worker.postMessage(question);
  }

  stop() {
    if (!this.isBusy || !this.worker) return;
    this.worker.onmessage = null;
    this.worker.terminate();
    this.worker = undefined;
    this.isBusy = false;
  }
}
