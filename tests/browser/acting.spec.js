// Consumers that publish: the usual designs, built as a user builds them.
import { add, connect, openBlank, panel, ready, select, set, setSpeed, setting, sprout, tally } from "./support/building.js";
import { button, counts, expect, load, node, publish, showLog, test } from "./support/page.js";

const SLOW = { timeout: 30_000 };

test("retry three times and then park", async ({ page }) => {
  await openBlank(page);
  await add(page, "Queue", "jobs", { x: 400, y: 200 });
  await sprout(page, "jobs", "worker", { x: 680, y: 200 });
  await select(page, "worker");
  await setting(page, "Behaviour").selectOption("reject");
  await select(page, "jobs");
  await button(page, "Add a retry loop").click();
  await setting(page, "Delay (ms)").fill("2000");
  await setting(page, "Attempts").fill("4");
  await expect(panel(page)).toContainText("waits 2 s in jobs.wait, then comes back. After 4 attempts it is parked in jobs.parked by worker.");
  await setting(page, "Attempts").fill("3");
  await button(page, "Build it").click();
  await expect(page.locator(".canvas")).toContainText("after 3 attempts");

  await setSpeed(page, "30");
  await publish(page, { routing_key: "jobs" });
  await expect(ready(page, "jobs.parked")).toHaveText("1", SLOW);
  await expect(tally(page, "worker")).toContainText("3 received");
  expect(await counts(page)).toEqual({ jobs: 0, "jobs.wait": 0, "jobs.parked": 1 });

  await select(page, "jobs.parked");
  await button(page, "Follow").click();
  await expect(panel(page)).toContainText(/Rejected by worker.*Rejected by worker.*Parked by worker after 3 attempts.*Reached jobs.parked/s);
});

test("request and reply", async ({ page }) => {
  await openBlank(page);
  await add(page, "Producer", "client", { x: 120, y: 200 });
  await add(page, "Queue", "requests", { x: 520, y: 200 });
  await add(page, "Queue", "answers", { x: 520, y: 420 });
  await connect(page, "client", "requests");
  await sprout(page, "requests", "server", { x: 750, y: 200 });
  await select(page, "server");
  await setting(page, "Replies").check();
  await setSpeed(page, "30");

  await select(page, "client");
  await button(page, "Send 10").waitFor();
  await page.keyboard.press("s");
  await showLog(page);
  await expect(panel(page)).toContainText("server cannot reply: the message has no reply-to.", SLOW);

  await page.getByRole("tab", { name: "Inspect" }).click();
  await set(page, "Reply to", "answers");
  await set(page, "Correlation id", "abc");
  await select(page, "client");
  await page.keyboard.press("s");
  await expect(ready(page, "answers")).toHaveText("1", SLOW);
  await select(page, "answers");
  await expect(panel(page)).toContainText(/correlation-id.*abc/s);
  await button(page, "Follow").click();
  await expect(panel(page)).toContainText(/Published by client.*Answered by server.*Reached answers/s);
});

test("a drag from a consumer makes it publish onward, and Why follows that", async ({ page }) => {
  await openBlank(page);
  await add(page, "Queue", "raw", { x: 150, y: 200 });
  await sprout(page, "raw", "parser", { x: 380, y: 200 });
  await sprout(page, "parser", "parsed", { x: 660, y: 200 });
  await add(page, "Queue", "index", { x: 730, y: 420 });
  await connect(page, "parsed", "index");
  await page.keyboard.press("Enter");
  await select(page, "parser");
  await set(page, "With the key", "doc.ok");
  await page.locator("#to").selectOption("");
  await page.locator("#routing-key").fill("raw");
  await page.getByRole("tab", { name: "Why" }).click();
  await expect(panel(page)).toContainText("parser publishes it on to parsed, and it reaches index with the key doc.ok.");
  await button(page, "Publish").click();
  await expect(ready(page, "index")).toHaveText("1", SLOW);
});

test("an embed plays a pipeline that ends in a reply", async ({ page }) => {
  await page.goto("./embed.html");
  await load(page, `queue first
queue second
queue answers
consumer a first -> second behaviour=auto
consumer b second then=reply work=100ms`);
  await expect(node(page, "answers")).toBeVisible();
  await publish(page, { routing_key: "first", properties: { "reply-to": "answers" } });
  await expect.poll(() => counts(page), SLOW).toEqual({ first: 0, second: 0, answers: 1 });
});
