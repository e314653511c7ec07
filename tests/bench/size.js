// What a first visit downloads, of the site and of a page with a compact diagram.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import config from "../../playwright.config.js";
import { writeFragment } from "../../www/links.js";
import { parts } from "./wasm-parts.js";
import { table } from "./support.js";

/** An iframe's page with no attribute shows a compact diagram. @returns {Promise<string>} */
export const compactPage = async () => `./embed.html#${await writeFragment("exchange logs fanout", "")}`;

/** The gzipped bytes of each file that a page asks for until it is usable. */
export async function downloads(page, address = "./") {
  const responses = [];
  page.on("response", (response) => responses.push(response));
  await page.goto(address);
  await page.locator("hop-lab").evaluate((lab) => lab.ready);
  const sizes = {};
  for (const url of new Set(responses.map((it) => it.url()))) {
    const body = await (await page.request.get(url)).body();
    sizes[url.split("#")[0].split("/").at(-1) || "index.html"] = gzipSync(body, { level: 9 }).length;
  }
  return sizes;
}

export const total = (sizes) => Object.values(sizes).reduce((sum, bytes) => sum + bytes);

export async function size(browser) {
  const rows = [];
  const pages = [
    ["A compact diagram", await compactPage(), "hoplab-player_bg.wasm"],
    ["The site", "./", "hoplab-web_bg.wasm"],
  ];
  for (const [name, address, wasm] of pages) {
    const page = await browser.newPage({ baseURL: config.use.baseURL });
    const sizes = await downloads(page, address);
    await page.close();
    rows.push([name, ...[sizes["hoplab.js"], sizes[wasm], total(sizes)].map((bytes) => (bytes / 1000).toFixed(1))]);
  }
  table(["gzip, kB", "`hoplab.js`", "The wasm", "All that it fetches"], rows);

  // Trunk leaves the wasm here as it was before wasm-opt, which drops the names.
  const wasm = readFileSync(`${process.env.CARGO_TARGET_DIR ?? "target"}/wasm-bindgen/release/hoplab-player_bg.wasm`);
  console.log();
  table(["Part of the player", "gzip, kB"], parts(wasm).map(([name, bytes]) => [name, (bytes / 1000).toFixed(0)]));
}
