import axe from "axe-core";
import { expectNoViolations } from "./support/axe.js";
import {
  addQueue, card, dialog, expectStatus, fileMenu, fillStorage, notice, pick, sample, shareLink, storage,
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

test("a double click on Delete deletes one diagram, which can be restored or deleted for good", async ({ page }) => {
  await openTwo(page);
  await load(page, "title Third\nqueue three");
  await fileMenu(page, "My diagrams…");
  await expect(card(page, "First")).toContainText(String(new Date().getFullYear()));
  await card(page, "Second").getByRole("button", { name: "Delete" }).dblclick();
  await expect(dialog(page).getByRole("button", { name: "Restore" })).toHaveCount(1);
  await card(page, "First").getByRole("button", { name: "Delete" }).press("Enter");
  await expect(card(page, "First").getByRole("button", { name: "Restore" })).toBeFocused();

  await page.reload();
  await fileMenu(page, "My diagrams…");
  await expect(titles(page).filter({ visible: true })).toHaveText(["Third"]);
  await dialog(page).getByText("Recently deleted").click();
  await card(page, "First").getByRole("button", { name: "Delete for good" }).click();
  expect(JSON.stringify(await storage(page))).not.toContain("First");
  await card(page, "Second").getByRole("button", { name: "Restore" }).click();
  await card(page, "Second").getByRole("button", { name: "Open" }).click();
  await expect(node(page, "two")).toBeVisible();
});

test("Undo stays within its diagram, and the way back has a name", async ({ page }) => {
  await open(page, "title First\nqueue one");
  await addQueue(page, "more");
  await startNew(page);
  await expect(notice(page).getByRole("button", { name: "Back to “First”" })).toBeVisible();
  await addQueue(page, "other");
  for (let count = 0; count < 4; count++) await page.keyboard.press("ControlOrMeta+z");
  expect(await counts(page)).toEqual({});
  await fileMenu(page, "Back to “First”");
  expect(await counts(page)).toEqual({ one: 0, more: 0 });
  await button(page, "Undo").click();
  expect(await counts(page)).toEqual({ one: 0 });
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
  await openTwo(page);
  await fillStorage(page);
  await load(page, "title Homeless\nqueue q");
  await expect(page.getByRole("alert")).toContainText("storage is full");
  await fileMenu(page, "My diagrams…");
  await card(page, "First").getByRole("button", { name: "Open" }).click();
  await expectStatus(page, "saved");
  const mayLeave = () => page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true })));
  expect(await mayLeave()).toBe(false);
  await fileMenu(page, "My diagrams…");
  await card(page, "Homeless").getByRole("button", { name: "Open" }).click();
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
