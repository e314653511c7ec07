// The wasm is fetched and compiled once. Each user of it gets an instance of its own, so that one
// failing leaves the others alone, and one that is dropped frees all its memory.

// @ts-expect-error The build makes this file: see scripts/wrap-glue.sh.
import createGlue from "./hoplab-web.js";

/**
 * @typedef {object} Lab What `src/ui/bridge/element.rs` exports for one element.
 * @property {(source: string) => void} prepare
 * @property {() => number} prepareMore
 * @property {(source: string) => void} load
 * @property {(name: string, source: string) => void} openFile
 * @property {(source: string, message: string, fragment: string) => void} visit
 * @property {(name?: string) => void} chooseVhost
 * @property {() => void} endVisit
 * @property {(isMade: boolean, fragmentOrCause: string) => void} takeLink
 * @property {(isGood: boolean, text: string) => void} report
 * @property {(isOnScreen: boolean) => void} setOnScreen
 * @property {(message: string, onLanded: (result: string) => void) => void} publish
 * @property {() => string} counts
 * @property {() => void} free
 *
 * @typedef {(service: string, first: string, second: string) => void} Host
 *
 * @typedef {object} Wasm
 * @property {() => string} styles
 * @property {(measure: (kind: number, text: string) => number) => Float64Array} fontSizes
 * @property {(report: (cause: string) => void) => void} onPanic
 * @property {{ site(root: Element, address: string, host: Host): Lab,
 *   embedded(root: Element, address: string, host: Host,
 *     source: string, isEditable: boolean, autoplays: boolean): Lab }} Lab
 * @property {new (source: string, vhost?: string) => { route(message: string): string,
 *   routeKeys(exchange: string, text: Uint8Array): string }} Topology
 */

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** @param {string | URL} url @param {number} [tolerated] A status that the caller deals with. */
export async function fetched(url, tolerated) {
  const response = await fetch(url).catch(() => Promise.reject(new Error(`${url} could not be fetched`)));
  if (!response.ok && response.status !== tolerated) throw new Error(`${url} answered ${response.status}`);
  return response;
}

/** The wasm throws its causes as plain strings. @param {unknown} cause */
export const asError = (cause) => (cause instanceof Error ? cause : new Error(String(cause)));

async function compile() {
  const response = await fetched(new URL("./hoplab-web_bg.wasm", import.meta.url));
  // Not streamed, since that fails on servers that do not know the type of a .wasm file.
  return WebAssembly.compile(await response.arrayBuffer());
}

/** @returns {Promise<Wasm>} */
export async function instantiate() {
  compiled ??= compile().catch((error) => {
    compiled = undefined;
    throw error;
  });
  const glue = createGlue();
  await glue({ module_or_path: await compiled });
  return glue;
}
