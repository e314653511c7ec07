// Shovels and federation links: from a file, and by hand.
import { connect, panel, select, set, setting } from "./support/building.js";
import { dialog, pick, storage } from "./support/documents.js";
import { button, counts, expect, node, open, publish, test } from "./support/page.js";

const FAR = "amqps://SECRET:SECRET@SECRET.invalid/SECRET";
const parameter = (component, name, value) => ({ vhost: "/", component, name, value });
const DEFINITIONS = JSON.stringify({
  exchanges: [{ vhost: "/", name: "orders", type: "fanout" }],
  queues: [{ vhost: "/", name: "outbox" }],
  bindings: [{ vhost: "/", source: "orders", destination: "outbox", destination_type: "queue", routing_key: "" }],
  policies: [{ vhost: "/", name: "fed", pattern: "^orders$", definition: { "federation-upstream-set": "all" } }],
  parameters: [
    parameter("shovel", "export", { "src-uri": "amqp://", "src-queue": "outbox", "dest-uri": FAR, "dest-queue": "inbox" }),
    parameter("federation-upstream", "hq", { uri: FAR }),
  ],
});

test("a file's links are drawn and explained, and their addresses are not kept", async ({ page }) => {
  await open(page);
  await pick(page, "definitions.json", DEFINITIONS);
  await expect(node(page, "export")).toContainText("shovel to inbox elsewhere");
  await expect(node(page, "hq")).toContainText("upstream elsewhere");
  await publish(page, { exchange: "orders" });
  await expect(node(page, "export")).toContainText("1 taken");
  expect(await counts(page)).toEqual({ outbox: 0 });

  await page.getByRole("tab", { name: "Why" }).click();
  await expect(panel(page)).toContainText("The shovel export takes it from outbox");
  await select(page, "outbox");
  await page.keyboard.press("x");
  await expect(dialog(page)).toContainText("an import does not set up hq and export");
  await expect(dialog(page)).not.toContainText("SECRET");
  await page.keyboard.press("Escape");

  await expect.poll(async () => JSON.stringify(await storage(page))).toContain("dest-elsewhere");
  expect(JSON.stringify(await storage(page))).not.toContain("SECRET");
});

test("a shovel is added from a queue, and led to an exchange", async ({ page }) => {
  await open(page, "queue jobs\nexchange out direct\nqueue done\nbind out -> done ok");
  await select(page, "jobs");
  await page.getByRole("tab", { name: "Inspect" }).click();
  await button(page, "Add a shovel").click();
  await publish(page, { exchange: "", routing_key: "jobs" });
  await expect.poll(() => counts(page)).toEqual({ jobs: 0, done: 0, "jobs.moved": 1 });

  await connect(page, "jobs.shovel", "out");
  await expect(setting(page, "Destination key")).toBeVisible();
  await set(page, "Destination key", "ok");
  await publish(page, { exchange: "", routing_key: "jobs" });
  await expect.poll(() => counts(page)).toEqual({ jobs: 0, done: 1, "jobs.moved": 1 });
});
