// `routeKeys` beside qlobber's QlobberDedup, in one page.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { grouped, onSite, table, workload } from "./support.js";

const RUNS = 15;

/** qlobber is written for Node, of which matching needs only `inherits`. */
const QLOBBER = `((exports, require) => { ${readFileSync("node_modules/qlobber/lib/qlobber.js", "utf8")} })(
  (window.qlobber = {}),
  () => ({ inherits: (child, parent) => Object.setPrototypeOf(child.prototype, parent.prototype), Readable: class {}, Writable: class {} }),
)`;

async function race({ definitions, keys, runs }) {
  const topology = await (await import("./hoplab.js")).load(definitions);
  const matcher = new window.qlobber.QlobberDedup();
  for (const binding of JSON.parse(definitions).bindings) matcher.add(binding.routing_key, binding.destination);
  const lines = keys.trimEnd().split("\n");

  const queues = {};
  for (const key of lines) for (const queue of matcher.match(key)) queues[queue] = (queues[queue] ?? 0) + 1;

  // The peer gets its keys split, and counts only deliveries. Hoplab gets text, and counts by queue.
  const runners = {
    hoplab: () => topology.routeKeys("events", keys).deliveries,
    qlobber: () => lines.reduce((sum, key) => sum + matcher.match(key).size, 0),
  };
  const [micros, deliveries] = [{ hoplab: Infinity, qlobber: Infinity }, {}];
  for (let run = 0; run < runs; run++) {
    for (const [name, runner] of Object.entries(runners)) {
      const start = performance.now();
      deliveries[name] = runner();
      micros[name] = Math.min(micros[name], ((performance.now() - start) * 1000) / lines.length);
      await window.nextFrame();
    }
  }
  return { micros, deliveries, queues: { qlobber: queues, hoplab: topology.routeKeys("events", keys).queues } };
}

export async function routing(browser) {
  const rows = [];
  for (const bindings of [100, 10_000, 100_000]) {
    const { micros, deliveries, queues } = await onSite(browser, async (page) => {
      await page.addScriptTag({ content: QLOBBER });
      return page.evaluate(race, { ...workload(bindings), runs: RUNS });
    });
    assert.deepEqual(queues.hoplab, queues.qlobber);
    assert.equal(deliveries.hoplab, deliveries.qlobber);
    const ratio = `${(micros.qlobber / micros.hoplab).toFixed(1)}×`;
    rows.push([grouped(bindings), grouped(deliveries.hoplab), micros.hoplab.toFixed(2), micros.qlobber.toFixed(2), ratio]);
  }
  table(["Bindings", "Deliveries", "`routeKeys`, µs a key", "qlobber, µs a key", "Faster by"], rows);
}
