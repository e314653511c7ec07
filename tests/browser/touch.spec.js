import { PAIR, box, expectAllInSight, field, keys } from "./support/diagram.js";
import { PHONE, button, centre, counts, expect, node, open, swipe, test } from "./support/page.js";

/** @typedef {import("@playwright/test").Page} Page */

test.use(PHONE);

/** @param {Page} page @param {string} name */
async function tap(page, name) {
  const { x, y } = await centre(node(page, name));
  await page.touchscreen.tap(x, y);
}

test("a finger adds, binds and publishes", async ({ page }) => {
  await open(page);
  await button(page, "File").tap();
  await button(page, "New").tap();
  await button(page, "+ Exchange").tap();
  await page.keyboard.type("logs\n");
  await swipe(page, [await centre(node(page, "logs").locator(".handle")), { x: 230, y: 500 }]);
  await page.keyboard.type("a.*\n");
  await expect(keys(page)).toHaveText(["a.*"]);
  await expectAllInSight(page);
  await page.locator("#routing-key").tap();
  await page.keyboard.type("a.b");
  await button(page, "Publish").tap();
  await expect.poll(() => counts(page)).toEqual({ queue: 1 });
});

test("what is added from the palette leaves the rest in sight", async ({ page }) => {
  await open(page, "");
  for (const kind of ["Exchange", "Queue", "Consumer", "Producer", "Queue"]) {
    await button(page, `+ ${kind}`).tap();
    await page.keyboard.press("Enter");
    await expectAllInSight(page);
  }
  expect((await box(node(page, "queue").locator(".name"))).height).toBeGreaterThan(9);
});

test("a finger drags from the palette, moves a node and pans", async ({ page }) => {
  await open(page, PAIR);
  await swipe(page, [await centre(button(page, "+ Queue")), { x: 200, y: 540 }]);
  await page.keyboard.type("fresh\n");
  await swipe(page, [await centre(node(page, "fresh")), { x: 200, y: 180 }]);
  expect((await centre(node(page, "fresh"))).y).toBeCloseTo(180, -1);
  await swipe(page, [{ x: 60, y: 540 }, { x: 60, y: 580 }]);
  expect((await centre(node(page, "fresh"))).y).toBeCloseTo(220, -1);
});

test("a pinch zooms the diagram and not the page", async ({ page }) => {
  await open(page, PAIR);
  const fitted = await box(node(page, "all"));
  await swipe(page, [{ x: 115, y: 500 }, { x: 155, y: 500 }], [{ x: 275, y: 500 }, { x: 235, y: 500 }]);
  expect((await box(node(page, "all"))).width).toBeCloseTo(fitted.width / 2, 0);
  expect(await page.evaluate(() => visualViewport?.scale)).toBe(1);
  await button(page, "Fit").tap();
  expect(await box(node(page, "all"))).toEqual(fitted);
});

test("a double tap renames", async ({ page }) => {
  await open(page, PAIR);
  const cdp = await page.context().newCDPSession(page);
  const touchPoints = [await centre(node(page, "all"))];
  // The taps carry their own times, so a busy machine cannot pull them apart.
  const now = Date.now() / 1000;
  for (const timestamp of [now, now + 0.15]) {
    await cdp.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints, timestamp });
    await cdp.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [], timestamp: timestamp + 0.05 });
  }
  await expect(field(page)).toBeFocused();
  await page.keyboard.type("every\n");
  await expect(node(page, "every")).toBeVisible();
});

test("a finger selects several, duplicates, deletes and undoes", async ({ page }) => {
  await open(page, PAIR);
  await button(page, "Select several").tap();
  await tap(page, "all");
  await tap(page, "errors");
  await page.getByRole("tab", { name: "Inspect" }).tap();
  await button(page, "Duplicate").tap();
  await expect.poll(async () => Object.keys(await counts(page))).toHaveLength(4);
  await button(page, "Delete").tap();
  await expect.poll(() => counts(page)).toEqual({ all: 0, errors: 0 });
  await button(page, "Undo").tap();
  await expect.poll(async () => Object.keys(await counts(page))).toHaveLength(4);
});

test("the notice leaves the diagram in sight, also with the panel open", async ({ page }) => {
  await open(page);
  await expectAllInSight(page);
  await page.getByRole("tab", { name: "Inspect" }).tap();
  await expect(page.locator(".notice")).toBeVisible();
  await expect(() => expectAllInSight(page)).toPass();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});
