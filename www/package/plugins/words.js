// The words after `hoplab` on a fence's opening line.

import { Mistake } from "./place.js";

/** @typedef {import("../render.js").RenderOptions & { src?: string }} Words */

export const FLAGS = ["autoplay", "editable"];
export const SETTINGS = ["focus", "vhost", "height", "theme", "home"];

/** What Docusaurus and VitePress put there: titles, line numbers and marked lines. */
const HOSTS_OWN = /^(title=|showLineNumbers\b|:(no-)?line-numbers\b|\[.*\]$|\{[\d\s,-]*\}$)/;
const WORD = /\[.*?\]|\{.*?\}|[^\s=]+=(?:"(?:\\.|[^"\\])*"|'[^']*')(?!\S)|[^\s[]+|\S+/g;

/** The rest of a fence's info string, if its language is `hoplab`. @param {string} info */
export const afterLanguage = (info) => info.trim().match(/^hoplab(?![\w.-])(.*)/s)?.[1];

/** Double quotes are as in JSON, as they are in the text form. @param {string} name @param {string} value */
function unquoted(name, value) {
  if (/^'.*'$/.test(value)) return value.slice(1, -1);
  if (!/^["']/.test(value)) return value;
  try {
    return String(JSON.parse(value));
  } catch {
    throw new Mistake(`the quotes of \`${name}\` are not right. Write ${name}="a name"`);
  }
}

/** @param {string} text What follows the language. @returns {Words} */
export function readWords(text) {
  /** @type {Record<string, string | boolean>} */
  const words = {};
  for (const word of text.match(WORD) ?? []) {
    if (HOSTS_OWN.test(word)) continue;
    const [name, value] = word.split(/=(.*)/s);
    if (Object.hasOwn(words, name)) throw new Mistake(`\`${name}\` is given twice`);
    if (FLAGS.includes(name)) {
      if (value !== undefined) throw new Mistake(`\`${name}\` takes no value. Write it alone, or leave it out`);
      words[name] = true;
    } else if (SETTINGS.includes(name) || name === "src") {
      words[name] = unquoted(name, value ?? "");
      if (!words[name]) throw new Mistake(`\`${name}\` needs a value, as in ${name}=…`);
    } else {
      const known = [...SETTINGS, "src"].map((it) => `${it}=`).concat(FLAGS).join(", ");
      throw new Mistake(`a hoplab block has no word \`${name}\`. Its words, with spaces between them, are ${known}`);
    }
  }
  return words;
}
