// One <hop-lab>, from its start until it is removed.

import { fitText, makeMount, onPageRecoloured, themeOf } from "./appearance.js";
import { PendingCalls } from "./calls.js";
import { acceptDocuments, textOf } from "./files.js";
import { readFragment } from "./links.js";
import { LARGE } from "./opening.js";
import { Services, isLesson, suppliedText } from "./services.js";
import { asError, editorWasm, fetched, playerWasm } from "./wasm.js";

/** @import { Message, Reach } from "./types.js" */
/** @import { Editor, Lab } from "./wasm.js" */
/** @typedef {Awaited<ReturnType<typeof run>>} Running */

/** An attribute. An iframe has those in its address.
 * @param {HTMLElement} element @param {string} name */
function option(element, name) {
  if (element.hasAttribute("from-link")) return new URLSearchParams(location.search).get(name);
  return element.getAttribute(name);
}

/** An iframe may have its focus from the link that it shows. @param {HTMLElement} element */
function focusOf(element) {
  const fromLink = element.hasAttribute("from-link") && new URLSearchParams(location.hash.slice(1)).get("focus");
  return option(element, "focus") || fromLink || null;
}

/** @param {HTMLElement} element */
async function sourceOf(element) {
  const [lesson, example, src] = [option(element, "lesson"), option(element, "example"), element.getAttribute("src")];
  if (lesson) return suppliedText("lesson", lesson);
  if (example) return suppliedText("example", example);
  if (src) return textOf(await (await fetched(src)).blob());
  if (element.hasAttribute("from-link")) {
    const link = await readFragment(location.hash.slice(1));
    if (!link) throw new Error("its address has no diagram after the #");
    return link.document;
  }
  if (element.dataset.source) return element.dataset.source;
  if (document.readyState === "loading") {
    await new Promise((parsed) => document.addEventListener("DOMContentLoaded", parsed));
  }
  // Two stars of a topic pattern would be gone without a trace.
  if (element.querySelector("em, strong")) {
    throw new Error("Markdown has changed its text. Put a <div> around the element, or use a fenced block");
  }
  // As in a <pre>, line 1 is the one after the tag.
  return element.textContent?.replace(/^[ \t]*\n/, "") ?? "";
}

/** A docs site has shortcuts of its own, and cannot tell that a key is typed into a field of ours.
 * @param {Event} event */
function keepUsedKey(event) {
  const target = /** @type {Element} */ (event.target);
  if (event.defaultPrevented || target.closest("input, textarea, select, dialog")) event.stopPropagation();
}

/** Fetches the document, and the smaller wasm that can show it.
 * @param {HTMLElement} element @param {string | undefined} loaded */
async function fetchParts(element, loaded) {
  if (element.hasAttribute("site")) return { wasm: await editorWasm(), source: "" };
  const edits = option(element, "editable") !== null || (loaded === undefined && Boolean(option(element, "lesson")));
  // A document that is still on its way is most likely no lesson, so the player is fetched beside it.
  const fetchesDocument = loaded === undefined && element.hasAttribute("src");
  const early = edits ? editorWasm() : fetchesDocument ? playerWasm() : undefined;
  const [wasm, source] = await Promise.all([early, loaded ?? sourceOf(element)]);
  if (!edits && isLesson(source)) return { wasm: await editorWasm(), source };
  return { wasm: wasm ?? (await playerWasm()), source };
}

/** @param {HTMLElement} element @param {string | undefined} loaded In place of what the element names.
 * @param {AbortSignal} signal @param {(cause: string) => void} onPanic */
export async function run(element, loaded, signal, onPanic) {
  const isSite = element.hasAttribute("site");
  const reading = isSite ? import("./large.js").then(({ LargeTexts }) => new LargeTexts().read()) : undefined;
  const [{ wasm, source }, large] = await Promise.all([fetchParts(element, loaded), reading]);
  signal.throwIfAborted();

  const root = /** @type {ShadowRoot} */ (element.shadowRoot);
  const mount = makeMount(root, wasm);
  const followTheme = () => mount.style.setProperty("color-scheme", themeOf(element, option(element, "theme")));
  followTheme();
  const followFont = () => fitText(mount, wasm);
  followFont();
  document.fonts.addEventListener("loadingdone", followFont, { signal });

  /** @type {Lab | undefined} */
  let lab;
  /** Only in the editor's wasm. @type {Editor | undefined} */
  let editor;
  /** @template T @param {T | undefined} part */
  const alive = (part) => {
    if (!part) throw new Error("Hoplab has stopped");
    return part;
  };
  const calls = new PendingCalls();
  /** @param {string} cause */
  const abandon = (cause) => {
    lab = undefined;
    editor = undefined;
    calls.rejectAll(cause);
  };
  wasm.onPanic((cause) => {
    abandon(`Hoplab stopped because of a fault of its own: ${cause}`);
    onPanic(cause);
  });
  signal.addEventListener("abort", () => {
    lab?.free();
    editor?.free();
    abandon("The element was removed");
  });

  if (large) {
    large.onSettled = () => editor?.storeChanged();
    addEventListener("storage", () => large.read().then(large.onSettled), { signal });
  }

  const services = new Services(element, { lab: () => alive(lab), editor: () => alive(editor), calls }, signal);
  services.lesson = loaded === undefined ? option(element, "lesson") : null;
  const load = (/** @type {string} */ text) =>
    services.opener.open(text, () => alive(lab).load(text)).catch((cause) => Promise.reject(asError(cause)));
  let isLoaded = loaded !== undefined;
  /** A wrong name is a fault of the element's own document. One that a script loaded still shows. */
  const followFocus = () => {
    const focus = focusOf(element);
    if (focus === null && services.focus === null) return;
    try {
      alive(lab).focus(focus);
      services.focus = focus;
    } catch (cause) {
      if (!isLoaded) throw cause;
      services.focus = null;
      alive(lab).focus(null);
      alive(lab).report(false, `All is shown: ${asError(cause).message}`);
    }
  };
  // A large document starts as a blank one, over which its progress shows.
  const isLarge = source.length >= LARGE;
  /** @param {number} ticket */
  const start = (ticket) => {
    services.ready = () => calls.answer(ticket, "");
    const first = isLarge ? "" : source;
    const autoplays = (option(element, "autoplay") ?? option(element, "example")) !== null;
    if ("Editor" in wasm) {
      editor = large ? wasm.Editor.site(services.site, large) : wasm.Editor.embedded(services.site, first, autoplays);
      lab = editor.mount(mount, services);
    } else {
      const picture = [...element.querySelectorAll("svg")].find((it) => it.getClientRects().length);
      const [width = 0, height = 0] = picture?.dataset.room?.split(" ").map(Number) ?? [];
      lab = wasm.mountPlayer(mount, services, services.site, first, autoplays, width, height);
    }
  };
  try {
    await calls.ask(start);
    if (isLarge) await load(source);
    const vhost = loaded === undefined ? element.getAttribute("vhost") : null;
    if (vhost !== null || element.hasAttribute("from-link")) alive(lab).chooseVhost(vhost);
    followFocus();
  } catch (error) {
    const src = loaded === undefined && element.getAttribute("src");
    throw src ? new Error(`${src}: ${asError(error).message}`) : error;
  }

  if (isSite) {
    acceptDocuments(document, signal, (name, content) => services.openFile(name, content));
    addEventListener("hashchange", () => services.openFragment(), { signal });
    // The diagram that a link or a lesson is about to replace must not flash by.
    mount.classList.toggle("arriving", Boolean(location.hash));
    await services.openFragment();
    mount.classList.remove("arriving");
  } else {
    onPageRecoloured(mount, signal, followTheme);
    for (const type of ["keydown", "keyup", "keypress"]) root.addEventListener(type, keepUsedKey, { signal });
  }

  return {
    followTheme,
    /** Keeps the messages that are in the queues. False if the element must start over, to show why not. */
    followFocus() {
      try {
        followFocus();
        return true;
      } catch {
        return false;
      }
    },
    setOnScreen(/** @type {boolean} */ isOnScreen) {
      // One that was hidden has seen no transition.
      if (isOnScreen) {
        followTheme();
        followFont();
      }
      lab?.setOnScreen(isOnScreen);
    },
    /** The player's wasm has no lessons. */
    canShow: (/** @type {string} */ text) => "Editor" in wasm || !isLesson(text),
    async load(/** @type {string} */ text) {
      await load(text);
      services.lesson = null;
      isLoaded = true;
      followFocus();
    },
    /** @returns {Promise<Reach>} */
    publish: async (/** @type {Message} */ message) =>
      JSON.parse(await calls.ask((ticket) => alive(lab).publish(JSON.stringify(message), ticket))),
    counts: () => JSON.parse(lab?.counts() ?? "{}"),
  };
}
