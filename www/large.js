// The texts of diagrams that are too large for localStorage, in IndexedDB. A text never changes once
// it is written, so all of them are read ahead, and the wasm gets them without waiting.

/** @import { LargeTexts as Interface } from "wasm/hoplab-web" */

const TABLE = "texts";

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const answerTo = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function openDatabase() {
  const request = indexedDB.open("hoplab", 1);
  request.onupgradeneeded = () => request.result.createObjectStore(TABLE);
  return answerTo(request);
}

/** @implements {Interface} */
export class LargeTexts {
  #database = openDatabase();
  /** @type {Map<string, string>} */
  #texts = new Map();
  /** Of those that this tab has started to write. @type {Map<string, "writing" | "full" | "blocked">} */
  #unwritten = new Map();
  /** Called when writing a text has ended, well or not. */
  onSettled = () => {};

  /** Catches up with what other tabs have written and removed. A blocked database holds nothing. */
  async read() {
    try {
      const known = [...this.#texts.keys()];
      const table = (await this.#database).transaction(TABLE).objectStore(TABLE);
      const ids = /** @type {string[]} */ (await answerTo(table.getAllKeys()));
      for (const id of known.filter((id) => !ids.includes(id))) this.#texts.delete(id);
      for (const id of ids.filter((id) => !this.#texts.has(id))) this.#texts.set(id, await answerTo(table.get(id)));
    } catch {
      // Opening a diagram that needs a text says so.
    }
    return this;
  }

  /** @param {string} id */
  get(id) {
    return this.#texts.get(id);
  }

  ids() {
    return [...this.#texts.keys()];
  }

  /** @param {string} text */
  startWriting(text) {
    const id = `${Date.now()}.${Math.random().toString(36).slice(2)}`;
    this.#unwritten.set(id, "writing");
    this.#write(id, text).then(this.onSettled);
    return id;
  }

  /** @param {string} id @param {string} text */
  async #write(id, text) {
    try {
      const transaction = (await this.#database).transaction(TABLE, "readwrite", { durability: "strict" });
      transaction.objectStore(TABLE).put(text, id);
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
      // It may have been removed meanwhile.
      if (this.#unwritten.delete(id)) this.#texts.set(id, text);
    } catch (error) {
      this.#unwritten.set(id, /** @type {Error} */ (error)?.name === "QuotaExceededError" ? "full" : "blocked");
    }
  }

  /** @param {string} id */
  progress(id) {
    return this.#texts.has(id) ? "written" : (this.#unwritten.get(id) ?? "blocked");
  }

  /** @param {string} id */
  async remove(id) {
    this.#texts.delete(id);
    this.#unwritten.delete(id);
    try {
      (await this.#database).transaction(TABLE, "readwrite").objectStore(TABLE).delete(id);
    } catch {
      // A later visit sweeps it up.
    }
  }
}
