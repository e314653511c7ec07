// A plain file server.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

export const DIST = path.resolve(process.env.HOPLAB_DIST || fileURLToPath(new URL("../../../dist", import.meta.url)));

const TYPES = {
  ".css": "text/css; charset=utf-8",
  ".hoplab": "text/plain; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".ico": "image/x-icon",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".mjs": "text/javascript; charset=utf-8",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
};

/** Throws for an address that is malformed or outside the served folders. */
function fileAt(folders, address) {
  const wanted = decodeURIComponent(new URL(address, "http://127.0.0.1").pathname);
  for (const [prefix, folder] of Object.entries(folders)) {
    if (!wanted.startsWith(prefix)) continue;
    const index = wanted.endsWith("/") ? "index.html" : "";
    const file = path.join(folder, wanted.slice(prefix.length), index);
    if (file.startsWith(folder + path.sep)) return file;
  }
  throw new Error(`${wanted} is not served`);
}

/** With `gzips`, each file is compressed once, so it must not change.
 * @param {Record<string, string>} folders By the start of their addresses. */
export async function serve(folders, { port = 0, headers = {}, gzips = false } = {}) {
  const gzipped = new Map();
  const server = createServer(async (request, response) => {
    try {
      const file = fileAt(folders, request.url);
      if (gzips && !gzipped.has(file)) gzipped.set(file, gzipSync(await readFile(file), { level: 9 }));
      if (gzips) response.setHeader("Content-Encoding", "gzip");
      const body = gzipped.get(file) ?? (await readFile(file));
      const type = TYPES[path.extname(file)] ?? "application/octet-stream";
      response.writeHead(200, { ...headers, "Content-Type": type, "Content-Length": body.length }).end(body);
    } catch {
      // Chromium asks for an icon unbidden, and logs an error if there is none.
      if (request.url === "/favicon.ico") return response.writeHead(204).end();
      response.writeHead(404, { "Content-Type": TYPES[".txt"] }).end("Not found\n");
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { origin: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}
