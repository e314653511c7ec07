// One <hop-lab>, from its start until it is removed.

import { acceptDocuments, textOf } from "./files.js";
import { readFragment } from "./links.js";
import { LARGE } from "./opening.js";
import { Services, lessonText } from "./services.js";
import { asError, fetched, instantiate } from "./wasm.js";

/** @import { Message, Reach } from "./types.js" */
/** @import { Lab } from "./wasm.js" */
/** @typedef {Awaited<ReturnType<typeof run>>} Running */

/** Shared by all elements. @type {CSSStyleSheet | undefined} */
let styles;

/** An attribute. An iframe has those in its address.
 * @param {HTMLElement} element @param {string} name */
function option(element, name) {
  if (element.hasAttribute("from-link")) return new URLSearchParams(location.search).get(name);
  return element.getAttribute(name);
}

/** @param {HTMLElement} element */
async function sourceOf(element) {
  const [lesson, src] = [option(element, "lesson"), element.getAttribute("src")];
  if (lesson) return lessonText(lesson);
  if (src) return textOf(await (await fetched(src)).blob());
  if (element.hasAttribute("from-link")) {
    const link = await readFragment(location.hash.slice(1));
    if (!link) throw new Error("its address has no diagram after the #");
    return link.document;
  }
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

/** Pages switch themes in many ways, but all of them change the colour of their text.
 * @param {HTMLElement} element */
function themeOf(element) {
  const asked = option(element, "theme")?.trim().toLowerCase();
  if (asked === "light" || asked === "dark") return asked;
  if (element.matches("[site], [from-link]")) return "light dark";
  const canvas = new OffscreenCanvas(1, 1);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  pen.fillStyle = getComputedStyle(element).color;
  pen.fillRect(0, 0, 1, 1);
  const [red, green, blue] = pen.getImageData(0, 0, 1, 1).data;
  return 0.3 * red + 0.6 * green + 0.1 * blue > 128 ? "dark" : "light";
}

/** Nodes and labels have the same size for every reader, so a wide font is drawn smaller in them.
 * @param {HTMLElement} mount @param {import("./wasm.js").Wasm} wasm */
function fitText(mount, wasm) {
  const style = getComputedStyle(mount);
  const [sans, mono] = [style.getPropertyValue("--sans"), style.getPropertyValue("--mono")];
  const fonts = [`600 100px ${sans}`, `100px ${sans}`, `100px ${mono}`];
  const pen = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  const [name, caption, key] = wasm.fontSizes((kind, text) => {
    pen.font = fonts[kind];
    return pen.measureText(text).width / 100;
  });
  mount.style.setProperty("--name-size", `${name}px`);
  mount.style.setProperty("--caption-size", `${caption}px`);
  mount.style.setProperty("--key-size", `${key}px`);
}

/** The mount inherits the page's colour, with a transition. The page may have a longer one of its own.
 * @param {HTMLElement} mount @param {AbortSignal} signal @param {() => void} react */
function onPageRecoloured(mount, signal, react) {
  const listen = (/** @type {Event} */ event) =>
    /** @type {TransitionEvent} */ (event).propertyName === "color" && react();
  for (const target of [mount, document]) target.addEventListener("transitionend", listen, { signal });
}

/** A docs site has shortcuts of its own, and cannot tell that a key is typed into a field of ours.
 * @param {Event} event */
function keepUsedKey(event) {
  const target = /** @type {Element} */ (event.target);
  if (event.defaultPrevented || target.closest("input, textarea, select, dialog")) event.stopPropagation();
}

/** @param {HTMLElement} element @param {string | undefined} loaded In place of what the element names.
 * @param {AbortSignal} signal @param {(cause: string) => void} onPanic */
export async function run(element, loaded, signal, onPanic) {
  const isSite = element.hasAttribute("site");
  const [wasm, source] = await Promise.all([instantiate(), isSite ? "" : (loaded ?? sourceOf(element))]);
  signal.throwIfAborted();

  const root = /** @type {ShadowRoot} */ (element.shadowRoot);
  const mount = Object.assign(document.createElement("div"), { className: "mount", lang: "en" });
  if (!styles) (styles = new CSSStyleSheet()).replaceSync(wasm.styles());
  root.adoptedStyleSheets = [root.adoptedStyleSheets[0], styles];
  root.replaceChildren(mount);
  const followTheme = () => mount.style.setProperty("color-scheme", themeOf(element));
  followTheme();
  const followFont = () => fitText(mount, wasm);
  followFont();
  document.fonts.addEventListener("loadingdone", followFont, { signal });

  /** @type {Lab | undefined} */
  let started;
  /** How to reject each call that waits for the wasm, which never answers after a panic.
   * @type {Set<(error: Error) => void>} */
  const waiting = new Set();
  const lab = () => {
    if (!started) throw new Error("Hoplab has stopped");
    return started;
  };
  /** @template T @param {(resolve: (answer: T) => void) => void} ask @returns {Promise<T>} */
  const answerTo = (ask) =>
    new Promise((resolve, reject) => {
      const settle = (/** @type {T} */ answer) => {
        waiting.delete(reject);
        resolve(answer);
      };
      try {
        waiting.add(reject);
        ask(settle);
      } catch (cause) {
        waiting.delete(reject);
        reject(asError(cause));
      }
    });
  /** @param {string} cause */
  const abandon = (cause) => {
    started = undefined;
    for (const reject of waiting) reject(new Error(cause));
  };
  wasm.onPanic((cause) => {
    abandon(`Hoplab stopped because of a fault of its own: ${cause}`);
    onPanic(cause);
  });
  signal.addEventListener("abort", () => {
    started?.free();
    abandon("The element was removed");
  });

  const services = new Services(element, lab, signal);
  services.lesson = loaded === undefined ? option(element, "lesson") : null;
  const load = (/** @type {string} */ text) =>
    services.opener.open(text, (lab) => lab.load(text)).catch((cause) => Promise.reject(asError(cause)));
  // A large document starts as a blank one, over which its progress shows.
  const isLarge = source.length >= LARGE;
  /** @param {(answer: undefined) => void} onReady */
  const start = (onReady) => {
    /** @type {Record<string, (first: string, second: string) => void>} */
    const calls = /** @type {any} */ (services);
    // Later, so that a listener may call back into the wasm.
    /** @type {import("./wasm.js").Host} */
    const host = (name, first, second) =>
      queueMicrotask(() => (name === "ready" ? onReady(undefined) : calls[name](first, second)));
    const has = (/** @type {string} */ name) => option(element, name) !== null;
    started = isSite
      ? wasm.Lab.site(mount, services.site, host)
      : wasm.Lab.embedded(mount, services.site, host, isLarge ? "" : source, has("editable"), has("autoplay"));
  };
  try {
    await answerTo(start);
    if (isLarge) await load(source);
    const vhost = loaded === undefined ? element.getAttribute("vhost") : null;
    if (vhost !== null || element.hasAttribute("from-link")) lab().chooseVhost(vhost ?? undefined);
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
    setOnScreen(/** @type {boolean} */ isOnScreen) {
      // One that was hidden has seen no transition.
      if (isOnScreen) {
        followTheme();
        followFont();
      }
      started?.setOnScreen(isOnScreen);
    },
    async load(/** @type {string} */ text) {
      await load(text);
      services.lesson = null;
    },
    /** @returns {Promise<Reach>} */
    publish: async (/** @type {Message} */ message) =>
      JSON.parse(await answerTo((landed) => lab().publish(JSON.stringify(message), landed))),
    counts: () => JSON.parse(started?.counts() ?? "{}"),
  };
}
