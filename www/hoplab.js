// Defines <hop-lab>. The wasm is compiled once, and each element runs its own instance of it, so
// that one failing leaves the others alone.

/**
 * @typedef {object} Message
 * @property {string} [exchange]
 * @property {string} [routing_key]
 * @property {Record<string, unknown>} [headers]
 * @property {unknown} [body]
 *
 * @typedef {object} Lab What `src/ui/element.rs` exports for one element.
 * @property {(source: string) => void} load
 * @property {(message: string, onLanded: (result: string) => void) => void} publish
 * @property {() => string} counts
 * @property {() => void} free
 *
 * @typedef {object} Wasm
 * @property {(options: { module_or_path: WebAssembly.Module }) => Promise<unknown>} default
 * @property {() => string} styles
 * @property {(report: (cause: string) => void) => void} onPanic
 * @property {{ site(root: Element, onReady: () => void): Lab,
 *   embedded(root: Element, source: string, onReady: () => void): Lab }} Lab
 */

/** The same as `KEY` in `src/ui/storage.rs`. */
const STORAGE_KEY = "hoplab.document";

const FRAME_STYLES = `
:host { display: block; height: 480px; }
.mount { height: 100%; }
.failure { padding: 1.5rem; font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
.failure button { margin-right: 0.5rem; padding: 0.5rem 0.8rem; font: inherit; }`;

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;
let instances = 0;

/** @param {string | URL} url */
async function fetched(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response;
}

/** @returns {Promise<Wasm>} */
async function instantiate() {
  compiled ??= fetched(new URL("hoplab-web_bg.wasm", import.meta.url))
    .then((response) => response.arrayBuffer())
    .then(WebAssembly.compile);
  const glue = new URL(`hoplab-web.js?i=${instances++}`, import.meta.url).href;
  /** @type {[Wasm, WebAssembly.Module]} */
  const [wasm, module] = await Promise.all([import(glue), compiled]);
  await wasm.default({ module_or_path: module });
  return wasm;
}

/** The wasm throws its causes as plain strings. @param {unknown} cause */
const asError = (cause) => (cause instanceof Error ? cause : new Error(String(cause)));

/** @param {string} css */
function sheet(css) {
  const made = new CSSStyleSheet();
  made.replaceSync(css);
  return made;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

function savedDocument() {
  try {
    return localStorage.getItem(STORAGE_KEY);
  } catch {
    return null; // Storage is blocked, so nothing was saved.
  }
}

/** @param {string} text */
function download(text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  make("a", { href, download: "hoplab-saved.json" }).click();
}

export class HopLab extends HTMLElement {
  #root = this.attachShadow({ mode: "open" });
  /** @type {Lab | undefined} */
  #lab;
  /** @type {(started: Promise<void>) => void} */
  #begin = () => {};
  #hasBegun = false;
  #hasFailed = false;
  /** How to reject each call that waits for the wasm. @type {Set<(error: Error) => void>} */
  #waiting = new Set();

  /** Resolves when the diagram is drawn and usable. @type {Promise<void>} */
  ready = new Promise((resolve) => (this.#begin = resolve));

  connectedCallback() {
    if (this.#hasBegun) return;
    this.#hasBegun = true;
    this.#root.adoptedStyleSheets = [sheet(FRAME_STYLES)];
    this.#begin(this.#start().catch((cause) => Promise.reject(asError(cause))));
    this.ready.catch((error) => this.#fail("Hoplab could not start", error.message));
  }

  async #start() {
    const wasm = await instantiate();
    wasm.onPanic((cause) => this.#fail("Hoplab stopped because of a fault of its own", cause));
    const src = this.getAttribute("src");
    const source = src ? await (await fetched(src)).text() : (this.textContent ?? "");
    const mount = make("div", { className: "mount" });
    this.#root.adoptedStyleSheets = [...this.#root.adoptedStyleSheets, sheet(wasm.styles())];
    this.#root.replaceChildren(mount);
    await this.#answer((resolve) => {
      const onReady = () => resolve(undefined);
      this.#lab = this.hasAttribute("site")
        ? wasm.Lab.site(mount, onReady)
        : wasm.Lab.embedded(mount, source, onReady);
    });
  }

  /**
   * Waits for the wasm to call back, which it never does after a panic.
   * @template T @param {(resolve: (answer: T) => void) => void} ask @returns {Promise<T>}
   */
  async #answer(ask) {
    /** @type {(error: Error) => void} */
    let abandon = () => {};
    try {
      return await new Promise((resolve, reject) => {
        abandon = reject;
        this.#waiting.add(reject);
        ask(resolve);
      });
    } finally {
      this.#waiting.delete(abandon);
    }
  }

  /** Only the first failure is shown: the others follow from it.
   * @param {string} what @param {string} cause */
  #fail(what, cause) {
    if (this.#hasFailed) return;
    this.#hasFailed = true;
    this.#lab = undefined;
    for (const reject of this.#waiting) reject(new Error(`${what}: ${cause}`));
    const box = make("div", { className: "failure", role: "alert" });
    box.append(make("p", { textContent: `${what}: ${cause}` }));
    if (this.hasAttribute("site")) {
      box.append(make("button", { textContent: "Reload", onclick: () => location.reload() }));
      const saved = savedDocument();
      const textContent = "Download your last saved diagram";
      if (saved) box.append(make("button", { textContent, onclick: () => download(saved) }));
    }
    this.#root.replaceChildren(box);
  }

  /** @template T @param {(lab: Lab) => T | Promise<T>} use @returns {Promise<T>} */
  async #whenReady(use) {
    await this.ready;
    if (!this.#lab) throw new Error("Hoplab has stopped");
    try {
      return await use(this.#lab);
    } catch (cause) {
      throw asError(cause);
    }
  }

  /** Opens a document in either form. @param {string} text */
  load(text) {
    return this.#whenReady((lab) => lab.load(String(text)));
  }

  /**
   * Resolves once the message's dots have landed.
   * @param {Message} message
   * @returns {Promise<{ queues: string[] }>}
   */
  publish(message = {}) {
    return this.#whenReady((lab) =>
      this.#answer((landed) => lab.publish(JSON.stringify(message), landed)),
    ).then(JSON.parse);
  }

  /** The ready messages of each queue, as shown. @returns {Record<string, number>} */
  counts() {
    return this.#lab ? JSON.parse(this.#lab.counts()) : {};
  }
}

if (!customElements.get("hop-lab")) customElements.define("hop-lab", HopLab);
