// Makes a diagram look at home in its page: the styles, the theme and the size of its text.

/** @import { EditorWasm, PlayerWasm } from "./wasm.js" */

/** One for all editors, and one for all players. @type {Map<boolean, CSSStyleSheet>} */
const sheets = new Map();

/** Pages switch themes in many ways, but all of them change the colour of their text.
 * @param {HTMLElement} element @param {string | null} asked The `theme` attribute. */
export function themeOf(element, asked) {
  const theme = asked?.trim().toLowerCase();
  if (theme === "light" || theme === "dark") return theme;
  if (element.matches("[site], [from-link]")) return "light dark";
  const canvas = new OffscreenCanvas(1, 1);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  pen.fillStyle = getComputedStyle(element).color;
  pen.fillRect(0, 0, 1, 1);
  const [red, green, blue] = pen.getImageData(0, 0, 1, 1).data;
  return 0.3 * red + 0.6 * green + 0.1 * blue > 128 ? "dark" : "light";
}

/** Empties a shadow root but for its picture, and gives the styled element in it that the wasm draws into.
 * @param {ShadowRoot} root @param {PlayerWasm | EditorWasm} wasm */
export function makeMount(root, wasm) {
  const isEditor = "Editor" in wasm;
  let styles = sheets.get(isEditor);
  if (!styles) {
    styles = new CSSStyleSheet();
    styles.replaceSync(wasm.styles());
    sheets.set(isEditor, styles);
  }
  const mount = Object.assign(document.createElement("div"), { className: "mount", lang: "en" });
  root.adoptedStyleSheets = [root.adoptedStyleSheets[0], styles];
  root.replaceChildren(...root.querySelectorAll("slot"), mount);
  return mount;
}

/** Nodes have the same size for every reader, so a wide font is set tighter in them.
 * @param {HTMLElement} mount @param {PlayerWasm | EditorWasm} wasm */
export function fitText(mount, wasm) {
  const pen = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  for (const isBold of [false, true]) {
    pen.font = `${isBold ? 600 : 400} 100px ${getComputedStyle(mount).getPropertyValue("--sans")}`;
    const excess = wasm.fontExcess(isBold, (text) => pen.measureText(text).width / 100);
    mount.style.setProperty(isBold ? "--bold-excess" : "--excess", `${excess}`);
  }
}

/** The mount inherits the page's colour, with a transition. The page may have a longer one of its own.
 * @param {HTMLElement} mount @param {AbortSignal} signal @param {() => void} react */
export function onPageRecoloured(mount, signal, react) {
  const listen = (/** @type {Event} */ event) => {
    if (/** @type {TransitionEvent} */ (event).propertyName === "color") react();
  };
  for (const target of [mount, document]) target.addEventListener("transitionend", listen, { signal });
}
