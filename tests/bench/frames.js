// Main-thread time for one frame of each kind, with a real pointer and keys.
import assert from "node:assert/strict";
import { approach, busyMillis, frame, load, median, onSite, settle, table, workload, zoomOutTo } from "./support.js";
import { zoom } from "./zoom.js";

const STEPS = 40;
const RUNS = 5;

/** Islands of one exchange and nine queues. No two names start alike, so no groups are proposed. */
export function islands(nodes, more = () => "") {
  const island = (number) => {
    const queues = Array.from({ length: 9 }, (_, at) => `queue q${number}n${at}\nbind x${number} -> q${number}n${at} key.${at}.#`);
    return [`exchange x${number} topic`, ...queues, more(number)].join("\n");
  };
  return Array.from({ length: nodes / 10 }, (_, number) => island(number)).join("\n");
}

/** Chromium answers a pointer event in the next frame, so each of those is a frame of its own. */
async function perStep(page, devtools, step) {
  const runs = [];
  while (runs.length < RUNS) {
    const before = await busyMillis(devtools);
    for (let at = 0; at < STEPS; at++) await step(at);
    await frame(page);
    runs.push(((await busyMillis(devtools)) - before) / STEPS);
  }
  return median(runs);
}

const swing = (at) => 12 * Math.abs(at - STEPS / 2) + 6;

async function dragAndPan(page, devtools, nodes) {
  await settle(page, devtools, islands(nodes));
  const from = await approach(page, "x2");
  const place = () => page.locator('.node[data-name="x2"]').getAttribute("transform");
  const view = () => page.locator(".canvas > svg > g").getAttribute("transform");
  const costs = {};
  for (const [name, button, state] of [["drag", "left", place], ["pan", "middle", view]]) {
    const before = await state();
    await page.mouse.move(from.x, from.y);
    await page.mouse.down({ button });
    costs[name] = await perStep(page, devtools, (at) => page.mouse.move(from.x + swing(at), from.y + swing(at) / 2));
    assert.notEqual(await state(), before);
    await page.mouse.up({ button });
    await page.waitForTimeout(1000);
  }
  return costs;
}

async function zoomFromAfar(page, devtools) {
  await settle(page, devtools, islands(5000));
  await zoomOutTo(page, 0);
  await page.keyboard.down("Control");
  return perStep(page, devtools, (at) => page.mouse.wheel(0, at < STEPS / 2 ? -3 : 3).then(() => frame(page)));
}

async function keystroke(page, devtools) {
  await settle(page, devtools, workload(10_000).definitions);
  await page.locator("#routing-key").fill("eu.service7.entity1.");
  const keys = [..."paid", ...Array(4).fill("Backspace")];
  return perStep(page, devtools, (at) => page.keyboard.press(keys[at % keys.length]).then(() => frame(page)));
}

/** Fifty producers and as many consumers, among 500 exchanges and queues. */
async function dots(page, devtools) {
  const traffic = (number) => `producer p${number} -> x${number} every=42ms\nsend p${number} key.1\nconsumer c${number} q${number}n1 behaviour=auto`;
  await load(page, islands(500, traffic));
  await zoomOutTo(page, 0.1);
  await page.waitForTimeout(4000);
  await page.evaluate(() => {
    const pen = CanvasRenderingContext2D.prototype;
    const { rect } = pen;
    window.dotsPainted = 0;
    pen.rect = function (...given) {
      window.dotsPainted++;
      rect.apply(this, given);
    };
    window.stopCounting = () => (pen.rect = rect);
  });
  const counts = () => page.evaluate(() => ({ frames: window.framesAsked, dots: window.dotsPainted }));
  const start = await counts();
  await page.waitForTimeout(1000);
  await page.evaluate(() => window.stopCounting());
  const [counted, before] = [await counts(), await busyMillis(devtools)];
  await page.waitForTimeout(5000);
  const millis = ((await busyMillis(devtools)) - before) / ((await counts()).frames - counted.frames);
  return { millis, dots: Math.round((counted.dots - start.dots) / (counted.frames - start.frames)) };
}

async function framesWhileIdle(page, devtools) {
  await settle(page, devtools, islands(50));
  await page.evaluate(() => window.lab.publish({ exchange: "x0", routing_key: "key.1" }));
  await page.waitForTimeout(2000);
  const before = await page.evaluate(() => window.framesAsked);
  await page.waitForTimeout(2000);
  return (await page.evaluate(() => window.framesAsked)) - before;
}

export async function frames(browser) {
  const small = await onSite(browser, (page, devtools) => dragAndPan(page, devtools, 50));
  const large = await onSite(browser, (page, devtools) => dragAndPan(page, devtools, 5000));
  const busy = await onSite(browser, dots);
  const rows = [
    ["Drag, 50 nodes", small.drag],
    ["Drag, 5,000 nodes", large.drag],
    ["Pan, 50 nodes", small.pan],
    ["Pan, 5,000 nodes", large.pan],
    [`${busy.dots.toLocaleString("en")} dots over 600 nodes`, busy.millis],
    ["A keystroke's preview, 10,000 bindings", await onSite(browser, keystroke)],
    ["Zoom from the furthest, 5,000 nodes", await onSite(browser, zoomFromAfar)],
  ];
  table(
    ["Frame", "Main thread, ms", "Against a drag at 50 nodes"],
    rows.map(([name, millis]) => [name, millis.toFixed(1), `${(millis / small.drag).toFixed(1)}×`]),
  );
  console.log(`\nFrames that an idle page asked for in 2 s: ${await onSite(browser, framesWhileIdle)}\n`);
  await zoom(browser);
}
