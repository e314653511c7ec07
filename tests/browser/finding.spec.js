import { panel, select } from "./support/building.js";
import { expectAllInSight } from "./support/diagram.js";
import { addQueue, dialog, drawn, fileMenu, savedFile } from "./support/documents.js";
import { PHONE, button, centre, counts, drag, expect, node, open, publish, test } from "./support/page.js";

const ISLANDS = Array.from({ length: 12 }, (_, at) => `exchange x${at} topic\nqueue q${at}\nbind x${at} -> q${at} key${at}.*`).join("\n");

test("Find works by keys alone, with a name or a routing key", async ({ page }) => {
  await open(page, ISLANDS);
  await page.keyboard.press("/");
  await page.keyboard.type("q1");
  await expect(dialog(page).locator(".links button")).toHaveText(["queue q1", "queue q10", "queue q11"]);
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(panel(page).getByLabel("Name", { exact: true })).toHaveValue("q10");
  await expect(node(page, "q10")).toBeInViewport();

  await page.keyboard.press("/");
  await page.keyboard.type("key7.anything");
  await expect(dialog(page).locator(".links button")).toHaveText(["binding from x7 to q7, key7.*"]);
  await page.keyboard.type(".more");
  await expect(dialog(page)).toContainText("Nothing in this vhost matches.");
});

test("Find leads to a match in another vhost", async ({ page }) => {
  await open(page, "queue here\nvhost annex\nqueue other\nqueue letters");
  await page.keyboard.press("/");
  await page.keyboard.type("letter");
  await expect(dialog(page).locator(".links button")).toHaveText(["Go to a match in the vhost annex"]);
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Virtual host")).toHaveValue("annex");
  await expect(panel(page).getByLabel("Name", { exact: true })).toHaveValue("letters");
});

test("Focus hides the rest, which still routes, and moves nothing for good", async ({ page }) => {
  await open(page, ISLANDS);
  const before = await savedFile(page);
  await select(page, "q3");
  await button(page, "Focus on upstream and downstream").click();
  expect(await drawn(page)).toEqual(["x3", "q3"]);
  await expect(page.locator("#to")).toHaveValue("x3");
  await expectAllInSight(page);
  const from = await centre(node(page, "q3").locator(".name"));
  await drag(page, from, { x: from.x, y: from.y + 100 });
  expect((await centre(node(page, "q3").locator(".name"))).y).toBeGreaterThan(from.y + 80);
  await publish(page, { exchange: "x5", routing_key: "key5.a" });
  expect(await counts(page)).toMatchObject({ q5: 1 });
  await button(page, "Show all").click();
  expect(await drawn(page)).toHaveLength(24);
  expect(await savedFile(page)).toBe(before);
});

test("what is added while focused stays, and covers nothing afterwards", async ({ page }) => {
  await open(page, ISLANDS);
  await select(page, "x3");
  await page.keyboard.press("o");
  await addQueue(page, "added");
  await page.keyboard.press("ControlOrMeta+d");
  expect(await drawn(page)).toHaveLength(4);
  await page.keyboard.press("Shift+O");
  expect(await drawn(page)).toHaveLength(26);
  await expectAllInSight(page);
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a node is found and focused by taps", async ({ page }) => {
    await open(page, ISLANDS);
    await fileMenu(page, "Find…");
    await dialog(page).getByRole("button", { name: "exchange x4" }).tap();
    await page.getByRole("tab", { name: "Inspect" }).tap();
    await button(page, "Focus on upstream and downstream").tap();
    expect(await drawn(page)).toEqual(["x4", "q4"]);
    await expectAllInSight(page);
    await button(page, "Show all").tap();
    await expect(button(page, "Show all")).toHaveCount(0);
  });
});
