import { PAIR, field, keys } from "./support/diagram.js";
import { addQueue, expectStatus, fileMenu, pick, savedFile, shareLink, visit } from "./support/documents.js";
import { button, centre, click, counts, drag, expect, load, node, open, publish, test } from "./support/page.js";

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

/** @param {Page} page */
const showText = (page) => page.getByRole("tab", { name: "Text" }).click();
const STEPS = 'step "Who gets it?"\npredict logs x\nmoral "Only `all`."\n';

test("a comment alone is saved, and survives a reload, a file and a link", async ({ page }) => {
  const commented = /queue all {2}\/\/ paid orders only\n/;
  await replace(page, "queue all", "queue all // paid orders only");
  await text(page).blur();
  await expectStatus(page, "saved");
  await page.reload();
  await expect(text(page)).toHaveValue(commented);
  await pick(page, "copy.json", await savedFile(page));
  await expect(page.locator(".title")).toContainText("copy");
  await showText(page);
  await expect(text(page)).toHaveValue(commented);
  await visit(page, await shareLink(page));
  await expectStatus(page, "saved once you edit");
  await showText(page);
  await expect(text(page)).toHaveValue(commented);
});

test("a comment stays above a queue that is renamed on the canvas", async ({ page }) => {
  await replace(page, "queue all", "// everything\nqueue all");
  await text(page).blur();
  await click(page, node(page, "all"), { clickCount: 2 });
  await field(page).fill("archive");
  await field(page).press("Enter");
  await showText(page);
  await expect(text(page)).toHaveValue(/\/\/ everything\nqueue archive\nqueue errors/);
});

test("steps survive drawing and a reload, and the tab plays them", async ({ page }) => {
  await append(page, STEPS);
  await addQueue(page, "fresh");
  await expectStatus(page, "saved");
  await page.reload();
  await showText(page);
  await expect(text(page)).toHaveValue(/queue fresh[^]*step "Who gets it\?"\npredict logs x\nmoral/);
  await button(page, "Play the lesson (1 step)").click();
  await expect(page.locator(".lesson")).toContainText("Who gets it?");
  await button(page, "Leave the lesson").click();
  await expectStatus(page, "saved");
  await showText(page);
  await expect(text(page)).toHaveValue(/step "Who gets it\?"/);
});

test("a link with steps plays, also in an iframe's page, and leads to its text", async ({ page }) => {
  await append(page, STEPS);
  await text(page).blur();
  const link = await shareLink(page);
  await visit(page, link.replace("#", "embed.html#"));
  await expect(page.locator(".lesson")).toContainText("Who gets it?");
  await page.evaluate(() => localStorage.clear());
  await visit(page, link);
  await expect(page.locator(".lesson")).toContainText("Who gets it?");
  await showText(page);
  await button(page, "Edit this lesson").click();
  await expect(page.locator(".lesson")).toHaveCount(0);
  await expect(text(page)).toHaveValue(/step "Who gets it\?"/);
});

test("replacing the example draws at once, and a new title moves no button", async ({ page }) => {
  await fileMenu(page, "Examples…");
  await button(page, "Order events").click();
  await expect.poll(() => counts(page)).toMatchObject({ audit: 1 });
  await showText(page);
  const before = await button(page, "File").boundingBox();
  await text(page).fill('title "A much longer title than the one before"\nqueue mine');
  await expect(node(page, "mine")).toBeVisible();
  await expect(text(page)).toBeFocused();
  expect(await button(page, "File").boundingBox()).toEqual(before);
});

test("a line at the end goes to the vhost on show, or the tab says where", async ({ page }) => {
  await load(page, "queue here\nvhost other\nqueue there");
  await showText(page);
  await append(page, "queue added");
  await expect(node(page, "added")).toBeVisible();
  await text(page).fill("queue here\nvhost other\nqueue unseen");
  await expect(panel(page)).toContainText("Lines at the end go to the vhost “other”");
  await button(page, "Show “other”").click();
  await expect(node(page, "unseen")).toBeVisible();
});
