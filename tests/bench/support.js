import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import config from "../../playwright.config.js";

/** The seeded topology and keys of workload.py. */
export function workload(bindings) {
  const folder = `target/workload/${bindings}`;
  if (!existsSync(`${folder}/keys.txt`)) execFileSync("python3", ["tests/bench/workload.py", folder, "--bindings", `${bindings}`]);
  const [definitions, keys] = ["definitions.json", "keys.txt"].map((name) => readFileSync(`${folder}/${name}`, "utf8"));
  return { definitions, keys };
}

/** Runs `measure` on the site in a new profile, with a blank canvas. */
export async function onSite(browser, measure) {
  const page = await browser.newPage({ baseURL: config.use.baseURL, viewport: config.use.viewport });
  page.on("pageerror", (error) => {
    throw error;
  });
  page.setDefaultTimeout(600_000);
  await page.addInitScript(() => {
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = async (...given) => (window.instance = await instantiate(...given));
    const request = requestAnimationFrame;
    window.framesAsked = 0;
    window.requestAnimationFrame = (callback) => (window.framesAsked++, request(callback));
    window.nextFrame = () => new Promise((drawn) => request(() => setTimeout(drawn)));
  });
  await page.goto("./");
  await page.evaluate(() => (window.lab = document.querySelector("hop-lab")).ready);
  await page.evaluate(() => window.lab.load(""));
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable");
  try {
    return await measure(page, devtools);
  } finally {
    await page.close();
  }
}

export const load = (page, text) => page.evaluate((text) => window.lab.load(text), text);

/** The wasm's memory never shrinks, so this is its peak. */
export const wasmBytes = (page) => page.evaluate(() => window.instance.exports.memory.buffer.byteLength);

export async function metric(devtools, name) {
  const { metrics } = await devtools.send("Performance.getMetrics");
  return metrics.find((it) => it.name === name).value;
}

/** Milliseconds that the main thread has worked. Time that other programs took is not in it. */
export const busyMillis = async (devtools) => 1000 * (await metric(devtools, "ThreadTime"));

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

export const grouped = (number) => number.toLocaleString("en");

export function table(head, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  console.log([line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n"));
}
