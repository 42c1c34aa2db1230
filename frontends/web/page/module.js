// Starts the WebAssembly module, for the page and for a worker.
/* exported connect */
"use strict";

/**
 * Returns a function that gives the module a request's parts, and returns its reply.
 * @param {WebAssembly.Module} module
 * @param {(line: string) => void} [hear] Takes what a search finds on its way. Only a worker has it.
 * @returns {Promise<(...parts: (string | Uint8Array)[]) => string>}
 */
async function connect(module, hear) {
  /** @param {number} at @param {number} length */
  const text = (at, length) => new TextDecoder().decode(new Uint8Array(wasm.memory.buffer, at, length));
  /** @param {number} at @param {number} length */
  const tell = (at, length) => hear?.(text(at, length));
  const instance = await WebAssembly.instantiate(module, { page: { now: () => performance.now(), tell } });
  const wasm = /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));
  return (...parts) => {
    const chunks = parts.map((it) => (typeof it === "string" ? new TextEncoder().encode(it) : it));
    let at = wasm.reserve(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
    for (const chunk of chunks) {
      new Uint8Array(wasm.memory.buffer).set(chunk, at);
      at += chunk.length;
    }
    const length = wasm.obey(Boolean(hear));
    return text(wasm.reply(), length);
  };
}
