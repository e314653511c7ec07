// The integration for Astro: a plugin for its Markdown processor, and the script, which no such plugin can bundle there.

import { fileURLToPath } from "node:url";
import { Page } from "./page.js";
import remark from "./remark.js";
import { SCRIPT } from "./script.js";

/** @import { Node } from "./mdx.js" */
/** @import { Options } from "./options.js" */

/**
 * What Sätteri, which is Astro's own processor, tells a plugin.
 * @typedef {object} Context
 * @property {string} source
 * @property {URL} [fileURL]
 * @property {string} sourceFormat
 * @property {object} data
 * @property {(node: Node, nodes: Node[]) => void} replaceNode
 */

/**
 * @typedef {object} Astro
 * @property {{ markdown: { processor?: { name: string, options: Record<string, unknown[]> } } }} config
 * @property {(config: object) => void} updateConfig
 * @property {(stage: string, code: string) => void} injectScript
 */

const LOADING = `const load = () => document.querySelector("hop-lab") && import(${JSON.stringify(SCRIPT)});
load();
document.addEventListener("astro:after-swap", load);`;

/** @param {Options} options */
function forSatteri(options) {
  /** @param {Node} root @param {Context} context */
  const before = (root, context) => {
    const file = { value: context.source, path: context.fileURL && fileURLToPath(context.fileURL), data: context.data };
    const page = new Page(file, options, context.sourceFormat === "mdx");
    for (const { node, nodes } of page.replacementsIn(root)) context.replaceNode(node, nodes);
  };
  return { name: "hoplab", options: { position: true }, before };
}

/** @param {{ home?: string }} [options] */
export default function hoplab({ home } = {}) {
  /** @param {Astro} astro */
  const setUp = ({ config, updateConfig, injectScript }) => {
    const { processor } = config.markdown;
    // Astro 5 has no choice of processor, and always runs remark.
    if (!processor) updateConfig({ markdown: { remarkPlugins: [[remark, { home }]] } });
    else if (processor.name === "unified") processor.options.remarkPlugins.push([remark, { home }]);
    else if (processor.name === "satteri") processor.options.mdastPlugins.push(forSatteri({ home }));
    else throw new Error(`hoplab/astro works with the Markdown processors satteri and unified, and not with ${processor.name}`);
    injectScript("page", LOADING);
  };
  return { name: "hoplab", hooks: { "astro:config:setup": setUp } };
}
