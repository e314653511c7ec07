import type { Options } from "./options.js";

export type { Options };

/** A markdown-it plugin that draws each fenced `hoplab` block. A bad block throws, with its file and line. */
export default function hoplab(md: object, options?: Options): void;
