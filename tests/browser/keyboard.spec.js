import { PAIR, box, field, keys } from "./support/diagram.js";
import { counts, expect, node, open, startNew, test } from "./support/page.js";

/** @param {import("@playwright/test").Page} page @param {string[]} chords */
async function press(page, ...chords) {
  for (const chord of chords) await page.keyboard.press(chord);
}

test("keys alone draw, bind and publish, however slowly the page draws", async ({ page }) => {
  await open(page);
  await startNew(page);
  const cdp = await page.context().newCDPSession(page);
  await cdp.send("Emulation.setCPUThrottlingRate", { rate: 4 });
  // Each line starts with a shortcut, and goes on in the field that it focuses.
  await page.keyboard.type("eevents\n" + "b\nquake.#\nquakes\n" + "kquake.big\n");
  await expect(node(page, "events")).toBeVisible();
  await expect(keys(page)).toHaveText(["✓ quake.#"]);
  await expect.poll(() => counts(page)).toEqual({ quakes: 1 });
});

test("arrows choose the target of a binding, and Escape cancels it", async ({ page }) => {
  await open(page, "exchange logs topic\nqueue all\nbind logs -> all a");
  await press(page, "g", "ArrowRight", "b", "Escape");
  await expect(page.locator(".edge")).toHaveCount(1);
  await press(page, "b");
  const [spare, target] = [await box(page.locator(".new-node")), await box(node(page, "all"))];
  await press(page, spare.y > target.y ? "ArrowUp" : "ArrowDown");
  await expect(page.getByRole("status")).toContainText("Connect logs to all.");
  await page.keyboard.type("\nb.*\n");
  await expect(keys(page)).toHaveText(["a", "b.*"]);
});

test("keys select, move, rename, duplicate, delete and undo", async ({ page }) => {
  await open(page, PAIR);
  await press(page, "g", "ArrowRight");
  const before = await box(node(page, "logs"));
  await press(page, "Shift+ArrowUp");
  expect((await box(node(page, "logs"))).y).toBeLessThan(before.y);
  await press(page, "F2", "x", "Escape");
  await expect(field(page)).toHaveCount(0);
  await expect(node(page, "logs")).toBeVisible();
  await press(page, "Enter", "x", "Enter", "Alt+ArrowRight");
  await expect(node(page, "x")).toBeVisible();
  await expect(page.locator(".node.selected")).toHaveCount(2);
  await press(page, "Control+d");
  await expect(page.locator(".node")).toHaveCount(5);
  await press(page, "Control+a", "Delete");
  await expect(page.locator(".node")).toHaveCount(0);
  await press(page, "Control+z");
  await expect(page.locator(".node")).toHaveCount(5);
  await press(page, "Control+Shift+z");
  await expect(page.locator(".node")).toHaveCount(0);
});

test("keys pan, zoom and fit", async ({ page }) => {
  await open(page, PAIR);
  const fitted = await box(node(page, "all"));
  await press(page, "g", "Shift+ArrowRight");
  expect((await box(node(page, "all"))).x).toBeLessThan(fitted.x);
  await press(page, "-");
  expect((await box(node(page, "all"))).width).toBeLessThan(fitted.width);
  await press(page, "f");
  expect(await box(node(page, "all"))).toEqual(fitted);
});

test("? lists the keys, and Escape gives the focus back", async ({ page }) => {
  await open(page, PAIR);
  await press(page, "g", "?");
  await expect(page.getByRole("dialog")).toContainText("Bind or connect from the selection");
  await press(page, "Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(page.locator(".canvas")).toBeFocused();
});
