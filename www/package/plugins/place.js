// Where a block stands in its file. Hosts cut off front matter, unwrap blocks and paste in other files
// before a plugin sees a page, so their line numbers are only a first guess.

import { readFileSync } from "node:fs";

/**
 * A fenced block or an element, as its host saw it.
 * @typedef {object} Block
 * @property {string[]} lines From its opening line on, without the marks of a list or a quote. Sphinx leaves the
 *   opening line empty, since options and blank lines may follow it, and its own number for that line is right.
 * @property {number} line The host's number for the opening line, from 1.
 * @property {string[]} files The page's file, and then those that it includes.
 */

/** A fault of the writer's, at a line and a column of a block. Both count from 1. */
export class Mistake extends Error {
  /** @param {string} message */
  constructor(message, line = 1, column = 0) {
    super(message);
    this.line = line;
    this.column = column;
  }
}

/** @param {string} file */
function linesOf(file) {
  try {
    return readFileSync(file, "utf8").replace(/^\uFEFF/, "").split(/\r\n?|\n/);
  } catch {
    // A page may be made in memory.
    return [];
  }
}

/** The file and the line at which a block opens, and its lines as they stand there. @param {Block} block */
export function locate({ lines, line, files }) {
  const wanted = lines.map((it) => it.trim());
  for (const file of files) {
    const all = linesOf(file);
    const fitsAt = (/** @type {number} */ start) => wanted.every((text, at) => all[start + at]?.includes(text));
    const starts = [...all.keys()].filter(fitsAt);
    const start = starts.find((it) => it + 1 >= line) ?? starts.at(-1);
    if (start !== undefined) return { file, line: start + 1, lines: all.slice(start) };
  }
  return { file: files.at(0), line, lines };
}

/** Runs `work`, and gives its mistake the place in the file, as in `page.md:12:7: …`.
 * @template T @param {Block} block @param {() => T} work */
export function withPlace(block, work) {
  try {
    return work();
  } catch (mistake) {
    if (!(mistake instanceof Mistake)) throw mistake;
    const found = locate(block);
    const [seen = "", written = ""] = [block.lines[mistake.line - 1], found.lines[mistake.line - 1]];
    const indent = written.lastIndexOf(seen.trim()) - seen.indexOf(seen.trim());
    const line = mistake.line === 1 && !seen ? block.line : found.line + mistake.line - 1;
    const column = mistake.column ? mistake.column + indent : undefined;
    const place = [found.file ?? "Markdown", line, column].filter(Boolean).join(":");
    throw Object.assign(new Error(`${place}: ${mistake.message}`), { line, column });
  }
}

/** @param {Block} block @param {string} reason */
export function refuse(block, reason) {
  withPlace(block, () => {
    throw new Mistake(reason);
  });
}
