// Where the bytes of a wasm go: its functions are grouped by name, and each group is gzipped alone.
import { gzipSync } from "node:zlib";

const [CUSTOM, CODE, DATA] = [0, 10, 11];
const FUNCTION_NAMES = 1;

/** The first that a function's name matches. */
const GROUPS = [
  ["Policy patterns", /^<?hoplab::broker::policy/],
  ["`broker`", /^<?hoplab::broker/],
  ["`topology`, `exchange_types`, `routing` and `explain`", /^<?hoplab::(topology|exchange_types|routing|explain)/],
  ["`formats` and `serde_json`", /^<?(hoplab::formats|serde)/],
  ["`document` and `playback`", /^<?hoplab::(document|playback)/],
  ["`layout` and `scene`", /^<?(hoplab::(layout|scene)|kurbo)/],
  ["`player`, `form` and `ui`", /^<?hoplab::/],
  ["Yew and the bindings to the browser", /^<?(yew|gloo|web_sys|js_sys|wasm_bindgen)/],
  ["Rust's own library and hash maps, mostly instances for Hoplab's types", /^/],
];

class Cursor {
  at = 0;

  constructor(bytes) {
    this.bytes = bytes;
  }

  /** Unsigned LEB128. */
  number() {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.bytes[this.at++];
      value += (byte & 127) * 2 ** shift;
      if (byte < 128) return value;
    }
  }

  /** Bytes that follow their length. */
  sized() {
    const length = this.number();
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  /** Each with its id, to the end. */
  sections() {
    const sections = [];
    while (this.at < this.bytes.length) sections.push({ id: this.number(), content: new Cursor(this.sized()) });
    return sections;
  }
}

/** Each group's name and its bytes, the largest first. */
export function parts(wasm) {
  const sections = new Cursor(wasm.subarray(8)).sections();
  const section = (id) => sections.find((one) => one.id === id).content;
  const names = sections.find(({ id, content }) => id === CUSTOM && content.sized().toString() === "name").content;
  const entries = names.sections().find(({ id }) => id === FUNCTION_NAMES).content;
  const nameOf = new Map(Array.from({ length: entries.number() }, () => [entries.number(), entries.sized().toString()]));

  const imported = WebAssembly.Module.imports(new WebAssembly.Module(wasm)).filter(({ kind }) => kind === "function").length;
  const code = section(CODE);
  const functions = Array.from({ length: code.number() }, (_, at) => ({ name: nameOf.get(imported + at) ?? "", body: code.sized() }));
  functions.sort((a, b) => a.name.localeCompare(b.name));
  const bodies = GROUPS.map(() => []);
  for (const { name, body } of functions) bodies[GROUPS.findIndex(([, pattern]) => pattern.test(name))].push(body);

  const contents = GROUPS.map(([group], at) => [group, Buffer.concat(bodies[at])]);
  contents.push(["Data: sentences, styles, number and Unicode tables", section(DATA).bytes]);
  return contents.map(([group, bytes]) => [group, gzipSync(bytes, { level: 9 }).length]).sort((a, b) => b[1] - a[1]);
}
