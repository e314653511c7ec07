// What waits for the engine, when that is slow to come or does not come.
import { dialog, fileMenu, outputText, pick, savedFile } from "./support/documents.js";
import { button, expect, node, open, test } from "./support/page.js";

/** @typedef {import("@playwright/test").Page} Page */

const ENGINE = "**/hoplab-engine_bg.wasm";
const REFUSED = JSON.stringify({ vhosts: [{ name: "/" }], exchanges: [{ vhost: "/", name: "untyped" }] });
const SECRET = "queue jobs x-password=hunter2";

/** Holds the engine back, and gives the function that lets it through. @param {Page} page */
async function holdEngine(page) {
  let release = () => {};
  const released = new Promise((resolve) => (release = () => resolve(0)));
  await page.route(ENGINE, (route) => released.then(() => route.continue()));
  return release;
}

/** @param {Page} page */
const panel = (page) => page.getByRole("tabpanel");

test("text and a saved file fetch no engine", async ({ page }) => {
  let asked = 0;
  page.on("request", (request) => (asked += Number(request.url().includes("hoplab-engine"))));
  await open(page, "queue jobs");
  await pick(page, "saved.json", await savedFile(page));
  await expect(panel(page)).toContainText("No errors or warnings");
  expect(asked).toBe(0);
});

test("a file opens before its verdict, which moves nothing", async ({ page }) => {
  const release = await holdEngine(page);
  await open(page);
  await pick(page, "definitions.json", REFUSED);
  await expect(node(page, "untyped")).toBeVisible();
  await expect(panel(page)).toContainText("Checking whether RabbitMQ 4.2 would import");
  const outline = panel(page).getByRole("heading", { name: "When the file was opened" });
  const before = await outline.boundingBox();
  release();
  await expect(panel(page)).toContainText("would refuse this file");
  expect(await outline.boundingBox()).toEqual(before);
});

test("a file that could not be judged says so", async ({ page, pageErrors }) => {
  await page.route(ENGINE, (route) => route.abort(), { times: 1 });
  await open(page);
  await pick(page, "definitions.json", REFUSED);
  await expect(panel(page)).toContainText("This file was not judged");
  await page.getByRole("tab", { name: "Problems" }).click();
  await expect(panel(page)).toContainText("hoplab-engine_bg.wasm could not be fetched");
  await pick(page, "definitions.json", REFUSED);
  await expect(panel(page)).toContainText("would refuse this file");
  expect(pageErrors.splice(0)).toEqual([expect.stringContaining("Failed to load resource")]);
});

test("the Embed dialog keeps its shape while it waits", async ({ page }) => {
  const release = await holdEngine(page);
  await open(page, "queue jobs");
  await button(page, "Embed").click();
  const copy = button(page, "Copy the iframe");
  await expect(copy).toBeDisabled();
  const before = await copy.boundingBox();
  release();
  await expect(copy).toBeEnabled();
  expect(await copy.boundingBox()).toEqual(before);
});

test("with no engine nothing is shared, until Try again", async ({ page, pageErrors }) => {
  await page.route(ENGINE, (route) => route.abort(), { times: 1 });
  await open(page, SECRET);
  await fileMenu(page, "Share link");
  await expect(dialog(page)).toContainText("Nothing can be shared");
  await expect(dialog(page).locator(".output")).toHaveCount(0);
  await button(page, "Try again").click();
  expect(await outputText(page, "link")).toContain("#v=1&doc=");
  await expect(dialog(page)).toContainText("1 value looks like a credential");
  expect(pageErrors.splice(0)).toEqual([expect.stringContaining("Failed to load resource")]);
});
