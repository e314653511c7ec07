import { randomBytes } from "node:crypto";
import { deflateSync } from "node:zlib";
import {
  addQueue, card, dialog, downloadOf, expectStatus, fileMenu, notice, sample, savedFile, shareLink, storage, visit,
} from "./support/documents.js";
import { examples } from "./support/hosts.js";
import { button, counts, expect, load, node, open, test } from "./support/page.js";

/** @typedef {import("@playwright/test").Page} Page */

/** @param {string} document */
const linkTo = (document) => `./#v=1&doc=${deflateSync(document).toString("base64url")}`;

/** @param {Page} page */
async function openOwnWork(page) {
  await open(page, "title Mine\nqueue mine");
  await expectStatus(page, "saved");
  return storage(page);
}

test("a link carries the whole document, and no server sees it", async ({ page, browser }) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, await sample("1/saved.json"));
  const link = await shareLink(page, { withAllVhosts: true });
  await button(page, "Copy the link").click();
  await expect(dialog(page)).toContainText("Copied.");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(link);
  await page.keyboard.press("Escape");

  const colleague = await browser.newPage();
  await visit(colleague, link);
  await expectStatus(colleague, "saved once you edit");
  expect(await savedFile(colleague)).toBe(await savedFile(page));
  expect(new URL(link).search).toBe("");
  await colleague.close();
});

test("a link opens on the sender's vhost, and publishes their message", async ({ page, context }) => {
  await open(page, "queue other\nvhost b\nexchange x topic\nqueue hit\nqueue missed\nbind x -> hit 订单.*");
  await page.getByLabel("Virtual host").selectOption("b");
  await page.locator("#routing-key").fill("订单.a&b #c");
  const link = await shareLink(page, { withMessage: true, withAllVhosts: true });
  const colleague = await context.newPage();
  await visit(colleague, link);
  await expect.poll(() => counts(colleague)).toEqual({ hit: 1, missed: 0 });
  await expect(colleague.locator("#routing-key")).toHaveValue("订单.a&b #c");
  await colleague.getByLabel("Virtual host").selectOption("/");
  await expectStatus(colleague, "saved once you edit");
});

test("a link that is put together as the manual says opens and publishes", async ({ page }) => {
  const link = new URL(examples("text", "docs/documents.md")[0]).hash
    .replace("MESSAGE", encodeURIComponent('{"routing_key": "jobs"}'))
    .replace("DOCUMENT", deflateSync("queue jobs").toString("base64url"));
  await visit(page, `./${link}`);
  await expect.poll(() => counts(page)).toEqual({ jobs: 1 });
});

test("a link that is cut off at any length says so", async ({ page }) => {
  await openOwnWork(page);
  const fragment = (await sample("1/link-with-message.txt")).trim().slice(1);
  const outcomes = await page.evaluate(async (fragment) => {
    const { readFragment } = await import(new URL("links.js", location.href).href);
    const all = new Set();
    for (let length = 1; length < fragment.length; length++) all.add(await readFragment(fragment.slice(0, length)).catch(String));
    return [...all];
  }, fragment);
  expect(outcomes).toEqual([expect.stringContaining("cut off")]);
  await page.goto(`./#${fragment.slice(0, -1)}`);
  await expect(notice(page)).toContainText("cut off");
  expect(await counts(page)).toEqual({ mine: 0 });
});

test("a link opens with the punctuation and line breaks that it picked up", async ({ page }) => {
  await visit(page, `${linkTo("queue theirs").replace(/.{5}$/, "%0D%0A$&")}).`);
  await expect(node(page, "theirs")).toBeVisible();
});

test("a link that is too new, too large or no topology is refused", async ({ page }) => {
  const before = await openOwnWork(page);
  for (const [link, cause] of [
    ["./#v=2&doc=anything", "link is in format 2, from a newer Hoplab"],
    [linkTo('{"hoplab": {"format": 3}}'), "document is in format 3, from a newer Hoplab"],
    [linkTo("queue q".padEnd((4 << 20) + 1)), "limit of 4 MB"],
    [linkTo("{}"), "no topology"],
    [linkTo("queue q".padEnd(200 << 20)), "limit of 4 MB"],
  ]) {
    await page.goto(link);
    await expect(notice(page)).toContainText(cause);
    expect(await counts(page)).toEqual({ mine: 0 });
  }
  expect(await storage(page)).toEqual(before);
});

test("a long link comes with a warning and the file, and a huge one with only the file", async ({ page }) => {
  await open(page, "queue short");
  await shareLink(page);
  await expect(dialog(page)).not.toContainText("chat tools");
  await load(page, `queue long @note=x${randomBytes(2000).toString("hex")}`);
  await shareLink(page);
  await expect(dialog(page)).toContainText("chat tools may cut this link off");
  expect(await downloadOf(page, () => dialog(page).getByRole("button", { name: "Save as a file" }).click())).toContain('"long"');
  await load(page, JSON.stringify({ queues: [{ name: "huge", note: "x".repeat(4 << 20) }] }));
  await fileMenu(page, "Share link");
  await expect(dialog(page)).toContainText("limit of 4 MB for a link. Send the file instead.");
  await expect(button(page, "Copy the link")).toHaveCount(0);
});

test("a link never overwrites the visitor's work, and becomes theirs when they edit it", async ({ page }) => {
  const before = await openOwnWork(page);
  await page.goto("about:blank");
  await visit(page, linkTo("title Theirs\nqueue theirs"));
  await expectStatus(page, "saved once you edit");
  await page.reload();
  await expect(node(page, "theirs")).toBeVisible();
  expect(await storage(page)).toEqual(before);

  await addQueue(page, "added");
  await expectStatus(page, "saved");
  await expect(page).toHaveURL("./");
  await page.reload();
  await expect(node(page, "added")).toBeVisible();
  await fileMenu(page, "My diagrams…");
  await card(page, "Mine").getByRole("button", { name: "Open" }).click();
  await expect.poll(() => counts(page)).toEqual({ mine: 0 });
});

test("links typed into an open page open at once, and Back returns through them", async ({ page }) => {
  await openOwnWork(page);
  await addQueue(page, "latest");
  for (const name of ["first", "second"]) {
    await page.goto(linkTo(`queue ${name}`));
    await expect(node(page, name)).toBeVisible();
  }
  await page.goBack();
  await expect(node(page, "first")).toBeVisible();
  await page.goBack();
  await expect.poll(() => counts(page)).toEqual({ mine: 0, latest: 0 });
  await expectStatus(page, "saved");
});
