// There are four wasms: one that plays a diagram, one that also edits it, the engine, which works out
// answers, and the painter, which makes pictures. Each is fetched and compiled once, when it is first
// needed. Each user of it gets an instance of its own, so that one failing leaves the others alone, and
// one that is dropped frees all its memory.

/**
 * `./dev test lint` has wasm-bindgen write these types from the Rust.
 * @typedef {typeof import("wasm/hoplab-player")} PlayerWasm
 * @typedef {typeof import("wasm/hoplab-web")} EditorWasm
 * @typedef {typeof import("wasm/hoplab-engine")} EngineWasm
 * @typedef {typeof import("wasm/hoplab-painter")} PainterWasm
 * @typedef {import("wasm/hoplab-web").Editor} Editor
 * @typedef {import("wasm/hoplab-web").Host} Host
 * @typedef {import("wasm/hoplab-web").Lab} Lab
 */

/** By the address of the file. @type {Map<string, Promise<WebAssembly.Module>>} */
const compiled = new Map();

/** @param {string | URL} url @param {number} [tolerated] A status that the caller deals with.
 * @param {Promise<Response>} [request] One that is already on its way. */
export async function fetched(url, tolerated, request = fetch(url)) {
  const response = await request.catch(() => Promise.reject(new Error(`${url} could not be fetched`)));
  if (!response.ok && response.status !== tolerated) throw new Error(`${url} answered ${response.status}`);
  return response;
}

/** The wasm throws its causes as plain strings. @param {unknown} cause */
export const asError = (cause) => (cause instanceof Error ? cause : new Error(String(cause)));

/** Compiles a wasm while it downloads. After a failure, the next call fetches it anew.
 * @param {URL} url @param {Promise<Response>} [request] One that is already on its way. */
export function compileOnce(url, request) {
  if (!compiled.has(url.href)) {
    // Some servers do not know the type of a .wasm file, without which it cannot be streamed.
    const headers = { "Content-Type": "application/wasm" };
    const module = WebAssembly.compileStreaming(fetched(url, 0, request).then(({ body }) => new Response(body, { headers })));
    module.catch(() => compiled.delete(url.href));
    compiled.set(url.href, module);
  }
  return compiled.get(url.href);
}

/** @template Wasm
 * @typedef {Promise<{ default: () => Wasm & ((options: object) => Promise<unknown>) }>} Glue */

/** @template Wasm @param {Glue<Wasm>} glue @param {URL} url @returns {Promise<Wasm>} */
async function instantiate(glue, url) {
  const [{ default: createGlue }, module] = await Promise.all([glue, compileOnce(url)]);
  const wasm = createGlue();
  await wasm({ module_or_path: module });
  return wasm;
}

/** For a wasm that can be asked for again after a failure. A browser may never try a failed import
 * again, so the glue waits until the network has answered.
 * @template Wasm @param {() => Glue<Wasm>} importGlue @param {URL} url @returns {Promise<Wasm>} */
async function instantiateInTurn(importGlue, url) {
  await compileOnce(url);
  const glue = importGlue().catch(() => {
    throw new Error(`${url.href.replace("_bg.wasm", ".js")} could not be fetched. If that goes on, reload the page`);
  });
  return instantiate(glue, url);
}

// Each address is written out, so that a bundler finds the file. scripts/finish-site.sh makes the glue.

/** @returns {Promise<PlayerWasm>} */
export function playerWasm() {
  // @ts-expect-error The build makes this file.
  return instantiate(import("./hoplab-player.js"), new URL("./hoplab-player_bg.wasm", import.meta.url));
}

/** @returns {Promise<EditorWasm>} */
export function editorWasm() {
  // @ts-expect-error The build makes this file.
  return instantiate(import("./hoplab-web.js"), new URL("./hoplab-web_bg.wasm", import.meta.url));
}

/** @returns {Promise<EngineWasm>} */
export function engineWasm() {
  // @ts-expect-error The build makes this file.
  return instantiateInTurn(() => import("./hoplab-engine.js"), new URL("./hoplab-engine_bg.wasm", import.meta.url));
}

/** @returns {Promise<PainterWasm>} */
export function painterWasm() {
  // @ts-expect-error The build makes this file.
  return instantiateInTurn(() => import("./hoplab-painter.js"), new URL("./hoplab-painter_bg.wasm", import.meta.url));
}
