// How hoplab.js gets into a page.

import { fileURLToPath } from "node:url";
import { escaped } from "./element.js";

/** For a bundler. It is a path, since Vite's dev server moves a package that is imported by name away from its wasm. */
export const SCRIPT = fileURLToPath(new URL("../hoplab.js", import.meta.url));

/** For a host with no bundler. @param {string} src */
export const scriptTag = (src) => `<script type="module" src="${escaped(src)}"></script>`;

/** The tag that the Embed dialog's snippet starts with. Where the script is bundled, it would load a second
 * copy, and Vue would take it for the page's own code. @param {string} html */
export const isScriptTag = (html) => /^<script\s[^<>]*\bsrc="([^"]*\/)?hoplab\.js"[^<>]*><\/script>$/.test(html.trim());
