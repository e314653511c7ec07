import { add, connect, openBlank, panel, select, setting, tally } from "./support/building.js";
import { button, counts, expect, load, publish, test } from "./support/page.js";

test("a message waits at a delayed exchange, and then goes to one of two queues", async ({ page }) => {
  await openBlank(page);
  await add(page, "Exchange", "later", { x: 250, y: 300 });
  await select(page, "later");
  await setting(page, "Type").selectOption("x-delayed-message");
  await setting(page, "Routes as").selectOption("x-random");
  await expect(panel(page)).toContainText("ends with RabbitMQ 4.2");
  for (const [name, y] of /** @type {const} */ ([["a", 200], ["b", 400]])) {
    await add(page, "Queue", name, { x: 650, y });
    await connect(page, "later", name);
  }

  await page.locator("#routing-key").fill("job");
  await page.getByRole("tab", { name: "Why" }).click();
  await expect(panel(page)).toContainText("Key “job” goes to one of a and b at random");
  await button(page, "Body, headers…").click();
  await page.getByLabel("Delay (ms)").fill("60000");
  await button(page, "Done").click();
  await expect(panel(page)).toContainText("Waits 1 min at later, then goes to one of a and b");

  await button(page, "Publish").click();
  await expect(tally(page, "later")).toHaveText("1 waiting");
  expect(await counts(page)).toEqual({ a: 0, b: 0 });
  await page.getByRole("button", { name: /^Skip/ }).click();
  await expect.poll(async () => Object.values(await counts(page)).sort()).toEqual([0, 1]);
  await expect(tally(page, "later")).toHaveCount(0);
});

test("an embed plays a delay", async ({ page }) => {
  await page.goto("./embed.html");
  await load(page, "exchange later x-delayed-message x-delayed-type=direct\nqueue a\nbind later -> a k");
  const message = { exchange: "later", routing_key: "k", headers: { "x-delay": 300 } };
  expect(await publish(page, message)).toEqual({ queues: [] });
  await expect.poll(() => counts(page)).toEqual({ a: 1 });
});
