// A <hop-lab> that is written by hand. Its text is taken from the page's source, since Markdown reads
// stars as emphasis and Vue joins lines.

import { renderText } from "./fence.js";
import { Mistake, withPlace } from "./place.js";
import { FLAGS, SETTINGS } from "./words.js";

/** @import { Block } from "./place.js" */
/** @import { Words } from "./words.js" */

const ATTRIBUTE = /([^\s"'=<>/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+)))?/g;
const ELEMENT = /^<hop-lab((?:"[^"]*"|'[^']*'|[^"'>])*?)(?:\/>|>(.*)<\/hop-lab>)$/s;
/** A comment, a script or a `<pre>` is matched only so that what it holds is passed over. */
const ELEMENT_OR_OTHER = /<!--.*?-->|<(script|pre|textarea)\b.*?<\/\1>|<hop-lab(?:\s[^<>]*)?\/>|<hop-lab[\s>].*?(?:<\/hop-lab>|$)/gs;
/** The attributes that name a document which is not in the element. */
const FETCHED = ["src", "lesson", "example"];
/** @type {Record<string, string>} */
const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

export const OWN_LINES = "<hop-lab> cannot stand within a paragraph. Start it on a line of its own, after a blank one";

/** @param {string} text */
export const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;");

/** @param {string} html */
function unescaped(html) {
  return html.replace(/&(?:#(x[\da-f]+|\d+)|(\w+));/gi, (entity, digits, name) => {
    const code = Number(`0${digits}`);
    if (code <= 0x10ffff) return String.fromCodePoint(code);
    if (Object.hasOwn(ENTITIES, name)) return ENTITIES[name];
    throw new Mistake(`write the character itself in place of ${entity}, or write its & as &amp;`);
  });
}

/** @param {string} html @param {Words} defaults */
function draw(html, defaults) {
  const [whole, attributes, content = ""] = html.match(ELEMENT) ?? [];
  if (!whole) throw new Mistake("<hop-lab> is not closed. Leave no blank line before its </hop-lab>, or write a fenced hoplab block");
  // The Embed dialog puts the text in a <pre>.
  const text = (content.match(/^\s*<pre>(.*)<\/pre>\s*$/s)?.[1] ?? content).replace(/^[ \t]*\n/, "");
  /** @type {Record<string, unknown>} */
  const words = { ...defaults };
  /** Such as `id` and `class`. */
  let others = "";
  // What a reader's browser fetches, and what is drawn already, goes into the page as it is.
  let isFinished = !text.trim() || /<\/[a-z]/i.test(text);
  for (const [attribute, name, ...values] of attributes.matchAll(ATTRIBUTE)) {
    if (/^([:@]|v-|ref$)/.test(name)) throw new Mistake(`<hop-lab> takes only plain attributes. Put \`${name}\` on a <div> around it`);
    if (FETCHED.includes(name)) isFinished = true;
    if (FLAGS.includes(name)) words[name] = true;
    else if (SETTINGS.includes(name)) words[name] = unescaped(values.join(""));
    else others += ` ${attribute}`;
  }
  if (isFinished) {
    // Of two attributes with one name, HTML takes the first.
    const home = defaults.home ? ` home="${escaped(defaults.home)}"` : "";
    return `<hop-lab${attributes}${home}>${content}</hop-lab>`;
  }
  const firstLine = html.slice(0, html.lastIndexOf(text)).split("\n").length;
  return renderText(unescaped(text), words, firstLine).replace("<hop-lab", () => `<hop-lab${others}`);
}

/** Cuts HTML into the elements, drawn, and what is between them.
 * @param {Block} source @param {Words} defaults @returns {{ html: string, isDiagram: boolean }[]} */
export function drawElements(source, defaults) {
  const html = source.lines.join("\n");
  const parts = [];
  let end = 0;
  for (const { 0: element, index } of html.matchAll(ELEMENT_OR_OTHER)) {
    if (!element.startsWith("<hop-lab")) continue;
    const line = source.line + html.slice(0, index).split("\n").length - 1;
    const drawn = withPlace({ ...source, lines: element.split("\n"), line }, () => draw(element, defaults));
    parts.push({ html: html.slice(end, index), isDiagram: false }, { html: drawn, isDiagram: true });
    end = index + element.length;
  }
  return [...parts, { html: html.slice(end), isDiagram: false }].filter((it) => it.html);
}
