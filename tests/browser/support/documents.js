// Getting documents in and out, as a user does.
import { readFile } from "node:fs/promises";
import { button, expect, lab } from "./page.js";

/** @typedef {import("@playwright/test").Page} Page */

/** @param {string} path Within tests/formats. */
export const sample = (path) => readFile(new URL(`../../formats/${path}`, import.meta.url), "utf8");

/** @param {Page} page */
export const notice = (page) => page.locator(".notice");

/** @param {Page} page */
export const dialog = (page) => page.getByRole("dialog");

/** @param {Page} page @param {string} status */
export const expectStatus = (page, status) => expect(page.locator(".status")).toHaveText(status);

/** @param {Page} page @param {string} item */
export async function fileMenu(page, item) {
  await button(page, "File").click();
  await page.locator(".menu").getByRole("button", { name: item }).click();
}

/** @param {Page} page @param {string} name @param {string | Buffer} content */
export async function pick(page, name, content) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), fileMenu(page, "Open a file…")]);
  await chooser.setFiles({ name, mimeType: "application/json", buffer: Buffer.from(content) });
}

/** The text of the file that `deed` downloads. @param {Page} page @param {() => Promise<unknown>} deed */
export async function downloadOf(page, deed) {
  const [file] = await Promise.all([page.waitForEvent("download"), deed()]);
  return readFile(await file.path(), "utf8");
}

/** @param {Page} page */
export const savedFile = (page) => downloadOf(page, () => fileMenu(page, "Save as a file"));

/** @param {Page} page @returns {Promise<Record<string, string>>} */
export const storage = (page) => page.evaluate(() => ({ ...localStorage }));

/** The document that the record under this key holds. @param {Page} page */
export async function storedDocument(page, key = "hoplab.document") {
  return JSON.parse((await storage(page))[key] ?? "{}").document;
}

/** Leaves no room in localStorage or in IndexedDB. @param {Page} page */
export async function fillStorage(page) {
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
    for (let size = 1 << 22, count = 0; size > 0; ) {
      try {
        localStorage.setItem(`filler${count++}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
}

/** The link or the snippet of this name, once it is made. @param {Page} page @param {string} name */
export async function outputText(page, name) {
  await expect(button(page, `Copy the ${name}`)).toBeEnabled();
  return dialog(page).getByRole("group", { name }).innerText();
}

/** Leaves the dialog open. @param {Page} page */
export async function shareLink(page, { withMessage = false, withAllVhosts = false } = {}) {
  await fileMenu(page, "Share link");
  if (withAllVhosts) await dialog(page).getByLabel("Include all vhosts").check();
  await dialog(page).getByLabel("Publish my message on arrival").setChecked(withMessage);
  const link = dialog(page).getByRole("group", { name: "link" });
  await expect(link).toHaveText(withMessage ? /#v=1&publish=.+&doc=./ : /#v=1&doc=./);
  return link.innerText();
}

/** Follows a link, and waits until the page has started. @param {Page} page @param {string} link */
export async function visit(page, link) {
  await page.goto(link);
  await lab(page).evaluate((/** @type {any} */ lab) => lab.ready);
}

/** A stored diagram in My diagrams. @param {Page} page @param {string} title */
export const card = (page, title) => dialog(page).locator(".verdict").filter({ hasText: title });

/** @param {Page} page @param {string} name */
export async function addQueue(page, name) {
  await button(page, "+ Queue").click();
  await page.keyboard.type(`${name}\n`);
}

/** The names of the nodes that are drawn. @param {Page} page */
export const drawn = (page) => page.locator(".node").evaluateAll((all) => all.map((it) => it.getAttribute("data-name")));
