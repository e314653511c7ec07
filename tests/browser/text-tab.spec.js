import { PAIR, field, keys } from "./support/diagram.js";
import { button, centre, counts, drag, expect, node, open, publish, test } from "./support/page.js";

/** @typedef {import("@playwright/test").Page} Page */

/** @param {Page} page */
const text = (page) => page.getByLabel("The diagram as text");
/** @param {Page} page */
const panel = (page) => page.getByRole("tabpanel");

/** @param {Page} page @param {string} typed */
async function append(page, typed) {
  await text(page).press("Control+End");
  await page.keyboard.type(typed);
}

/** @param {Page} page @param {string} old @param {string} fresh */
const replace = async (page, old, fresh) => text(page).fill((await text(page).inputValue()).replaceAll(old, fresh));

test.beforeEach(async ({ page }) => {
  await open(page, PAIR);
  await page.getByRole("tab", { name: "Text" }).click();
});

test("typing draws, keeps the caret, and is one step to undo", async ({ page }) => {
  await append(page, "bind logs -> errors err");
  await expect(keys(page)).toHaveText(["#", "err"]);
  await page.keyboard.type("or.*");
  await expect(keys(page)).toHaveText(["#", "error.*"]);
  await button(page, "Undo").click();
  await expect(keys(page)).toHaveText(["#"]);
  await expect(text(page)).not.toHaveValue(/error\./);
});

test("drawing rewrites the text, and keeps its comments", async ({ page }) => {
  await replace(page, "queue all", "QUEUE all // everything");
  await button(page, "+ Queue").click();
  await field(page).fill("fresh");
  await field(page).press("Enter");
  await page.getByRole("tab", { name: "Text" }).click();
  await expect(text(page)).toHaveValue(/queue all {2}\/\/ everything\nqueue errors\nqueue fresh\n/);
});

test("a half-typed line destroys nothing, and says what is missing", async ({ page }) => {
  await publish(page, { exchange: "logs" });
  await append(page, "bind logs ->");
  await expect(panel(page)).toContainText("line 6, column 13: the destination is missing");
  expect(await counts(page)).toEqual({ all: 1, errors: 0 });
  await page.getByRole("tab", { name: "Log" }).click();
  await page.getByRole("tab", { name: "Text" }).click();
  await expect(text(page)).toHaveValue(/bind logs ->$/);
  await button(page, "Go back to the diagram's text").click();
  await expect(text(page)).toHaveValue(/#\n$/);
});

test("a change that would lose messages waits until the field is left", async ({ page }) => {
  await publish(page, { exchange: "logs" });
  await text(page).fill("exchange logs topic\nqueue errors");
  await expect(panel(page)).toContainText("could lose queued messages");
  expect(await counts(page)).toEqual({ all: 1, errors: 0 });
  await text(page).blur();
  await expect.poll(() => counts(page)).toEqual({ errors: 0 });
});

test("a node keeps its place when it is renamed", async ({ page }) => {
  await drag(page, node(page, "errors"), { x: 600, y: 520 });
  await page.getByRole("tab", { name: "Text" }).click();
  await replace(page, "errors", "faults");
  await expect(node(page, "faults")).toBeVisible();
  expect(await centre(node(page, "faults"))).toEqual({ x: expect.closeTo(600, -1), y: expect.closeTo(520, -1) });
});
