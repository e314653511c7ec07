// The integration for Astro: the remark plugin, and the script, which no remark plugin can bundle there.

import remark from "./remark.js";
import { SCRIPT } from "./script.js";

const LOADING = `const load = () => document.querySelector("hop-lab") && import(${JSON.stringify(SCRIPT)});
load();
document.addEventListener("astro:after-swap", load);`;

/** @param {{ home?: string }} [options] */
export default function hoplab({ home } = {}) {
  /** @param {{ updateConfig(config: object): void, injectScript(stage: string, code: string): void }} astro */
  const setUp = ({ updateConfig, injectScript }) => {
    updateConfig({ markdown: { remarkPlugins: [[remark, { home }]] } });
    injectScript("page", LOADING);
  };
  return { name: "hoplab", hooks: { "astro:config:setup": setUp } };
}
