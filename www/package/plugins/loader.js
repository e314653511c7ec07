// A loader for webpack and Rspack, which draws a block that has `src`, and again when that file changes.

import { drawFence } from "./fence.js";

/** @this {{ query: string, addDependency(file: string): void }} */
export default function loader() {
  const fence = JSON.parse(Buffer.from(this.query.slice(1), "base64url").toString());
  this.addDependency(fence.words.src);
  return `export default ${JSON.stringify(drawFence(fence))};`;
}
