// Opening a document: read, declare, arrange, and draw the first frame.
import assert from "node:assert/strict";
import { grouped, median, onSite, table, wasmBytes, workload } from "./support.js";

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

export async function opening(browser) {
  const results = [];
  for (const bindings of [1000, 10_000, 100_000]) {
    const runs = [];
    while (runs.length < (bindings > 10_000 ? 1 : 5)) {
      const run = await onSite(browser, async (page) => {
        const before = await wasmBytes(page);
        const timed = await page.evaluate(timeOpening, workload(bindings).definitions);
        assert.equal(timed.queues, bindings / 5);
        return { ...timed, bytes: (await wasmBytes(page)) - before };
      });
      runs.push(run);
    }
    const [millis, longest, bytes] = ["millis", "longest", "bytes"].map((name) => median(runs.map((it) => it[name])));
    results.push({ bindings, millis, longest, bytes });
  }
  const cell = (at, name, shown) => shown + (at ? ` (${(results[at][name] / results[at - 1][name]).toFixed(1)}×)` : "");
  table(
    ["Bindings", "To the first frame, ms", "Longest pause, ms", "Memory added, MB"],
    results.map(({ bindings, millis, longest, bytes }, at) => [
      grouped(bindings),
      cell(at, "millis", millis.toFixed(0)),
      longest.toFixed(0),
      cell(at, "bytes", (bytes / 1e6).toFixed(1)),
    ]),
  );
}
