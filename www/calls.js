// Calls into the wasm that are answered later. After a panic no answer comes, so they are rejected.

import { asError } from "./wasm.js";

export class PendingCalls {
  /** @type {Map<number, { resolve: (answer: string) => void, reject: (error: Error) => void }>} */
  #byTicket = new Map();
  #lastTicket = 0;

  /** @param {(ticket: number) => void} call @returns {Promise<string>} What `answer` gets for that ticket. */
  ask(call) {
    const ticket = ++this.#lastTicket;
    return new Promise((resolve, reject) => {
      this.#byTicket.set(ticket, { resolve, reject });
      try {
        call(ticket);
      } catch (cause) {
        this.#byTicket.delete(ticket);
        reject(asError(cause));
      }
    });
  }

  /** @param {number} ticket @param {string} answer */
  answer(ticket, answer) {
    this.#byTicket.get(ticket)?.resolve(answer);
    this.#byTicket.delete(ticket);
  }

  /** @param {string} cause */
  rejectAll(cause) {
    for (const { reject } of this.#byTicket.values()) reject(new Error(cause));
    this.#byTicket.clear();
  }
}
