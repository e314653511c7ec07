// What the wasm asks of the browser: see src/ui/bridge/host.rs. The wasm is still running when it
// calls, so no method calls back into it, or runs a page's code, before it has awaited something.

import { download, pngOf, textOf } from "./files.js";
import { readFragment, writeFragment } from "./links.js";
import { Opener } from "./opening.js";
import { asError, engineWasm, fetched, painterWasm } from "./wasm.js";

/** @import { PendingCalls } from "./calls.js" */
/** @import { Editor, Host, Lab } from "./wasm.js" */

/** The folder that the wasm comes from. An app's bundler gives that file another name, and leaves the site
 * behind. For `import.meta.url` alone, webpack would publish a path of the machine that built the app. */
const SITE = new URL("./hoplab-web_bg.wasm", import.meta.url).href.match(/^(?!.*\/node_modules\/)(.*\/)hoplab-web_bg.wasm$/)?.[1] ?? "";

/** @param {string} text A document in either form. */
export const isLesson = (text) => /^\s*step\s|"lesson_steps"\s*:\s*\[\s*\{/im.test(text);

/** One of the documents that come with Hoplab.
 * @param {string} kind `lesson` or `example`. @param {string} name */
export async function suppliedText(kind, name) {
  const plain = name.trim().toLowerCase();
  // Bundlers read this pattern, and take the files along.
  const url = new URL(`./${kind}s/${plain}.hoplab`, import.meta.url);
  const response = /^[a-z-]+$/.test(plain) && (await fetched(url, 404));
  const text = response && response.ok && (await response.text());
  // Some servers answer with a page of their own for a file that they lack.
  if (!text || !text.startsWith("title ")) throw new Error(`there is no ${kind} “${name}”`);
  return text;
}

/** @implements {Host} */
export class Services {
  #element;
  #lab;
  #editor;
  #calls;
  #signal;
  /** The name of the lesson that an embedded element shows. @type {string | null} */
  lesson = null;
  /** The node that an embedded element is focused on. @type {string | null} */
  focus = null;
  #picker = Object.assign(document.createElement("input"), { type: "file", hidden: true });
  /** Counts the links asked for, so that only the last is given. */
  #links = 0;

  /** Whoever starts the wasm replaces this. */
  ready = () => {};

  /** @param {HTMLElement} element
   * @param {{ lab: () => Lab, editor: () => Editor, calls: PendingCalls }} wasm
   * @param {AbortSignal} signal */
  constructor(element, { lab, editor, calls }, signal) {
    this.#signal = signal;
    this.#element = element;
    this.#lab = lab;
    this.#editor = editor;
    this.#calls = calls;
    this.opener = new Opener(/** @type {ShadowRoot} */ (element.shadowRoot), lab);
    element.shadowRoot?.append(this.#picker);
    this.#picker.onchange = () => {
      const file = this.#picker.files?.[0];
      if (file) this.openFile(file.name, file);
      this.#picker.value = "";
    };
  }

  /** Tells the user if it fails. @param {string} lead @param {() => Promise<unknown>} action */
  async #attempt(lead, action) {
    try {
      await action();
    } catch (cause) {
      if (!this.#signal.aborted) this.#lab().report(false, lead + asError(cause).message);
    }
  }

  /** @param {string} ticket @param {string} reach */
  landed(ticket, reach) {
    this.#calls.answer(Number(ticket), reach);
  }

  pickFile() {
    this.#picker.click();
  }

  /** @param {string} name @param {Blob} content */
  openFile(name, content) {
    const read = textOf(content).catch((cause) => Promise.reject(`${name} was not opened: ${asError(cause).message}`));
    return this.#attempt("", async () => {
      const text = await read;
      await this.opener.open(text, () => this.#editor().openFile(name, text));
    });
  }

  download = download;

  /** @param {string} name @param {string} svg */
  downloadPng(name, svg) {
    return this.#attempt("No PNG could be made: ", async () => download(name, await pngOf(svg)));
  }

  /** @param {string} text */
  copy(text) {
    return this.#attempt("The browser would not copy it, so select it and copy it yourself. ", async () => {
      await navigator.clipboard.writeText(text);
      this.#lab().report(true, "Copied.");
    });
  }

  /** @param {string} document @param {string} message @param {string} focus */
  async makeLink(document, message, focus) {
    const number = ++this.#links;
    const made = await writeFragment(document, message, focus).catch((/** @type {Error} */ error) => error);
    if (number === this.#links) this.#editor().takeLink(typeof made === "string", asError(made).message);
  }

  /** @param {string} ticket @param {string} runner @param {string} job */
  async runJob(ticket, runner, job) {
    const wasm = runner === "painter" ? painterWasm() : engineWasm();
    const answer = await wasm.then((it) => it.runJob(job)).catch(asError);
    if (!this.#signal.aborted) this.#editor().takeAnswer(Number(ticket), typeof answer === "string", asError(answer).message);
  }

  /** @param {string} document */
  openInSite(document) {
    return this.#attempt("", async () => {
      const { lesson } = this;
      const fragment = lesson ? new URLSearchParams({ lesson }) : await writeFragment(document, "", this.focus);
      window.open(`${this.site}#${fragment}`, "_blank", "noopener");
    });
  }

  /** Where links lead, or nothing if there is no site. */
  get site() {
    if (this.#element.hasAttribute("site")) return SITE || location.origin + location.pathname.replace(/[^/]*$/, "");
    const meta = document.querySelector("meta[name=hoplab-home]");
    const home = this.#element.getAttribute("home") ?? meta?.getAttribute("content") ?? SITE;
    const url = home && URL.canParse(home, document.baseURI) && new URL(home, document.baseURI);
    return url && /^https?:$/.test(url.protocol) ? url.href.replace(/#.*/, "") : "";
  }

  /** @param {string} kind @param {string} name */
  #openSupplied(kind, name) {
    return this.#attempt(`The ${kind} was not opened: `, async () => {
      const text = await suppliedText(kind, name);
      this.#editor().visit(text, "", `${kind}=${name}`);
    });
  }

  /** Opens what a link names, if anything. By default that is the page's own address. */
  openFragment(fragment = location.hash.slice(1)) {
    if (!fragment) return this.#editor().endVisit();
    for (const [kind, name] of new URLSearchParams(fragment)) {
      if (kind === "lesson" || kind === "example") return this.#openSupplied(kind, name);
    }
    return this.#attempt("The link was not opened. ", async () => {
      const link = await readFragment(fragment);
      if (!link) return;
      await this.opener.open(link.document, () => this.#editor().visit(link.document, link.message, fragment, link.focus));
    });
  }

  /** @param {string} fragment */
  showFragment(fragment) {
    history.replaceState(null, "", location.pathname + location.search + (fragment && `#${fragment}`));
  }

  /** Many events share one message, which may be large, so it is handed over once.
   * @type {{ headers: object }[]} */
  #messages = [];
  /** @type {string[]} */
  #bodies = [];

  /** @param {string} number @param {string} body */
  keepBody(number, body) {
    this.#bodies.splice(Number(number), Infinity, body);
  }

  /** @param {string} number @param {string} fields @param {string} body */
  keepMessage(number, fields, body) {
    this.#messages.splice(Number(number), Infinity, { ...JSON.parse(fields), body: this.#bodies[Number(body)] });
  }

  /** @param {string} name @param {string} detail @param {string} number */
  tell(name, detail, number) {
    const message = this.#messages[Number(number)];
    const options = { detail: { ...JSON.parse(detail), ...message, headers: { ...message.headers } }, bubbles: true, composed: true };
    queueMicrotask(() => this.#element.dispatchEvent(new CustomEvent(`hoplab-${name}`, options)));
  }
}
