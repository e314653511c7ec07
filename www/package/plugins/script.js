// How hoplab.js gets into a page.

import { fileURLToPath } from "node:url";
import { escaped } from "./element.js";

/** For a bundler. It is a path, since Vite's dev server moves a package that is imported by name away from its wasm. */
export const SCRIPT = fileURLToPath(new URL("../hoplab.js", import.meta.url));

/** For a host with no bundler. @param {string} src */
export const scriptTag = (src) => `<script type="module" src="${escaped(src)}"></script>`;
