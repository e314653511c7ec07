// Finds the diagrams in a page's Markdown tree, and makes the nodes that take their place.

import { fileURLToPath } from "node:url";
import { OWN_LINES, drawElements } from "./element.js";
import { drawFence, readFence } from "./fence.js";
import { astroHtml, importOf, innerHtml, literal } from "./mdx.js";
import { refuse } from "./place.js";
import { SCRIPT, isScriptTag } from "./script.js";
import { afterLanguage } from "./words.js";

/** @import { Fence } from "./fence.js" */
/** @import { Node } from "./mdx.js" */
/** @import { Block } from "./place.js" */
/** @import { Options } from "./options.js" */
/** @typedef {{ value: unknown, path?: string, data: object }} File */

const LOADER = fileURLToPath(new URL("./loader.js", import.meta.url));

/** One page, as its blocks are replaced. */
export class Page {
  hasDiagram = false;
  /** @type {Node[]} */
  imports = [];

  /** @param {File} file @param {Options} options @param {boolean} isMdx */
  constructor(file, { home }, isMdx) {
    this.file = file;
    this.source = String(file.value).replace(/^\uFEFF/, "");
    this.defaults = home ? { home } : {};
    this.isMdx = isMdx;
    this.isAstro = "astro" in file.data;
  }

  /** It changes no node, since a host may have a way of its own for that.
   * @param {Node} parent @param {number} quotes How many block quotes it is in.
   * @returns {{ parent: Node, node: Node, nodes: Node[] }[]} */
  replacementsIn(parent, quotes = 0) {
    const depth = quotes + Number(parent.type === "blockquote");
    return (parent.children ?? []).flatMap((node) => {
      const nodes = this.replace(node, parent, depth);
      return nodes ? [{ parent, node, nodes }] : this.replacementsIn(node, depth);
    });
  }

  /** @param {Node} node @param {Node} parent @param {number} quotes @returns {Node[] | undefined} */
  replace(node, parent, quotes) {
    if (node.type === "code") return this.fence(node);
    if ((this.isMdx || this.isAstro) && isScriptTag(this.sourceOf(node))) {
      this.hasDiagram = true;
      return [];
    }
    const isTag = node.name === "hop-lab" || (node.type === "html" && /<hop-lab[\s>]/.test(node.value ?? ""));
    // Markdown takes an element for a paragraph if its opening tag is not alone on its line.
    const isParagraph = node.type === "paragraph" && /^<hop-lab[\s>].*<\/hop-lab>$/s.test(this.sourceOf(node));
    if (!isTag && !isParagraph) return;

    const written = this.sourceOf(node).replace(new RegExp(`^([ \\t]*>){${quotes}}`, "gm"), "");
    const block = this.block(node, node.value ?? written);
    if (["paragraph", "heading", "tableCell"].includes(parent.type) && !node.value?.startsWith("<!--")) refuse(block, OWN_LINES);
    if (node.name && this.isComputed(node, block)) return;
    return drawElements(block, this.defaults).map(({ html, isDiagram }) => (isDiagram ? this.diagram(html) : { type: "html", value: html }));
  }

  /** An element with JavaScript in it is left to MDX. @param {Node} element @param {Block} block */
  isComputed({ attributes = [], children = [] }, block) {
    const isScripted = children.length > 0 && children.every((it) => it.type.endsWith("Expression"));
    if (!isScripted && attributes.every((it) => it.name && (typeof it.value === "string" || !it.value))) return false;
    if (!isScripted && children.length > 0) {
      refuse(block, 'Markdown would change the text of this <hop-lab>. Give its attributes in quotes, as in height="400", or write its text as {`…`}');
    }
    return (this.hasDiagram = true);
  }

  /** @param {Node} node */
  fence(node) {
    if (afterLanguage(node.lang ?? "") === undefined) return;
    // In `meta`, Markdown has taken the backslashes out. A node that a plugin made has no source.
    const opening = this.sourceOf(node).match(/^(```|~~~).*/)?.[0] ?? `${node.lang} ${node.meta ?? ""}`;
    const info = afterLanguage(opening.replace(/^[`~]+/, "")) ?? "";
    const fence = readFence(this.block(node, `${opening}\n${node.value}`), info, this.defaults);
    // Only Docusaurus names its compiler.
    return [fence.words.src && "compilerName" in this.file.data ? this.loaded(fence) : this.diagram(drawFence(fence))];
  }

  /** Docusaurus keeps a compiled page until that page changes, so a file goes through a loader. @param {Fence} fence */
  loaded(fence) {
    const name = `_hoplab${this.imports.length}`;
    const query = Buffer.from(JSON.stringify(fence)).toString("base64url");
    this.imports.push(importOf(`!!${LOADER}?${query}!${SCRIPT}`, name));
    this.hasDiagram = true;
    return innerHtml({ type: "Identifier", name });
  }

  /** @param {string} html @returns {Node} */
  diagram(html) {
    this.hasDiagram = true;
    if (!this.isMdx) return { type: "html", value: `<div>${html}</div>` };
    return this.isAstro ? astroHtml(html) : innerHtml(literal(html));
  }

  /** @param {Node} node */
  sourceOf({ position }) {
    return position ? this.source.slice(position.start.offset, position.end.offset) : "";
  }

  /** @param {Node} node @param {string} text @returns {Block} */
  block(node, text) {
    return { lines: text.split(/\r\n?|\n/), line: node.position?.start.line ?? 1, files: this.file.path ? [this.file.path] : [] };
  }
}
