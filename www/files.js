// Files in and out.

/** The same as `FILE_BYTES` in src/formats/limits.rs. Here it saves reading the file at all. */
const MAX_BYTES = 64 << 20;
/** Browsers refuse a larger canvas. */
const MAX_SIDE = 16384;
const MAX_PIXELS = 64e6;

/** UTF-8, or UTF-16 after a byte-order mark, as PowerShell writes it.
 * @param {Blob} blob @returns {Promise<string>} */
export async function textOf(blob) {
  if (blob.size > MAX_BYTES) throw new Error("the file is larger than the limit of 64 MB");
  const bytes = new Uint8Array(await blob.arrayBuffer());
  const encoding = { "255,254": "UTF-16LE", "254,255": "UTF-16BE" }[bytes.subarray(0, 2).join()] ?? "UTF-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const line = new TextDecoder(encoding).decode(bytes).split("\ufffd", 1)[0].split("\n").length;
    throw new Error(`line ${line}: this is not ${encoding} text. Save it as UTF-8.`);
  }
}

/** @param {string} name @param {BlobPart} content */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** At twice the size, where a canvas can be that large. @param {string} svg @returns {Promise<Blob>} */
export async function pngOf(svg) {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const { naturalWidth: width, naturalHeight: height } = image;
  const scale = Math.min(2, MAX_SIDE / Math.max(width, height), Math.sqrt(MAX_PIXELS / (width * height)));
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

/** Hears of what is dropped on `target`, or pasted there outside a field.
 * @param {EventTarget} target @param {AbortSignal} signal @param {(name: string, content: Blob) => void} open */
export function acceptDocuments(target, signal, open) {
  /** @param {Event} event @param {DataTransfer | null} data */
  const take = (event, data) => {
    const isInField = /** @type {Element} */ (event.composedPath()[0]).matches?.("input, textarea");
    const [file, text] = [data?.files[0], data?.getData("text/plain")];
    if (!file && (isInField || !text?.trim())) return;
    event.preventDefault();
    open(file?.name ?? "Pasted text", file ?? new Blob([text ?? ""]));
  };
  target.addEventListener("dragover", (event) => event.preventDefault(), { signal });
  target.addEventListener("drop", (event) => take(event, /** @type {DragEvent} */ (event).dataTransfer), { signal });
  const paste = (/** @type {Event} */ event) => take(event, /** @type {ClipboardEvent} */ (event).clipboardData);
  target.addEventListener("paste", paste, { signal });
}
