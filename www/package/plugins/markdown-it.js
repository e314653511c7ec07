// The plugin for markdown-it, and so for VitePress.

import { OWN_LINES, drawElements, escaped } from "./element.js";
import { drawFence, readFence } from "./fence.js";
import { refuse } from "./place.js";
import { SCRIPT, isScriptTag, scriptTag } from "./script.js";
import { afterLanguage } from "./words.js";

/** @import { MarkdownIt, StateBlock, Token } from "markdown-it" */
/** @import { Block } from "./place.js" */
/** @import { Options } from "./options.js" */

/**
 * What VitePress tells of a page. Any other host may give `path`.
 * @typedef {object} Env
 * @property {string} [path]
 * @property {string} [realPath]
 * @property {string[]} [includes] The files that the page is made from, which the dev server watches.
 * @property {{ scripts: { content: string }[] }} [sfcBlocks]
 */

const IMPORT = `import ${JSON.stringify(SCRIPT)};`;
const OPENING_TAG = /<hop-lab[\s>]/;

/** @param {Token} token @param {string} text @param {Env} env @returns {Block} */
function blockOf(token, text, env) {
  const page = env.realPath ?? env.path;
  return { lines: text.split("\n"), line: (token.map?.[0] ?? 0) + 1, files: page ? [page, ...(env.includes ?? [])] : [] };
}

/** Vue neither compiles nor compares what `v-html` holds. @param {string} html @param {Env} env */
function wrapped(html, env, attributes = "") {
  return env.sfcBlocks ? `<div${attributes} v-html="${escaped(JSON.stringify(html))}"></div>` : `<div>${html}</div>`;
}

/** VitePress hides each `vp-block` that is not the active tab of such a group. @param {Token[]} tokens @param {number} at */
function isInCodeGroup(tokens, at) {
  return tokens.slice(0, at).findLast((it) => it.type.startsWith("container_code-group"))?.nesting === 1;
}

/** Makes one block of HTML of an element that starts a line, whatever it holds.
 * @param {StateBlock} state @param {number} start @param {number} end @param {boolean} silent */
function elementRule(state, start, end, silent) {
  const lineAt = (/** @type {number} */ at) => state.src.slice(state.bMarks[at] + state.tShift[at], state.eMarks[at]);
  if (!state.md.options.html || !/^(<div\b[^<>]*>\s*)?<hop-lab(?![\w-])/.test(lineAt(start))) return false;
  let last = start;
  while (last < end && !/<\/hop-lab>|<hop-lab[^<>]*\/>/.test(lineAt(last))) last++;
  if (last === end) return false;
  if (silent) return true;
  state.line = last + 1;
  const token = state.push("html_block", "", 0);
  token.map = [start, state.line];
  token.content = state.getLines(start, state.line, state.blkIndent, true);
  return true;
}

/** A Vue page may have one script of each kind, and VitePress adds to the plain one.
 * @param {{ content: string }[]} scripts */
function addImport(scripts) {
  const own = scripts.find((it) => !/^\s*<script[^>]*\bclient\b/.test(it.content));
  if (own) own.content = own.content.replace(/<\/script>\s*$/, () => `\n${IMPORT}\n</script>`);
  else scripts.push({ content: `<script>${IMPORT}</script>` });
}

/** @param {MarkdownIt} md @param {Options} [options] */
export default function hoplab(md, { home, script } = {}) {
  const defaults = home ? { home } : {};
  const { rules } = md.renderer;
  const { fence: otherFence, html_block: otherHtml } = rules;
  /** The tokens of each page that has a diagram. @type {WeakSet<Token[]>} */
  const pages = new WeakSet();

  md.block.ruler.before("html_block", "hoplab", elementRule, { alt: ["paragraph", "reference", "blockquote"] });

  md.core.ruler.push("hoplab", (state) => {
    if (state.inlineMode) return;
    const env = /** @type {Env} */ (state.env);
    for (const token of state.tokens) {
      const isInline = token.children?.some((it) => it.type === "html_inline" && /^<hop-lab[\s>]/.test(it.content));
      // Vue would take it for a component, and draw nothing.
      if (isInline && env.sfcBlocks) refuse(blockOf(token, token.content, env), OWN_LINES);
      if (isInline) pages.add(state.tokens);
    }
    // It is rendered last, when the page's own scripts are known.
    state.tokens.push(new state.Token("hoplab_script", "", 0));
  });

  rules.fence = (tokens, at, options, /** @type {any} */ env = {}, renderer) => {
    const token = /** @type {Token & { src?: string[] }} */ (tokens[at]);
    // VitePress marks the first tab of a code group so.
    const info = env.sfcBlocks ? token.info.replace(/ active$/, "") : token.info;
    const words = afterLanguage(info);
    if (words === undefined) return otherFence(tokens, at, options, env, renderer);
    const block = blockOf(token, `${token.markup}${info}\n${token.content.replace(/\n$/, "")}`, env);
    if (token.src) refuse({ ...block, lines: ["<<<"] }, "to draw a file, write an empty hoplab block with src=FILE");
    const fence = readFence(block, words, defaults);
    if (fence.words.src) env.includes?.push(fence.words.src);
    pages.add(tokens);
    const asTab = isInCodeGroup(tokens, at) ? ` class="vp-block${token.info.slice(info.length)}"` : "";
    return `${wrapped(drawFence(fence), env, asTab)}\n`;
  };

  rules.html_block = (tokens, at, options, /** @type {any} */ env = {}, renderer) => {
    const { content } = tokens[at];
    if (env.sfcBlocks && isScriptTag(content)) {
      pages.add(tokens);
      return "";
    }
    const parts = OPENING_TAG.test(content) ? drawElements(blockOf(tokens[at], content, env), defaults) : [];
    if (!parts.some((it) => it.isDiagram)) return otherHtml(tokens, at, options, env, renderer);
    pages.add(tokens);
    return parts.map(({ html, isDiagram }) => (isDiagram ? wrapped(html, env) : html)).join("");
  };

  rules.hoplab_script = (tokens, _at, _options, /** @type {any} */ env) => {
    if (!pages.has(tokens)) return "";
    if (env?.sfcBlocks) addImport(env.sfcBlocks.scripts);
    return script && !env?.sfcBlocks ? `${scriptTag(script)}\n` : "";
  };
}
