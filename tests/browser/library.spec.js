import axe from "axe-core";
import { expectNoViolations } from "./support/axe.js";
import {
  addQueue, card, dialog, expectStatus, fileMenu, notice, pick, sample, shareLink, storage,
} from "./support/documents.js";
import { PHONE, button, counts, expect, load, node, open, startNew, test } from "./support/page.js";

/** @typedef {import("@playwright/test").Page} Page */

/** The second is left open. @param {Page} page */
async function openTwo(page) {
  await open(page, "title First\nqueue one");
  await load(page, "title Second\nqueue two");
  await expectStatus(page, "saved");
}

/** @param {Page} page */
const titles = (page) => dialog(page).locator(".verdict code");

test("several diagrams are kept, renamed and opened again", async ({ page }) => {
  await openTwo(page);
  await startNew(page);
  await startNew(page);
  await addQueue(page, "three");
  await fileMenu(page, "My diagrams…");
  await page.keyboard.type("Third\n");
  await expect(titles(page)).toHaveText(["Third", "Second", "First"]);
  await card(page, "First").getByRole("button", { name: "Open" }).click();
  await addQueue(page, "more");
  await page.reload();
  await expect.poll(() => counts(page)).toEqual({ one: 0, more: 0 });
  await fileMenu(page, "My diagrams…");
  await expect(titles(page)).toHaveText(["Third", "Second", "First"]);
});

test("Delete asks twice, and a diagram that Undo brings back is saved again", async ({ page }) => {
  await openTwo(page);
  await fileMenu(page, "My diagrams…");
  await card(page, "First").getByRole("button", { name: "Delete" }).press("Enter");
  await expect(button(page, "Delete it for good")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(titles(page)).toHaveText(["Second"]);
  await expect(dialog(page).locator(":focus")).toHaveCount(1);
  expect(JSON.stringify(await storage(page))).not.toContain("First");
  await page.keyboard.press("Escape");
  await button(page, "Undo").click();
  await expectStatus(page, "saved");
  expect(JSON.stringify(await storage(page))).toMatch(/First.*Second|Second.*First/);
});

test("each tab keeps its own diagram through a reload", async ({ page, context }) => {
  await openTwo(page);
  const other = await context.newPage();
  await open(other, "queue theirs");
  await expectStatus(other, "saved");
  await page.reload();
  await expect(node(page, "two")).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("leaving asks first while a diagram that is no longer on show is unsaved", async ({ page }) => {
  await open(page, JSON.stringify({ queues: [{ name: "huge", note: "x".repeat(6 << 20) }] }));
  await expect(page.getByRole("alert")).toContainText("storage is full");
  await load(page, "queue small");
  await expectStatus(page, "saved");
  const mayLeave = () => page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true })));
  expect(await mayLeave()).toBe(false);
  await button(page, "Undo").click();
  await expect(page.getByRole("alert")).toContainText("storage is full");
});

for (const [screen, options] of Object.entries({ "light desktop": {}, "dark phone": { ...PHONE, colorScheme: /** @type {const} */ ("dark") } })) {
  test.describe(screen, () => {
    test.use(options);

    test("axe finds nothing in the summary and the dialogs", async ({ page }) => {
      test.slow();
      await openTwo(page);
      await page.evaluate(axe.source);
      await pick(page, "depot.json", await sample("definitions/whole-broker.json"));
      await expect(notice(page)).toContainText("Opened");
      await expectNoViolations(page, "the summary");
      await load(page, await sample("1/saved.json"));
      await shareLink(page);
      await expectNoViolations(page, "Share");
      for (const item of ["My diagrams…", "Paste a document…", "Find…"]) {
        await page.keyboard.press("Escape");
        await fileMenu(page, item);
        await expectNoViolations(page, item);
      }
      await page.keyboard.press("Enter");
      await page.keyboard.press("o");
      await expect(button(page, "Show all")).toBeVisible();
      await expectNoViolations(page, "Focus");
    });
  });
}
