// What earlier versions stored must still open whole: see tests/formats.
import { card, expectStatus, fileMenu, pick, sample, savedFile, visit } from "./support/documents.js";
import { button, counts, expect, lab, open, test } from "./support/page.js";

/** @typedef {import("@playwright/test").Page} Page */

/** @type {Record<string, (page: Page, text: string) => Promise<unknown>>} */
const OPENERS = {
  "saved.json": (page, text) => open(page).then(() => pick(page, "saved.json", text)),
  "text.hoplab": (page, text) => open(page).then(() => pick(page, "text.hoplab", text)),
  "storage.json": async (page, text) => {
    await page.addInitScript((entries) => Object.assign(localStorage, entries), JSON.parse(text));
    await open(page);
  },
  "link.txt": (page, text) => visit(page, `./${text.trim()}`),
  "link-with-message.txt": async (page, text) => {
    await visit(page, `./${text.trim()}`);
    await expect.poll(() => counts(page)).toMatchObject({ billing: 1, 审计: 1 });
  },
};

for (const [name, openIt] of Object.entries(OPENERS)) {
  test(`${name} of format 1 opens whole`, async ({ page }) => {
    await openIt(page, await sample(`1/${name}`));
    await expect(lab(page)).toContainText("Format 1: 订单 <&>");
    await expectStatus(page, name.startsWith("link") ? "saved once you edit" : "saved");
    const [file, expected] = [await savedFile(page), JSON.parse(await sample("1/saved.json"))];
    delete expected.hoplab.format;
    if (name === "text.hoplab") delete expected.hoplab.positions;
    expect(JSON.parse(file)).toMatchObject(expected);
    expect(file.match(/"kg": [\d.]+/g)).toEqual(['"kg": 1', '"kg": 1.0', '"kg": 1']);
  });
}

test("the storage of format 2 opens whole", async ({ page }) => {
  const { localStorage: entries, indexedDB: texts } = JSON.parse(await sample("2/storage.json"));
  await open(page);
  await page.evaluate(async ([entries, texts]) => {
    const opening = indexedDB.open("hoplab", 1);
    await new Promise((done) => (opening.onsuccess = done));
    const transaction = opening.result.transaction("texts", "readwrite");
    for (const [id, text] of Object.entries(texts)) transaction.objectStore("texts").put(text, id);
    await new Promise((done) => (transaction.oncomplete = done));
    Object.assign(localStorage, entries);
  }, [entries, texts]);
  await page.reload();
  await expect(page.getByLabel("The diagram as text")).toHaveValue("queue billing\nqeueu typo");
  await page.getByRole("tab", { name: "Inspect" }).click();
  await expect(page.getByLabel("Title")).toHaveValue("Half a tit");
  await fileMenu(page, "My diagrams…");
  await card(page, "Large").getByRole("button", { name: "Open" }).click();
  expect(await counts(page)).toEqual({ archive: 0 });
});

test("the link to a lesson of format 2 plays, and holds its whole text", async ({ page }) => {
  await visit(page, `./${(await sample("2/lesson-link.txt")).trim()}`);
  await expect(page.locator(".lesson")).toContainText("Step 1 of 3");
  await page.getByRole("tab", { name: "Text" }).click();
  await button(page, "Edit this lesson").click();
  expect(JSON.parse(await savedFile(page)).hoplab).toMatchObject({
    ...JSON.parse(await sample("2/lesson.json")).hoplab,
    positions: expect.anything(),
  });
});
