// What "hoplab" is under Node, which can draw diagrams for a site but cannot fetch a file.

// @ts-expect-error The project has no types of Node's.
import { readFile } from "node:fs/promises";
import { load as loadFetched } from "./hoplab.js";
import { compileOnce } from "./wasm.js";

export { HopLab } from "./hoplab.js";
export { render } from "./render.js";

/** @type {Promise<WebAssembly.Module> | undefined} */
let engine;

/** @type {typeof loadFetched} */
export async function load(text, options) {
  const url = new URL("./hoplab-engine_bg.wasm", import.meta.url);
  engine ??= compileOnce(url, Promise.resolve(new Response(await readFile(url))));
  return loadFetched(text, options);
}
