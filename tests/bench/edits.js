// One edit, from the key or the pointer's release to its frame, in a small and a large vhost.
import assert from "node:assert/strict";
import { shape } from "../browser/support/reading.js";
import { approach, busyMillis, frame, median, onSite, settle, table, workload } from "./support.js";

const RUNS = 3;
const MOST_GROWTH = 3;

/** Each vhost with so many bindings, and a queue that is drawn near its exchange `events`. */
const VHOSTS = {
  workload: { text: (bindings) => workload(bindings).definitions, queue: "queue1" },
  hub: { text: (bindings) => shape("hub", bindings), queue: "q1" },
  retry: { text: (bindings) => shape("retry", bindings), queue: "service0" },
};

/** The analysis and the saving start over 100 ms after an edit. On a busy machine that is before
 * the measurement has ended, so from here on they do not start. */
function holdLateTimers() {
  const { setTimeout } = window;
  window.setTimeout = (callback, delay) => setTimeout(callback, delay >= 100 ? 1e9 : delay);
}

async function centreOf(locator) {
  const box = await locator.boundingBox();
  return [box.x + box.width / 2, box.y + box.height / 2];
}

/** Makes each edit once, and leaves the vhost as it was but for one setting. */
async function editOnce(page, queue, run, timed) {
  const { keyboard, mouse } = page;
  const node = (name) => page.locator(`.node[data-name="${name}"]`);
  const queues = () => page.evaluate(() => Object.keys(window.lab.counts()));
  const label = page.locator(".label", { hasText: "a.b" });
  const type = (text) => page.locator(".inline input").fill(text);
  const press = (name, key) => timed(name, () => keyboard.press(key));

  await approach(page, queue);
  await mouse.move(...(await centreOf(node("events").locator(".body"))));
  await mouse.move(...(await centreOf(node("events").locator(".handle").first())));
  await mouse.down();
  await mouse.move(...(await centreOf(node(queue).locator(".body"))), { steps: 2 });
  await timed("Add a binding", () => mouse.up());
  await type("a.b");
  await press("Change its key", "Enter");
  assert.equal(await label.count(), 1);
  await press("Delete it", "Delete");
  assert.equal(await label.count(), 0);

  await approach(page, queue);
  const place = await node(queue).getAttribute("transform");
  await press("Move a queue", run % 2 ? "Shift+ArrowLeft" : "Shift+ArrowRight");
  assert.notEqual(await node(queue).getAttribute("transform"), place);
  const limits = page.locator("details", { hasText: /^Limits/ });
  if ((await limits.getAttribute("open")) === null) await limits.locator("summary").click();
  await limits.locator("input").first().fill(`${1000 * (run + 1)}`);
  await press("Change a setting", "Enter");
  assert.match(await node(queue).textContent(), new RegExp(`TTL ${run + 1} s`));

  await page.locator(".canvas").press("F2");
  await type("other");
  await press("Rename it", "Enter");
  assert.ok((await queues()).includes("other"));
  await press("Delete the queue", "Delete");
  assert.ok(!(await queues()).includes("other"));
  await press("Undo that", "Control+z");
  assert.ok((await queues()).includes("other"));
  await keyboard.press("Control+z");

  await press("Add a queue", "q");
  assert.ok((await queues()).includes("queue"));
  await keyboard.press("Enter");
  await keyboard.press("Control+z");
}

/** The median cost of each edit. The first round is left out: its move writes every position. */
async function costs(page, devtools, text, queue) {
  await settle(page, devtools, text);
  await page.evaluate(holdLateTimers);
  const runs = new Map();
  async function timed(name, deed) {
    await frame(page);
    const before = await busyMillis(devtools);
    await deed();
    await frame(page);
    runs.set(name, [...(runs.get(name) ?? []), (await busyMillis(devtools)) - before]);
  }
  for (let run = 0; run <= RUNS; run++) await editOnce(page, queue, run, timed);
  return new Map([...runs].map(([name, millis]) => [name, median(millis.slice(1))]));
}

export async function edits(browser) {
  const rows = new Map();
  let worst = 0;
  for (const { text, queue } of Object.values(VHOSTS)) {
    const at = (bindings) => onSite(browser, (page, devtools) => costs(page, devtools, text(bindings), queue));
    const [small, large] = [await at(1000), await at(10_000)];
    for (const [name, millis] of small) {
      const growth = large.get(name) / millis;
      const cell = `${millis.toFixed(0)} → ${large.get(name).toFixed(0)} (${growth.toFixed(1)}×)`;
      rows.set(name, [...(rows.get(name) ?? [name]), cell]);
      worst = Math.max(worst, growth);
    }
  }
  table(["Main thread, ms at 1,000 → 10,000 bindings", ...Object.keys(VHOSTS).map((name) => `\`${name}\``)], [...rows.values()]);
  assert.ok(worst <= MOST_GROWTH, `An edit costs ${worst.toFixed(1)} times as much at ten times the bindings.`);
}
