// One step of a zoom, with all of the browser's processes counted: painting long lines costs the
// main thread nothing, and the rasteriser a great deal.
import assert from "node:assert/strict";
import { shape } from "../browser/support/reading.js";
import { frame, median, onSite, settle, table, zoomOf, zoomOutTo } from "./support.js";

const STEPS = 20;
const RUNS = 3;
const MOST_AGAINST_HUB = 2;

/** How far out each view is. The opening view is as it is. */
const VIEWS = [
  ["As it opens", Infinity],
  ["The furthest with text", 0.45],
  ["Far out", 0.1],
  ["The furthest", 0],
];

/** Processor time, in milliseconds, of the browser, its renderers and its GPU process. */
async function browserMillis(system) {
  const { processInfo } = await system.send("SystemInfo.getProcessInfo");
  return 1000 * processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
}

/** Waits until the rasteriser has caught up, and gives the time then. */
async function whenIdle(page, system) {
  for (let before = await browserMillis(system); ; ) {
    await page.waitForTimeout(250);
    const now = await browserMillis(system);
    if (now - before <= 20) return now;
    before = now;
  }
}

async function perStep(page, system) {
  const runs = [];
  let before = await whenIdle(page, system);
  while (runs.length < RUNS) {
    const start = await zoomOf(page);
    for (let at = 0; at < STEPS; at++) {
      await page.mouse.wheel(0, at < STEPS / 2 ? -3 : 3);
      await frame(page);
      if (at === STEPS / 2) assert.ok((await zoomOf(page)) > start);
    }
    const now = await whenIdle(page, system);
    runs.push((now - before) / STEPS);
    before = now;
  }
  return median(runs);
}

async function inEachView(page, devtools, system, text) {
  await settle(page, devtools, text);
  const costs = [];
  for (const [, zoom] of VIEWS) {
    await zoomOutTo(page, zoom);
    await page.keyboard.down("Control");
    costs.push(await perStep(page, system));
    await page.keyboard.up("Control");
  }
  return costs;
}

/** `retry` with each queue and its retry queue in an open group. */
function withOpenGroups(queues) {
  const pair = (n) => [
    `queue service${n} x-dead-letter-exchange=retry`,
    `queue service${n}.retry x-dead-letter-exchange=events x-message-ttl=5000`,
    `bind events -> service${n} service${n}.#`,
    `bind retry -> service${n}.retry service${n}.#`,
    `group service${n} service${n} service${n}.retry`,
  ];
  return ["exchange events topic", "exchange retry topic", ...Array.from({ length: queues / 2 }, (_, n) => pair(n)).flat()].join("\n");
}

export async function zoom(browser) {
  const system = await browser.newBrowserCDPSession();
  const of = (text) => onSite(browser, (page, devtools) => inEachView(page, devtools, system, text));
  const hub = await of(shape("hub", 2000));
  const retries = [await of(shape("retry", 2000)), await of(withOpenGroups(2000))];
  const cell = (costs, at) => `${costs[at].toFixed(0)} (${(costs[at] / hub[at]).toFixed(1)}×)`;
  table(
    ["A zoom step, ms of all processes", "`hub 2000`", "`retry 2000`, groups closed", "`retry 2000`, groups open"],
    VIEWS.map(([name], at) => [name, hub[at].toFixed(0), ...retries.map((costs) => cell(costs, at))]),
  );
  const worst = Math.max(...retries.flatMap((costs) => costs.map((millis, at) => millis / hub[at])));
  assert.ok(worst <= MOST_AGAINST_HUB, `A zoom step costs ${worst.toFixed(1)} times as much on retry as on hub.`);
}
