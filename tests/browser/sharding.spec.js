import { add, connect, openBlank, panel, select, set, setting } from "./support/building.js";
import { field, keys } from "./support/diagram.js";
import { button, counts, expect, load, publish, test } from "./support/page.js";

test("shards are drawn with weights, and Why, the dots and Many keys agree on them", async ({ page }) => {
  await openBlank(page);
  await add(page, "Exchange", "orders", { x: 250, y: 300 });
  await select(page, "orders");
  await setting(page, "Type").selectOption("x-consistent-hash");
  for (const [name, weight, y] of /** @type {const} */ ([["a", "1", 200], ["b", "3", 400]])) {
    await add(page, "Queue", name, { x: 650, y });
    await connect(page, "orders", name);
    await expect(field(page)).toHaveValue("1");
    await field(page).fill(weight);
    await page.keyboard.press("Enter");
  }
  await expect(keys(page)).toHaveText(["weight 1", "weight 3"]);

  await page.locator("#routing-key").fill("cy");
  await page.getByRole("tab", { name: "Why" }).click();
  await expect(panel(page).locator(".cells span")).toHaveText([/a.*25%/s, /b.*75%/s]);
  await expect(panel(page)).toContainText("Key “cy” reaches a");
  await button(page, "Publish").click();
  await expect.poll(() => counts(page)).toEqual({ a: 1, b: 0 });

  await page.locator("#routing-key").fill("bob");
  await button(page, "Many keys…").click();
  await page.getByRole("dialog").getByRole("textbox").fill("ann\nbob\ncy\ndan");
  await expect(page.getByRole("dialog")).toContainText("Spread: a 1 (25%), b 3 (75%).");
  await page.keyboard.press("Escape");

  await select(page, "orders");
  await page.getByRole("tab", { name: "Inspect" }).click();
  await set(page, "Hashed header", "user");
  await page.getByRole("tab", { name: "Why" }).click();
  await expect(panel(page)).toContainText("The header user is missing");
});

test("an embed hashes a property", async ({ page }) => {
  await page.goto("./embed.html");
  await load(page, `exchange orders x-consistent-hash hash-property=correlation_id
queue a
queue b
bind orders -> a 1
bind orders -> b 1`);
  for (const [id, queue] of [["ann", "a"], ["bob", "b"]]) {
    const message = { exchange: "orders", properties: { "correlation-id": id } };
    expect(await publish(page, message)).toEqual({ queues: [queue] });
  }
});
