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

export const frame = (page) => page.evaluate(() => window.nextFrame());

/** Opens a document, and waits until its analysis and its saving are over. */
export async function settle(page, devtools, text) {
  await load(page, text);
  for (let before = 0; (await busyMillis(devtools)) - before > 15; await page.waitForTimeout(400)) before = await busyMillis(devtools);
}

/** Goes to a node by name, which opens its group and zooms in until it can be read. Gives its centre. */
export async function approach(page, name) {
  await page.locator(".canvas").press("/");
  await page.keyboard.type(name);
  await page.keyboard.press("Enter");
  await frame(page);
  const box = await page.locator(`.node[data-name="${name}"] .body`).boundingBox();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

export async function zoomOf(page) {
  const transform = await page.locator(".canvas > svg > g").getAttribute("transform");
  return Number(transform.match(/scale\((.*)\)/)[1]);
}

/** Zooms out round a point near the top of the canvas, until the zoom is this or can be no less. */
export async function zoomOutTo(page, wanted) {
  await page.mouse.move(480, 160);
  await page.keyboard.down("Control");
  for (let before = Infinity, now; (now = await zoomOf(page)) > wanted * 1.01 && now < before; before = now) {
    await page.mouse.wheel(0, Math.min(25, 100 * Math.log(now / wanted)));
    await frame(page);
  }
  await page.keyboard.up("Control");
}

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

export const grouped = (number) => number.toLocaleString("en");

export function table(head, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  console.log([line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n"));
}
