// What a first visit downloads.
import { gzipSync } from "node:zlib";
import config from "../../playwright.config.js";
import { table } from "./support.js";

/** The gzipped bytes of each file that the site asks for until it is usable. */
export async function downloads(page) {
  const responses = [];
  page.on("response", (response) => responses.push(response));
  await page.goto("./");
  await page.locator("hop-lab").evaluate((lab) => lab.ready);
  const sizes = {};
  for (const url of new Set(responses.map((it) => it.url()))) {
    const body = await (await page.request.get(url)).body();
    sizes[url.split("/").at(-1) || "index.html"] = gzipSync(body, { level: 9 }).length;
  }
  return sizes;
}

export const total = (sizes) => Object.values(sizes).reduce((sum, bytes) => sum + bytes);

export async function size(browser) {
  const page = await browser.newPage({ baseURL: config.use.baseURL });
  const sizes = await downloads(page);
  await page.close();
  const rows = ["hoplab.js", "hoplab-web_bg.wasm"].map((name) => [`\`${name}\``, sizes[name]]);
  rows.push(["All that the page loads", total(sizes)]);
  table(["Download", "gzip, kB"], rows.map(([name, bytes]) => [name, (bytes / 1000).toFixed(1)]));
}
