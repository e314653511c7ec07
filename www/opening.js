// Opens documents in turn. A large one takes several steps, with its progress on screen.

/** @import { Lab } from "./wasm.js" */

/** Characters. A shorter document opens in under about 200 ms. */
export const LARGE = 400_000;

/** @param {number} millis */
const pause = (millis) => new Promise((resume) => setTimeout(resume, millis));

export class Opener {
  #root;
  #lab;
  /** @type {Promise<unknown>} */
  #latest = Promise.resolve();

  /** @param {ShadowRoot} root @param {() => Lab} lab */
  constructor(root, lab) {
    this.#root = root;
    this.#lab = lab;
  }

  /** @param {string} text @param {() => unknown} show Hands this text to the wasm. */
  open(text, show) {
    const opened = this.#latest
      .then(() => (text.length < LARGE ? undefined : this.#prepare(text)))
      .then(show);
    this.#latest = opened.catch(() => {});
    return opened;
  }

  /** @param {string} text */
  async #prepare(text) {
    const box = Object.assign(document.createElement("label"), { className: "opening", role: "status" });
    const [caption, bar] = [new Text("Reading the document…"), document.createElement("progress")];
    box.append(caption, bar);
    this.#root.querySelector(".mount")?.append(box);
    try {
      // Long enough for a frame, so that the caption is seen during the step that it names.
      await pause(40);
      this.#lab().prepare(text);
      caption.data = "Declaring its bindings…";
      for (let share = 0; share < 1; share = this.#lab().prepareMore()) {
        bar.value = 0.25 + 0.45 * share;
        await pause(0);
      }
      caption.data = "Arranging the diagram…";
      await pause(40);
    } finally {
      box.remove();
    }
  }
}
