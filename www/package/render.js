// Draws a diagram while a site is built. It runs under Node, and src/still/ does the work.

// @ts-expect-error The project has no types of Node's.
import { readFileSync } from "node:fs";
// @ts-expect-error The build makes this file.
import createGlue from "./hoplab-painter.js";

/** @type {WebAssembly.Module | undefined} */
let painter;

/** A new instance for each diagram, so that a failure leaves nothing behind.
 * @returns {typeof import("wasm/hoplab-painter")} */
function instantiate() {
  painter ??= new WebAssembly.Module(readFileSync(new URL("./hoplab-painter_bg.wasm", import.meta.url)));
  const wasm = createGlue();
  wasm.initSync({ module: painter });
  return wasm;
}

/** See render.d.ts.
 * @param {string} text @param {import("./render.d.ts").RenderOptions} [options] */
export function render(text, { focus, vhost, height, theme, autoplay, editable, home } = {}) {
  const options = {
    focus: [focus || []].flat().map(String),
    vhost: vhost?.toString(),
    height: height?.toString(),
    theme: theme?.toString(),
    home: home?.toString(),
    autoplay: Boolean(autoplay),
    editable: Boolean(editable),
  };
  try {
    return instantiate().render(String(text), JSON.stringify(options));
  } catch (cause) {
    // The wasm throws its causes as plain strings, which start with their place.
    if (typeof cause !== "string") throw cause;
    const [line, column] = cause.match(/^line (\d+), column (\d+)/)?.slice(1).map(Number) ?? [];
    throw Object.assign(new Error(cause), { line, column });
  }
}
