// A link holds a document after its #, which a browser never sends to a server:
//
//   #v=1&focus=NODE&publish=MESSAGE&doc=DOCUMENT
//
// NODE and MESSAGE are optional, and MESSAGE is JSON. DOCUMENT is zlib data in base64url. It comes
// last and ends in a checksum, so a link that was cut off anywhere is known for that.

const FORMAT = 1;
const MAX_BYTES = 4 << 20;
const TOO_LARGE = "larger than the limit of 4 MB for a link";
const CUT_OFF = "This link is incomplete. It was probably cut off on its way: ask for it again, or for the file.";

/** @param {string} document @param {string} message @param {string | null} [focus] @returns {Promise<string>} */
export async function writeFragment(document, message, focus) {
  const plain = new Blob([document]);
  if (plain.size > MAX_BYTES) throw new Error(`This document is ${TOO_LARGE}.`);
  const packed = await new Response(plain.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const doc = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URLSearchParams({ v: String(FORMAT), ...(focus && { focus }), ...(message && { publish: message }), doc }).toString();
}

/** `undefined` for a fragment that is no link of ours.
 * @param {string} fragment @returns {Promise<{ document: string, message: string, focus?: string } | undefined>} */
export async function readFragment(fragment) {
  const parts = new URLSearchParams(fragment);
  if (!parts.has("v")) return undefined;
  const format = Number(parts.get("v"));
  if (format > FORMAT) {
    throw new Error(`This link is in format ${format}, from a newer Hoplab; this one reads format ${FORMAT}.`);
  }
  let size = 0;
  const limit = new TransformStream({
    transform(/** @type {Uint8Array} */ chunk, out) {
      size += chunk.length;
      if (size > MAX_BYTES) out.error();
      else out.enqueue(chunk);
    },
  });
  try {
    // Mail wraps lines, and a chat takes in the bracket or the full stop that follows a link.
    const doc = (parts.get("doc") ?? "").replace(/[^\w-]/g, "");
    const packed = Uint8Array.from(atob(doc.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
    const inflated = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
    const document = await new Response(inflated.pipeThrough(limit)).text();
    return { document, message: parts.get("publish") ?? "", focus: parts.get("focus") || undefined };
  } catch {
    throw new Error(size > MAX_BYTES ? `This link's document is ${TOO_LARGE}.` : CUT_OFF);
  }
}
