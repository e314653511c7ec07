// A plain file server. The site is under a sub-path, so that an absolute address in it fails.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { fileURLToPath } from "node:url";

const beside = (relative) => fileURLToPath(new URL(relative, import.meta.url));

const PORT = Number(process.env.HOPLAB_TEST_PORT || 8137);
const SITE = "/some/where/";
const FOLDERS = {
  [SITE]: path.resolve(process.env.HOPLAB_DIST || beside("../../dist")),
  "/pages/": beside("pages"),
};
const TYPES = {
  ".css": "text/css; charset=utf-8",
  ".hoplab": "text/plain; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".ico": "image/x-icon",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
};

/** Throws for an address that is malformed or outside the served folders. */
function fileAt(address) {
  const wanted = decodeURIComponent(new URL(address, "http://127.0.0.1").pathname);
  for (const [prefix, folder] of Object.entries(FOLDERS)) {
    if (!wanted.startsWith(prefix)) continue;
    const index = wanted.endsWith("/") ? "index.html" : "";
    const file = path.join(folder, wanted.slice(prefix.length), index);
    if (file.startsWith(folder + path.sep)) return file;
  }
  throw new Error(`${wanted} is not served`);
}

const server = createServer(async (request, response) => {
  try {
    const file = fileAt(request.url);
    const body = await readFile(file);
    const type = TYPES[path.extname(file)] ?? "application/octet-stream";
    response.writeHead(200, { "Content-Type": type, "Content-Length": body.length }).end(body);
  } catch {
    response.writeHead(404, { "Content-Type": TYPES[".txt"] }).end("Not found\n");
  }
});

server.listen(PORT, "127.0.0.1", () => {
  console.log(`Serving ${FOLDERS[SITE]} at http://127.0.0.1:${PORT}${SITE}`);
});
