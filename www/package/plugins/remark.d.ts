import type { Options } from "./options.js";

export type { Options };

/** A remark plugin that draws each fenced `hoplab` block. A bad block throws, with its file and line. */
export default function hoplab(options?: Options): (tree: any, file: any) => undefined;
