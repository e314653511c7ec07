// The examples, from the menu, by link and in a page. tests/native/editor/examples.rs checks what each does.
import { addQueue, dialog, drawn, expectStatus, fileMenu, notice, visit } from "./support/documents.js";
import { test } from "./support/hosts.js";
import { button, expect, lab, node, open } from "./support/page.js";

/** Resolves once something has reached a consumer with no button pressed. */
const consumption = (page) =>
  lab(page).evaluate((it) => new Promise((heard) => it.addEventListener("hoplab-consume", (event) => heard(event.detail.consumer))));

test("an example runs, outlasts a reload, and leaves the user's diagram as it was", async ({ page }) => {
  await open(page, "queue mine");
  await addQueue(page, "also-mine");
  await fileMenu(page, "Examples…");
  await dialog(page).getByRole("button", { name: "Hello, queue" }).press("Enter");
  await expect(page).toHaveURL(/#example=hello$/);
  expect(await consumption(page)).toBe("receiver");
  await expectStatus(page, "saved once you edit");
  await page.reload();
  await expect(node(page, "receiver")).toBeVisible();
  await fileMenu(page, "Back to");
  await expect.poll(() => drawn(page)).toEqual(["mine", "also-mine"]);
  await expect(page).not.toHaveURL(/example/);
});

test("a changed example is the user's own, and the browser's Back leaves an unchanged one", async ({ page }) => {
  await visit(page, "./#example=delay");
  await addQueue(page, "extra");
  await expectStatus(page, "saved");
  await expect(page).not.toHaveURL(/example/);
  await page.reload();
  await expect(node(page, "extra")).toBeVisible();
  await visit(page, "./#example=rpc");
  await expect(node(page, "server")).toBeVisible();
  await page.goBack();
  await expect(node(page, "extra")).toBeVisible();
});

test("a wrong name is said, and the lessons lead to the right ones", async ({ page, pageErrors }) => {
  await visit(page, "./#example=nothing");
  await expect(notice(page)).toContainText("there is no example “nothing”");
  expect(pageErrors.splice(0)).toEqual([expect.stringContaining("404")]);
  await button(page, "Lessons").click();
  await button(page, "Examples…").click();
  await dialog(page).getByRole("button", { name: "Sharding" }).click();
  await expect(node(page, "shard-3")).toBeVisible();
});

test("an element plays an example, and follows the attribute", async ({ page, host }) => {
  await host.show('<hop-lab example="hello"></hop-lab>');
  expect(await consumption(page)).toBe("receiver");
  await lab(page).evaluate((it) => it.setAttribute("example", "topics"));
  await expect(node(page, "sensors")).toBeVisible();
});
