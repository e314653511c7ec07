// Draws a fenced block, for any host.

import { readFileSync } from "node:fs";
import path from "node:path";
import { render } from "../render.js";
import { Mistake, locate, withPlace } from "./place.js";
import { readWords } from "./words.js";

/** @import { Block } from "./place.js" */
/** @import { Words } from "./words.js" */

/**
 * A block with its words read. `src` is a whole path. It is plain data, so that it can go to a loader.
 * @typedef {{ block: Block, words: Words }} Fence
 */

/** By the codes of Node's errors. @type {Record<string, string>} */
const CAUSES = {
  ENOENT: "there is no such file",
  ERR_ENCODING_INVALID_ENCODED_DATA: "this is not UTF-8 text. Save it as UTF-8",
};

/** `render`, whose errors are mistakes in a block.
 * @param {string} text @param {Words} words @param {number} firstLine Where the text starts in its block. */
export function renderText(text, words, firstLine) {
  try {
    return render(text, words);
  } catch (cause) {
    const { message, line, column } = /** @type {Error & { line?: number, column?: number }} */ (cause);
    if (!line) throw new Mistake(message);
    throw new Mistake(message.replace(/^line \d+(, column \d+)?: /, ""), firstLine + line - 1, column);
  }
}

/** @param {string} file @param {Words} words */
function renderFile(file, words) {
  try {
    return render(new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file)), words);
  } catch (cause) {
    const { message, code } = /** @type {Error & { code?: string }} */ (cause);
    throw new Mistake(`${file}: ${CAUSES[code ?? ""] ?? message}`);
  }
}

/** @param {Block} block @param {string} info What follows the language. @param {Words} defaults @returns {Fence} */
export function readFence(block, info, defaults) {
  return withPlace(block, () => {
    const words = { ...defaults, ...readWords(info) };
    const hasText = block.lines.slice(1).some((it) => it.trim());
    if (!words.src && !hasText) throw new Mistake("the block is empty. Write a diagram in it, or name a file with src=");
    if (!words.src) return { block, words };
    if (hasText) throw new Mistake("a block with `src` shows that file, so it must be empty");
    if (/^\w+:\/\//.test(words.src)) throw new Mistake("`src` is a file, relative to this page's file, and not an address");
    return { block, words: { ...words, src: path.resolve(path.dirname(locate(block).file ?? "."), words.src) } };
  });
}

/** The element, as HTML. @param {Fence} fence */
export function drawFence({ block, words: { src, ...words } }) {
  return withPlace(block, () => (src ? renderFile(src, words) : renderText(block.lines.slice(1).join("\n"), words, 2)));
}
