// Draws one block for hoplab_sphinx.py, which writes it to standard input as JSON.

import { text } from "node:stream/consumers";
import { drawFence, readFence } from "./fence.js";

const { block, words, home } = JSON.parse(await text(process.stdin));
try {
  const fence = readFence(block, words, home ? { home } : {});
  console.log(JSON.stringify({ html: drawFence(fence), src: fence.words.src }));
} catch (error) {
  console.log(JSON.stringify({ error: /** @type {Error} */ (error).message }));
}
