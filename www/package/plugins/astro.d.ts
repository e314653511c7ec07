import type { Options } from "./options.js";

/** An Astro integration that draws each fenced `hoplab` block. A bad block throws, with its file and line. */
export default function hoplab(options?: Pick<Options, "home">): { name: string; hooks: {} };
