// The one script that a page includes. It defines <hop-lab>, turns fenced `hoplab` blocks into
// such elements, and exports `load`. All the rest is fetched when it is first needed.

/** @import { Message, Topology } from "./types.js" */
/** @import { Running } from "./running.js" */

const FENCES = "code.language-hoplab, pre.hoplab, pre.language-hoplab, div.language-hoplab";
const STYLES = `
  :host { display: block; height: var(--height); }
  :host([hidden]) { display: none; }
  .mount, .failure { box-sizing: border-box; height: 100%; }
  .failure { padding: 1rem; overflow: auto; border: 1px solid; border-radius: 8px; font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
  .failure button { margin-right: 0.5rem; padding: 0.5rem 0.8rem; font: inherit; }`;

/** The wasm throws its causes as plain strings. @param {unknown} cause */
const asError = (cause) => (cause instanceof Error ? cause : new Error(String(cause)));

/** Reads a document in either form, for routing with no element.
 * @param {string} text @param {{ vhost?: string }} [options] @returns {Promise<Topology>} */
export async function load(text, { vhost } = {}) {
  const wasm = await (await import("./wasm.js")).instantiate();
  /** @template T @param {() => T} call */
  const checked = (call) => {
    try {
      return call();
    } catch (cause) {
      throw asError(cause);
    }
  };
  const topology = checked(() => new wasm.Topology(String(text), vhost));
  return {
    route: (message = {}) => JSON.parse(checked(() => topology.route(JSON.stringify(message)))),
    routeKeys: (exchange, keys) => JSON.parse(checked(() => topology.routeKeys(String(exchange), String(keys)))),
  };
}

// There is no HTMLElement where a bundler renders pages on a server.
export class HopLab extends (globalThis.HTMLElement ?? Object) {
  static observedAttributes = ["height", "theme", "src", "lesson", "editable", "autoplay"];

  #root = this.attachShadow({ mode: "open" });
  #sheet = new CSSStyleSheet();
  /** @type {Promise<Running> | undefined} */
  #starting;
  /** @type {Running | undefined} */
  #running;
  /** Aborted when the element is removed. @type {AbortController | undefined} */
  #life;
  /** @type {(() => void)[]} */
  #awaitingConnection = [];
  #isNear = true;

  /** Resolves when the diagram is drawn and usable. Asking starts one that is off screen. */
  get ready() {
    return this.#start().then(() => {});
  }

  connectedCallback() {
    this.#awaitingConnection.splice(0).forEach((resume) => resume());
    if (this.#life) return;
    this.#life = new AbortController();
    this.#style();
    this.#root.adoptedStyleSheets = [this.#sheet];
    const observer = new IntersectionObserver(
      (entries) => {
        this.#isNear = entries.at(-1)?.isIntersecting ?? true;
        if (this.#isNear) this.#start();
        this.#running?.setOnScreen(this.#isNear);
      },
      { rootMargin: "200px" },
    );
    observer.observe(this);
    this.#life.signal.addEventListener("abort", () => observer.disconnect());
    if (this.hasAttribute("site")) this.#start();
  }

  disconnectedCallback() {
    // One that is only moved keeps running.
    queueMicrotask(() => this.isConnected || this.#stop());
  }

  /** @param {string} name @param {string | null} before @param {string | null} now */
  attributeChangedCallback(name, before, now) {
    if (before === now) return;
    this.#style();
    this.#running?.followTheme();
    if (this.#running && name !== "height" && name !== "theme") {
      this.#stop();
      this.connectedCallback();
    }
  }

  #style() {
    const usual = this.matches("[lesson], [editable]") ? "660px" : "420px";
    const asked = this.getAttribute("height")?.trim().replace(/^[\d.]+$/, "$&px") ?? "";
    this.#sheet.replaceSync(STYLES.replace("var(--height)", () => (CSS.supports("height", asked) ? asked : usual)));
  }

  #stop() {
    this.#life?.abort();
    this.#life = this.#starting = this.#running = undefined;
    this.#root.replaceChildren();
  }

  #start() {
    if (this.#starting) return this.#starting;
    const starting = (this.#starting = this.#run());
    starting.catch((error) => this.#starting === starting && this.#fail("Hoplab could not start", error.message));
    return starting;
  }

  async #run() {
    if (!this.#life) await new Promise((resume) => this.#awaitingConnection.push(() => resume(undefined)));
    const { signal } = /** @type {AbortController} */ (this.#life);
    try {
      const { run } = await import("./running.js");
      const running = await run(this, signal, (cause) => this.#fail("Hoplab stopped because of a fault of its own", cause));
      signal.throwIfAborted();
      if (!this.#isNear) running.setOnScreen(false);
      return (this.#running = running);
    } catch (cause) {
      throw asError(cause);
    }
  }

  /** Only the first failure is shown: the others follow from it.
   * @param {string} what @param {string} cause */
  #fail(what, cause) {
    if (this.#root.querySelector(".failure")) return;
    const box = make("div", { className: "failure", role: "alert" });
    box.append(make("p", { textContent: `${what}: ${cause}` }));
    if (this.hasAttribute("site")) box.append(...rescueButtons());
    this.#root.replaceChildren(box);
  }

  /** Opens a document in either form. @param {string} text */
  async load(text) {
    await (await this.#start()).load(String(text));
  }

  /** Resolves once the message's dots have landed. @param {Message} message */
  async publish(message = {}) {
    return (await this.#start()).publish(message);
  }

  /** The ready messages of each queue, as shown. @returns {Record<string, number>} */
  counts() {
    return this.#running?.counts() ?? {};
  }
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** These are here because they must work when nothing else could be fetched. */
function rescueButtons() {
  const buttons = [make("button", { textContent: "Reload", onclick: () => location.reload() })];
  try {
    // The keys are those of src/ui/library.rs.
    const saved = localStorage.getItem(localStorage.getItem("hoplab.current") ?? "hoplab.document");
    const onclick = () => make("a", { href: URL.createObjectURL(new Blob([saved ?? ""])), download: "hoplab-saved.json" }).click();
    if (saved) buttons.push(make("button", { textContent: "Download your last saved diagram", onclick }));
  } catch {
    // Storage is blocked, so nothing was saved.
  }
  return buttons;
}

/** The element that stands in for each code block. @type {Map<HTMLElement, HTMLElement>} */
const standIns = new Map();

/** A block is hidden and not replaced, since a framework may still think that it owns it. */
function upgradeFences() {
  for (const found of document.querySelectorAll(FENCES)) {
    const block = /** @type {HTMLElement | null} */ (found.closest("div.language-hoplab") ?? found.closest("pre"));
    if (!block || standIns.has(block) || block.closest("hop-lab")) continue;
    standIns.set(block, document.createElement("hop-lab"));
    block.style.setProperty("display", "none", "important");
  }
  for (const [block, lab] of standIns) {
    const code = block.querySelector("code") ?? block;
    const lines = [...code.querySelectorAll(".token-line")].map((line) => line.textContent);
    const text = lines.length ? lines.join("\n") : code.textContent;
    if (!block.isConnected) standIns.delete(block);
    if (lab.isConnected && (!block.isConnected || lab.textContent !== text)) lab.remove();
    if (block.isConnected && !lab.isConnected) {
      const fresh = Object.assign(document.createElement("hop-lab"), { textContent: text });
      standIns.set(block, fresh);
      block.after(fresh);
    }
  }
}

if (globalThis.customElements && !customElements.get("hop-lab")) {
  customElements.define("hop-lab", HopLab);
  upgradeFences();
  new MutationObserver(upgradeFences).observe(document, { childList: true, subtree: true });
}
