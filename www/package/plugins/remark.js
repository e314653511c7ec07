// The plugin for remark, and so for MDX and Docusaurus.

import { importOf } from "./mdx.js";
import { Page } from "./page.js";
import { SCRIPT, scriptTag } from "./script.js";

/** @import { Node } from "./mdx.js" */
/** @import { Options } from "./options.js" */
/** @import { File } from "./page.js" */

/** @this {{ attachers: [Function, any?][] }} @param {Options} [options] */
export default function hoplab(options = {}) {
  const plugin = (/** @type {string} */ name) => this.attachers.find(([it]) => it.name === name);
  const isMdx = Boolean(plugin("rehypeRecma"));
  const toHtml = plugin("remarkRehype");
  if (!isMdx && toHtml && !toHtml[1]?.allowDangerousHtml) {
    throw new Error("hoplab/remark makes HTML, which remark-rehype would drop. Give that plugin { allowDangerousHtml: true }");
  }
  return (/** @type {Node} */ tree, /** @type {File} */ file) => {
    const page = new Page(file, options, isMdx);
    for (const { parent, node, nodes } of page.replacementsIn(tree)) {
      parent.children?.splice(parent.children.indexOf(node), 1, ...nodes);
    }
    if (!page.hasDiagram) return;
    // Astro runs a page's imports only on the server, so astro.js brings the script there.
    if (isMdx && !page.isAstro) tree.children?.push(importOf(SCRIPT), ...page.imports);
    else if (options.script) tree.children?.push({ type: "html", value: scriptTag(options.script) });
  };
}
