import { addQueue, card, downloadOf, expectStatus, fileMenu, fillStorage, storedDocument as stored } from "./support/documents.js";
import { button, counts, expect, lab, load, node, open, test } from "./support/page.js";

/** @typedef {import("@playwright/test").Page} Page */

const KEY = "hoplab.document";

/** @param {Page} page */
async function openSaved(page) {
  await open(page, "queue kept");
  await expect.poll(() => stored(page)).toContain('"kept"');
}

/** @param {Page} page @param {string} label */
const downloaded = (page, label) => downloadOf(page, () => button(page, label).click());

test("an edit is saved as definitions, and survives a reload made at once", async ({ page }) => {
  await open(page, "queue kept");
  await addQueue(page, "added");
  const place = await node(page, "added").getAttribute("transform");
  await page.reload();
  await expect(node(page, "added")).toHaveAttribute("transform", String(place));
  expect(JSON.parse(String(await stored(page)))).toMatchObject({
    hoplab: { format: 1 },
    queues: expect.arrayContaining([expect.objectContaining({ name: "kept" })]),
  });
});

test("a conflict between tabs keeps both versions", async ({ page, context }) => {
  await openSaved(page);
  const other = await context.newPage();
  await open(other);
  await addQueue(other, "theirs");
  await expect(page.getByRole("alert")).toContainText("Another tab changed");
  await expectStatus(other, "saved");
  await expect.poll(() => stored(page)).toContain('"theirs"');
  await addQueue(page, "mine");
  await expect(page.getByRole("alert")).toContainText("is saved as a copy");
  await expectStatus(page, "saved");
  await expect(button(page, "Keep both")).toBeVisible();

  await button(page, "Load the other tab's").click();
  expect(await counts(page)).toEqual({ kept: 0, theirs: 0 });
  await expect(button(page, "Undo")).toBeDisabled();
  await expectStatus(page, "saved");
  await page.reload();
  await fileMenu(page, "My diagrams…");
  await card(page, "(copy)").getByRole("button", { name: "Open" }).click();
  expect(await counts(page)).toEqual({ kept: 0, mine: 0 });
  await expect(other.getByRole("alert")).toHaveCount(0);
});

test("a diagram that another tab deletes is not saved again", async ({ page, context }) => {
  await open(page, "title Doomed\nqueue q");
  await expectStatus(page, "saved");
  const other = await context.newPage();
  await open(other, "title Other\nqueue r");
  await fileMenu(other, "My diagrams…");
  await card(other, "Doomed").getByRole("button", { name: "Delete" }).click();
  await expect(page.getByRole("alert")).toContainText("Another tab deleted");
  await page.reload();
  await expect(node(page, "r")).toBeVisible();
});

test("a document that is too large for localStorage is saved, and reaches other tabs", async ({ page, context }) => {
  test.slow();
  await openSaved(page);
  const other = await context.newPage();
  await open(other);
  await load(page, JSON.stringify({ queues: [{ name: "huge", note: "x".repeat(6 << 20) }], hoplab: { title: "Huge" } }));
  await expectStatus(page, "saved");
  await page.reload();
  await expect(node(page, "huge")).toBeVisible({ timeout: 20_000 });
  await fileMenu(other, "My diagrams…");
  await card(other, "Huge").getByRole("button", { name: "Open" }).click();
  await expect(node(other, "huge")).toBeVisible();

  await page.route("**/*.wasm", (route) => route.fulfill({ body: "not wasm" }));
  await page.reload();
  expect(JSON.parse(await downloaded(page, "Download your last saved diagram")).queues[0].note).toHaveLength(6 << 20);
});

test("work is saved again when another tab clears the storage", async ({ page, context }) => {
  await openSaved(page);
  const other = await context.newPage();
  await open(other);
  await other.evaluate(() => localStorage.clear());
  await expect.poll(() => stored(other)).toContain('"kept"');
});

test("full storage keeps the last version, and saves what fits again", async ({ page }) => {
  await openSaved(page);
  const before = await stored(page);
  await fillStorage(page);
  await addQueue(page, "extra");
  await expect(page.getByRole("alert")).toContainText("storage is full");
  expect(await stored(page)).toBe(before);
  expect(await downloaded(page, "Save as a file")).toContain('"extra"');
  await button(page, "Undo").click();
  await expectStatus(page, "saved");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

for (const blocked of ["localStorage", "setItem"]) {
  test(`a blocked ${blocked} is reported, and the page works`, async ({ page }) => {
    await page.addInitScript((blocked) => {
      const refuse = () => {
        throw new DOMException("denied", "SecurityError");
      };
      if (blocked === "setItem") Storage.prototype.setItem = refuse;
      else Object.defineProperty(window, blocked, { get: refuse });
    }, blocked);
    await open(page, "queue mine");
    await expect(page.getByRole("alert")).toContainText("blocks storage");
    await expectStatus(page, "not saved");
    expect(await downloaded(page, "Save as a file")).toContain('"mine"');
  });
}

test("an unreadable document is kept, and new work is saved beside it", async ({ page }) => {
  const broken = '{"queues": [';
  await open(page);
  await page.evaluate(([key, text]) => localStorage.setItem(key, text), [KEY, broken]);
  await open(page);
  await addQueue(page, "mine");
  await expect(page.getByRole("alert")).toContainText("cannot be read");
  await page.evaluate(() => dispatchEvent(new Event("pagehide")));
  expect(await downloaded(page, "Download it")).toBe(broken);
  await button(page, "Dismiss").click();
  await expectStatus(page, "saved");
  await page.reload();
  await expect(node(page, "mine")).toBeVisible();
  expect(await page.evaluate((key) => localStorage.getItem(key), KEY)).toBe(broken);
});

for (const [fault, response] of Object.entries({
  missing: { status: 404 },
  corrupt: { body: "not wasm" },
})) {
  test(`${fault} wasm gives a message and the saved document`, async ({ page, pageErrors }) => {
    await openSaved(page);
    await page.route("**/*.wasm", (route) => route.fulfill(response));
    await page.reload();
    await expect(page.getByRole("alert")).toContainText("Hoplab could not start");
    expect(await downloaded(page, "Download your last saved diagram")).toBe(await stored(page));
    await page.unrouteAll();
    await button(page, "Reload").click();
    await expect(node(page, "kept")).toBeVisible();
    expect(pageErrors.splice(0).filter((error) => !error.includes("404"))).toEqual([]);
  });
}

test("a panic gives a message and the saved document", async ({ page, pageErrors }) => {
  await openSaved(page);
  const before = await stored(page);
  await button(page, "Pause").click();
  const outcome = await lab(page).evaluate(async (/** @type {any} */ lab) => {
    const inFlight = lab.publish({ routing_key: "kept" }).catch(String);
    await new Promise(requestAnimationFrame);
    // Yew panics when it cannot make an element.
    document.createElementNS = () => {
      throw new Error("no SVG");
    };
    lab.shadowRoot.querySelector(".palette button").click();
    return inFlight;
  });
  expect(outcome).toContain("Hoplab stopped");
  await page.evaluate(() => dispatchEvent(new Event("pagehide")));
  await expect(page.getByRole("alert")).toContainText(/Hoplab stopped.*no SVG/s);
  expect(await downloaded(page, "Download your last saved diagram")).toBe(before);
  expect(pageErrors.splice(0).join()).toContain("unreachable");
});
