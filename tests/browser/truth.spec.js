// The picture never says something false, and no simulation can kill the page.
import { chips, panel, ready, select, setSpeed, setting } from "./support/building.js";
import { PHONE, button, expect, lab, load, open, publish, showLog, test } from "./support/page.js";
import { RUNAWAYS } from "./support/runaways.js";
import { readFile } from "node:fs/promises";

/** @typedef {import("@playwright/test").Page} Page */

/** @param {Page} page */
const notice = (page) => page.locator(".notice");

/** @param {Page} page @param {string} text */
async function openWithThreeMessages(page, text) {
  await open(page, text);
  await setSpeed(page, "30");
  for (let sent = 0; sent < 3; sent++) await publish(page, { routing_key: "jobs" });
  await expect(ready(page, "jobs")).toHaveText("3");
}

test("a retry loop says which messages it cost, and what it does", async ({ page }) => {
  await openWithThreeMessages(page, "queue jobs");
  await select(page, "jobs");
  await button(page, "Add a retry loop").click();
  await button(page, "Build it").click();
  await expect(notice(page)).toContainText(/jobs lost 3 messages.*What a consumer rejects/s);
  await button(page, "Dismiss").click();
  await expect(notice(page)).toHaveCount(0);
});

test("a mend says which messages it cost", async ({ page }) => {
  await openWithThreeMessages(page, "queue jobs x-dead-letter-exchange=dead-leters\nexchange dead-letters fanout\nqueue dead\nbind dead-letters -> dead");
  await page.getByRole("tab", { name: "Problems" }).click();
  await button(page, "Use dead-letters").click();
  await expect(notice(page)).toContainText("jobs lost 3 messages");
});

test("deleting a queue says that Undo will not refill it", async ({ page }) => {
  await openWithThreeMessages(page, "queue jobs");
  await select(page, "jobs");
  await page.keyboard.press("Delete");
  await button(page, "Undo").click();
  await expect(ready(page, "jobs")).toHaveText("0");
  await expect(notice(page)).toContainText("Deleting jobs lost 3 messages. Undo brings back a queue, but not its messages.");
  await page.locator(".canvas").press("Escape");
  await expect(notice(page)).toHaveCount(0);
});

test("the clock runs on until a message behind the head is overdue", async ({ page }) => {
  await open(page, "queue jobs");
  await publish(page, { routing_key: "jobs" });
  await publish(page, { routing_key: "jobs", expiration: "3000" });
  await select(page, "jobs");
  await expect(panel(page)).toContainText("overdue, but it waits", { timeout: 20_000 });
});

test("in a pause, the message that comes back is the one shown as unacked", async ({ page }) => {
  await open(page, "queue jobs\nproducer shop -> jobs every=400\nconsumer worker jobs work=700 prefetch=1");
  await expect(chips(page, "worker").nth(2)).toBeAttached({ timeout: 20_000 });
  await button(page, "Pause").click();
  await select(page, "worker");
  const held = Math.max(...(await chips(page, "worker").allTextContents()).map(Number));
  await setting(page, "Connected").uncheck();
  await showLog(page);
  const returned = page.locator(".log li", { hasText: "Back to jobs" });
  await expect(returned.locator(".badge")).toHaveText(`${held}`);
});

test("Why gives a retry loop's true order and its latest counts", async ({ page }) => {
  await open(page, `queue jobs x-dead-letter-exchange="" x-dead-letter-routing-key=wait
queue wait x-message-ttl=1000 x-dead-letter-exchange="" x-dead-letter-routing-key=jobs
consumer worker jobs behaviour=reject work=100`);
  await setSpeed(page, "100");
  await publish(page, { routing_key: "jobs" });
  await showLog(page);
  await button(page, "Follow message 1").dispatchEvent("click");
  await expect(panel(page)).toContainText("events in the middle", { timeout: 30_000 });
  await button(page, "Pause").click();
  await button(page, "Why").click();
  await expect(panel(page)).toContainText(/first happened: rejected in jobs \d\d+ times, expired in wait \d\d+ times/);
  await expect(panel(page)).toContainText(/Left out: \d+ events/);
});

test("the log's times are in order under a running producer", async ({ page }) => {
  await open(page, "queue jobs\nproducer shop -> jobs every=300\nconsumer worker jobs work=200");
  await showLog(page);
  await expect(page.locator(".log li").nth(25)).toBeAttached({ timeout: 20_000 });
  const times = await page.locator(".log time").allTextContents();
  expect(times).toEqual([...times].sort().reverse());
});

test("a requeue does not finish the lesson's step that asks for a reject", async ({ page }) => {
  await open(page, await readFile(new URL("../../www/lessons/dead-letters.hoplab", import.meta.url), "utf8"));
  await expect(chips(page, "worker")).toHaveCount(1, { timeout: 20_000 });
  await select(page, "worker");
  await page.getByRole("tab", { name: "Inspect" }).click();
  await button(page, "Requeue").click();
  await showLog(page);
  await expect(panel(page)).toContainText("Delivered again");
  await expect(page.locator(".lesson")).not.toContainText("Done. The job is gone");
  await page.locator(".lesson").getByRole("button", { name: "Reject" }).click();
  await expect(page.locator(".lesson")).toContainText("Done. The job is gone");
});

test("each event has the body of its own message", async ({ page }) => {
  await open(page, "exchange e fanout\nqueue a\nqueue b\nbind e -> a\nbind e -> b");
  const heard = await lab(page).evaluate(async (/** @type {any} */ lab) => {
    /** @type {string[]} */
    const heard = [];
    lab.addEventListener("hoplab-deliver", (/** @type {CustomEvent} */ { detail }) => heard.push(`${detail.id}${detail.queue}:${detail.body}`));
    await Promise.all(["one", "", "three"].map((body) => lab.publish({ exchange: "e", body })));
    return heard;
  });
  expect(heard.sort()).toEqual(["1a:one", "1b:one", "2a:", "2b:", "3a:three", "3b:three"]);
});

for (const { name, text, start, reason } of RUNAWAYS) {
  test(`a runaway pauses with its reason, within 400 MB: ${name}`, async ({ page }) => {
    test.slow();
    await page.addInitScript(() => {
      const wasm = /** @type {any} */ (WebAssembly);
      const { instantiate } = wasm;
      wasm.instantiate = async (/** @type {unknown[]} */ ...given) => (wasm.latest = await instantiate(...given));
    });
    await open(page);
    await load(page, text);
    await start(page);
    await expect(notice(page)).toContainText(reason, { timeout: 240_000 });
    await expect(button(page, "Play")).toBeVisible();
    const bytes = await page.evaluate(() => /** @type {any} */ (WebAssembly).latest.exports.memory.buffer.byteLength);
    expect(bytes).toBeLessThan(400e6);
  });
}

test.describe("on a phone", () => {
  test.use(PHONE);

  test("the notice of a loss is in sight", async ({ page }) => {
    await open(page, "queue jobs");
    await publish(page, { routing_key: "jobs" });
    await select(page, "jobs");
    await page.keyboard.press("Delete");
    await expect(notice(page)).toContainText("Deleting jobs lost 1 message.");
    await expect(notice(page)).toBeInViewport({ ratio: 1 });
  });
});
