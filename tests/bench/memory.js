// Memory while messages flow through a steady system.
import { grouped, load, metric, onSite, table, wasmBytes } from "./support.js";

const STEADY = `
exchange orders topic
queue work
queue recent x-max-length=100
bind orders -> work order.#
bind orders -> recent #.paid
producer shop -> orders every=2ms
send shop order.new
send shop order.paid
consumer worker work behaviour=auto`;

export async function memory(browser) {
  const rows = await onSite(browser, async (page, devtools) => {
    await load(page, STEADY);
    await page.getByLabel("Speed").selectOption("100");
    const samples = [];
    for (const messages of [100_000, 1_000_000]) {
      const hasSent = (wanted) => parseInt(window.lab.shadowRoot.querySelector('.node[data-name="shop"] .tally')?.textContent) >= wanted;
      await page.waitForFunction(hasSent, messages, { polling: 200 });
      await devtools.send("HeapProfiler.collectGarbage");
      const megabytes = [await wasmBytes(page), await metric(devtools, "JSHeapUsedSize")].map((it) => (it / 1e6).toFixed(1));
      samples.push([grouped(messages), ...megabytes]);
    }
    return samples;
  });
  table(["Messages", "Wasm memory, MB", "JavaScript heap, MB"], rows);
}
