// The one script that a page includes. It defines <hop-lab>, turns fenced `hoplab` blocks into
// such elements, and exports `load`. All the rest is fetched when it is first needed.

/** @import { Message, Topology } from "./types.js" */
/** @import { Running } from "./running.js" */

const FENCES = "code.language-hoplab, pre.hoplab, pre.language-hoplab, div.language-hoplab, div.highlight-hoplab";
const STYLES = `
  :host { display: block; position: relative; height: var(--height); margin-block: 1em; }
  @media (width < 560px) { :host { height: var(--narrow-height); } }
  :host([site]), :host([from-link]) { margin: 0; }
  :host([hidden]) { display: none; }
  .mount, .waiting, .failure { box-sizing: border-box; height: 100%; }
  .waiting, .failure {
    padding: 1rem; overflow: auto; border: 1px solid #8886; border-radius: var(--hoplab-radius, 10px);
    font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
  }
  slot { display: block; position: absolute; inset: 0; }
  slot ~ .mount { opacity: 0; }
  slot ~ .failure {
    position: absolute; inset: auto 0 0; height: 84px; padding-block: 0.5rem; background: #fff0f0; color: #212529;
  }
  .waiting { display: grid; place-content: center; }
  :host([site]) > * { border: 0; }
  .failure p { margin: 0 0 1rem; padding-left: 0.7rem; border-left: 3px solid #e03131; white-space: pre-wrap; }
  .failure pre {
    font: 13px/1.5 var(--hoplab-mono, "JetBrains Mono", ui-monospace, Menlo, Consolas, monospace);
    font-variant-ligatures: none; white-space: pre-wrap;
  }
  .failure mark { background: #e0313140; color: inherit; }
  .failure button { margin-right: 0.5rem; padding: 0.5rem 0.8rem; font: inherit; }`;

/** The wasm throws its causes as plain strings. @param {unknown} cause */
const asError = (cause) => (cause instanceof Error ? cause : new Error(String(cause)));

/** Chromium's `encode` takes three times as long. @param {string} text */
function utf8(text) {
  const bytes = new Uint8Array(3 * text.length);
  return bytes.subarray(0, new TextEncoder().encodeInto(text, bytes).written);
}

/** Reads a document in either form, for routing with no element.
 * @param {string} text @param {{ vhost?: string }} [options] @returns {Promise<Topology>} */
export async function load(text, { vhost } = {}) {
  const wasm = await (await import("./wasm.js")).engineWasm();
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
    routeKeys: (exchange, keys) => JSON.parse(checked(() => topology.routeKeys(String(exchange), utf8(String(keys))))),
  };
}

/** By whether it is the editor's. @type {Map<boolean, Promise<void>>} */
const fetchedEarly = new Map();

/** Fetches a wasm and its glue beside the scripts that will ask for them, and report any failure.
 * @param {boolean} isEditor */
function fetchEarly(isEditor) {
  if (!fetchedEarly.has(isEditor)) {
    // Each address is written out, so that a bundler finds the file.
    const url = isEditor ? new URL("./hoplab-web_bg.wasm", import.meta.url) : new URL("./hoplab-player_bg.wasm", import.meta.url);
    const response = fetch(url);
    // @ts-expect-error The build makes these files.
    Promise.allSettled([response, isEditor ? import("./hoplab-web.js") : import("./hoplab-player.js")]);
    fetchedEarly.set(isEditor, import("./wasm.js").then((wasm) => void wasm.compileOnce(url, response)));
  }
  return fetchedEarly.get(isEditor);
}

/** The attributes that say which document is shown. */
const SOURCES = ["src", "lesson", "example", "data-source"];

// There is no HTMLElement where a bundler renders pages on a server.
export class HopLab extends (globalThis.HTMLElement ?? Object) {
  static observedAttributes = [...SOURCES, "height", "theme", "editable", "autoplay", "home", "vhost", "focus"];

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
  /** What `load` opened, which outlasts a restart. @type {string | undefined} */
  #loaded;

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
    // The picture that src/still/ has drawn shows until the diagram is alive.
    const isDrawn = this.dataset.source && this.#loaded === undefined;
    const waiting = make("div", { className: "waiting", textContent: "Loading the diagram…" });
    this.#root.replaceChildren(isDrawn ? make("slot", {}) : waiting);
    const observer = new IntersectionObserver(
      (entries) => {
        this.#isNear = entries.at(-1)?.isIntersecting ?? true;
        if (this.#isNear) this.#start();
        this.#running?.setOnScreen(this.#isNear);
      },
      // The second is for pages that scroll a part of themselves.
      /** @type {IntersectionObserverInit} */ ({ rootMargin: "200px", scrollMargin: "200px" }),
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
    if (SOURCES.includes(name)) this.#loaded = undefined;
    if (name === "focus" && this.#running?.followFocus()) return;
    if (this.#life && this.#starting && name !== "height" && name !== "theme") this.#restart();
  }

  get #text() {
    return this.dataset.source ?? this.textContent?.replace(/^[ \t]*\n/, "") ?? "";
  }

  /** Whether it shows the whole editor, as far as can be told before anything is fetched. */
  get #isFull() {
    return this.matches("[lesson], [editable]") || /^[ \t]*step\s|"lesson_steps"/im.test(this.#text);
  }

  #style() {
    const count = (/** @type {string} */ words) => this.#text.match(new RegExp(`^[ \\t]*(${words})\\s`, "gim"))?.length ?? 0;
    // The text tells how many rows there will be, so the room is right before anything is loaded.
    const roomFor = (/** @type {number} */ rows) => Math.min(Math.max(150 + 88 * rows, 360), 720);
    const rows = count("exchange|queue|producer|consumer|stomp");
    const guessed = this.#isFull ? [660, 720] : rows ? [roomFor(count("queue")), roomFor(rows)] : [460, 600];
    const usual = this.dataset.heights?.split(" ") ?? guessed;
    const asked = this.getAttribute("height")?.trim().replace(/^[\d.]+$/, "$&px") ?? "";
    const isLength = CSS.supports("height", asked) && asked !== "auto";
    const [wide, narrow] = usual.map((pixels) => (isLength ? asked : `${pixels}px`));
    this.#sheet.replaceSync(STYLES.replace("var(--height)", () => wide).replace("var(--narrow-height)", () => narrow));
  }

  #restart() {
    this.#stop();
    if (this.isConnected) this.connectedCallback();
  }

  #stop() {
    this.#life?.abort();
    this.#life = this.#starting = this.#running = undefined;
    this.#root.replaceChildren();
  }

  #start() {
    if (this.#starting) return this.#starting;
    const starting = (this.#starting = this.#run());
    const what = this.hasAttribute("site") ? "Hoplab could not start" : "This diagram cannot be shown";
    starting.catch((error) => this.#starting === starting && this.#fail(what, error.message));
    return starting;
  }

  /** @returns {Promise<Running>} */
  async #run() {
    if (!this.#life) await new Promise((resume) => this.#awaitingConnection.push(() => resume(undefined)));
    const { signal } = /** @type {AbortController} */ (this.#life);
    try {
      // Those two are pages of Hoplab's own, whose address says what they show.
      const early = this.matches("[site], [from-link]") || fetchEarly(this.#isFull);
      const [{ run }] = await Promise.all([import("./running.js"), early]);
      const running = await run(this, this.#loaded, signal, (cause) =>
        this.#fail("Hoplab stopped because of a fault of its own", cause),
      );
      signal.throwIfAborted();
      this.#root.querySelector("slot")?.remove();
      if (!this.#isNear) running.setOnScreen(false);
      return (this.#running = running);
    } catch (cause) {
      // An attribute changed meanwhile, and those who wait get the new diagram.
      if (signal.aborted && this.#life) return this.#start();
      throw signal.aborted ? new Error("The element was removed") : asError(cause);
    }
  }

  /** Only the first failure is shown: the others follow from it.
   * @param {string} what @param {string} cause */
  #fail(what, cause) {
    if (this.#root.querySelector("div.failure")) return;
    const box = make("div", { className: "failure", tabIndex: 0 });
    box.append(make("p", { role: "alert", textContent: `${what}: ${cause}` }));
    const picture = this.#root.querySelectorAll("slot");
    if (this.hasAttribute("site")) box.append(...rescueButtons());
    else if (!picture.length) box.append(quote(this.#loaded ?? this.#text, cause));
    this.#root.replaceChildren(...picture, box);
  }

  /** Opens a document in either form. @param {string} text */
  async load(text) {
    const running = await this.#start().catch(() => undefined);
    if (running?.canShow(String(text)) && !this.#root.querySelector("div.failure")) {
      await running.load(String(text));
      this.#loaded = String(text);
    } else {
      this.#loaded = String(text);
      this.#restart();
      await (this.isConnected ? this.ready : Promise.reject(new Error("The element was removed")));
    }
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

/** The text, with the line that the cause names marked. @param {string} text @param {string} cause */
function quote(text, cause) {
  const [pre, lines, at] = [make("pre", {}), text.split(/(?<=\n)/), Number(cause.match(/^line (\d+)/)?.[1]) - 1];
  const mark = make("mark", { textContent: lines[at] });
  if (lines[at]) pre.append(lines.slice(0, at).join(""), mark, lines.slice(at + 1).join(""));
  else pre.append(text);
  return pre;
}

/** These are here because they must work when nothing else could be fetched. */
function rescueButtons() {
  const buttons = [make("button", { textContent: "Reload", onclick: () => location.reload() })];
  try {
    // See src/library/catalogue.rs and record.rs.
    const saved = localStorage.getItem(localStorage.getItem("hoplab.current") ?? "hoplab.document");
    const onclick = async () => {
      const record = saved?.startsWith('{"stored":') ? JSON.parse(saved) : {};
      const large = record.large && (await new (await import("./large.js")).LargeTexts().read()).get(record.large);
      const href = URL.createObjectURL(new Blob([large ?? record.document ?? saved]));
      make("a", { href, download: "hoplab-saved.json" }).click();
    };
    if (saved) buttons.push(make("button", { textContent: "Download your last saved diagram", onclick }));
  } catch {
    // Storage is blocked, so nothing was saved.
  }
  return buttons;
}

/** The element that stands in for each code block. @type {Map<HTMLElement, HTMLElement>} */
const standIns = new Map();

/** @param {Element} block */
function textOfFence(block) {
  const code = block.querySelector("code") ?? block.querySelector("pre") ?? block;
  // Prism, as Docusaurus uses it, has an element for each line and no line breaks.
  const lines = [...code.querySelectorAll(".token-line")].map((line) => line.textContent);
  if (lines.length) return lines.join("\n");
  // Sphinx puts line numbers among the text.
  return [...code.childNodes].map((it) => (/** @type {Element} */ (it).className === "linenos" ? "" : it.textContent)).join("");
}

/** Docusaurus and VitePress report an error if their page changes before they have taken it over.
 * Docusaurus's attribute goes from "false" to empty, and is "true" once it has made its blocks anew. */
const awaitsHydration = () =>
  document.querySelector("[data-has-hydrated]:not([data-has-hydrated=true])") ||
  ("__VP_HASH_MAP__" in self && !("__vue_app__" in Object(document.querySelector("#app"))));

/** A block is hidden and not replaced, since a framework may still think that it owns it. */
function upgradeFences() {
  const fences = [...document.querySelectorAll(FENCES)];
  if (fences.length && awaitsHydration()) return void setTimeout(upgradeFences, 100);
  const found = fences.map((it) => it.closest("div.language-hoplab, div.highlight-hoplab") ?? it.closest("pre"));
  const blocks = new Set(/** @type {HTMLElement[]} */ (found.filter((it) => it && !it.closest("hop-lab"))));
  for (const [block, lab] of standIns) {
    if (blocks.has(block) && lab.parentNode === block.parentNode && lab.textContent === textOfFence(block)) continue;
    standIns.delete(block);
    lab.remove();
    block.style.removeProperty("display");
  }
  for (const block of blocks) {
    if (standIns.has(block)) continue;
    const lab = Object.assign(document.createElement("hop-lab"), { textContent: textOfFence(block) });
    for (const part of [block, ...block.querySelectorAll("code")]) {
      for (const name of ["height", "theme", "editable", "autoplay", "focus", "vhost"]) {
        // mdBook makes a class of `focus=NAME`, and MkDocs an attribute.
        const word = [...part.classList].find((it) => it.split("=")[0] === name);
        const value = word?.slice(name.length + 1) ?? part.getAttribute(name);
        if (value !== null) lab.setAttribute(name, value);
      }
    }
    standIns.set(block, lab);
    block.style.setProperty("display", "none", "important");
    block.after(lab);
  }
}

if (globalThis.customElements && !customElements.get("hop-lab")) {
  customElements.define("hop-lab", HopLab);
  upgradeFences();
  new MutationObserver(upgradeFences).observe(document, { childList: true, characterData: true, subtree: true });
}
