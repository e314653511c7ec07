// Opening a document: read, declare, arrange, and draw the first frame.
import assert from "node:assert/strict";
import { shape } from "../browser/support/reading.js";
import { busyMillis, median, onSite, table, wasmBytes, workload } from "./support.js";

async function timeOpening(definitions) {
  let [longest, last, isOpen] = [0, performance.now(), false];
  const start = last;
  const watch = () => {
    [longest, last] = [Math.max(longest, performance.now() - last), performance.now()];
    if (!isOpen) setTimeout(watch);
  };
  setTimeout(watch);
  await window.lab.load(definitions);
  await window.nextFrame();
  isOpen = true;
  watch();
  return { millis: performance.now() - start, longest, queues: Object.keys(window.lab.counts()).length };
}

/** Each with its name, its text and its number of queues. */
const DOCUMENTS = [
  ["1,000 bindings", () => workload(1000).definitions, 200],
  ["10,000 bindings", () => workload(10_000).definitions, 2000],
  ["100,000 bindings", () => workload(100_000).definitions, 20_000],
  ["`hub 10000`", () => shape("hub", 10_000), 10_000],
  ["`retry 10000`", () => shape("retry", 10_000), 10_000],
];

export async function opening(browser) {
  const rows = [];
  for (const [name, read, queues] of DOCUMENTS) {
    const text = read();
    const runs = [];
    while (runs.length < (queues > 10_000 ? 1 : 3)) {
      const run = await onSite(browser, async (page, devtools) => {
        const [bytes, busy] = [await wasmBytes(page), await busyMillis(devtools)];
        const timed = await page.evaluate(timeOpening, text);
        const worked = (await busyMillis(devtools)) - busy;
        assert.equal(timed.queues, queues);
        return { ...timed, worked, bytes: (await wasmBytes(page)) - bytes };
      });
      runs.push(run);
    }
    const [worked, millis, longest, bytes] = ["worked", "millis", "longest", "bytes"].map((name) => median(runs.map((it) => it[name])));
    rows.push([name, worked.toFixed(0), millis.toFixed(0), longest.toFixed(0), (bytes / 1e6).toFixed(1)]);
  }
  table(["Document", "Main thread, ms", "To the first frame, ms", "Longest pause, ms", "Wasm memory added, MB"], rows);
}
