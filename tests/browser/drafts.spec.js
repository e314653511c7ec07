// What is typed and not applied, and where the user is, come back after a reload.
import { select, setting } from "./support/building.js";
import { addQueue, expectStatus, fileMenu, shareLink, visit } from "./support/documents.js";
import { button, counts, expect, load, node, open, publish, test } from "./support/page.js";

const text = (page) => page.getByLabel("The diagram as text");

async function typeText(page, typed) {
  await page.getByRole("tab", { name: "Text" }).click();
  await text(page).fill(typed);
}

test("text with a typo survives a reload and a visit to another diagram", async ({ page }) => {
  const typed = [...Array.from({ length: 29 }, (_, at) => `queue q${at}`), "qeueu typo"].join("\n");
  await open(page, "title Mine\nqueue q0");
  await typeText(page, typed);
  await page.reload();
  await expect(text(page)).toHaveValue(typed);
  await expect(page.getByRole("tabpanel")).toContainText("line 30");
  await load(page, "queue other");
  await expect(text(page)).toHaveValue(/queue other/);
  await fileMenu(page, "Back to “Mine”");
  await expect(text(page)).toHaveValue(typed);
  await expectStatus(page, "saved");
});

test("a change that is held because it could lose messages survives a reload", async ({ page }) => {
  await open(page, "queue full");
  await publish(page, { routing_key: "full" });
  await typeText(page, "queue renamed");
  await expect(button(page, "Apply")).toBeVisible();
  await page.reload();
  await expect(node(page, "renamed")).toBeVisible();
});

test("a half-typed name comes back in its field", async ({ page }) => {
  await open(page, "queue a\nqueue b");
  await select(page, "b");
  await setting(page, "Name").fill("bill");
  await page.reload();
  await expect(setting(page, "Name")).toHaveValue("bill");
  expect(await counts(page)).toEqual({ a: 0, b: 0 });
  await button(page, "Apply").click();
  expect(await counts(page)).toEqual({ a: 0, bill: 0 });
});

test("a name that is being typed on the canvas is applied by a reload", async ({ page }) => {
  await open(page, "queue a");
  await button(page, "+ Queue").click();
  await page.keyboard.type("half");
  await page.reload();
  await expect(node(page, "half")).toBeVisible();
});

test("an edited link reloads on its vhost and view, with the way back to one's own diagram", async ({ page }) => {
  await open(page, "title Shared\nqueue a\nqueue b\nqueue c\nvhost small\nqueue d");
  await page.getByLabel("Virtual host").selectOption("small");
  const link = await shareLink(page, { withMessage: true, withAllVhosts: true });
  await load(page, "title Own\nqueue own");
  await visit(page, link);
  await addQueue(page, "added");
  await button(page, "Zoom out").click();
  const before = await node(page, "added").locator(".name").boundingBox();
  await page.reload();
  await expect(page.getByLabel("Virtual host")).toHaveValue("small");
  await expect.poll(() => node(page, "added").locator(".name").boundingBox()).toEqual(before);
  await fileMenu(page, "Back to “Own”");
  await expect(node(page, "own")).toBeVisible();
});

test("a lesson reloads at its step", async ({ page }) => {
  await visit(page, "./#lesson=topic");
  const card = page.locator(".lesson");
  for (let count = 0; count < 2; count++) await card.getByRole("button", { name: /^(Next|Skip)/ }).click();
  const before = await card.innerText();
  await page.reload();
  await expect.poll(() => card.innerText()).toBe(before);
});
