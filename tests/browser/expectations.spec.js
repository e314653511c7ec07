// Expectations: pinned in Why, broken by an edit, and explained from Problems.
import { button, click, expect, node, open, test } from "./support/page.js";

const tab = (page, name) => page.getByRole("tab", { name });
const panel = (page) => page.getByRole("tabpanel");
const key = (page) => page.getByRole("combobox", { name: "Routing key" });
const SHOP = "exchange orders topic\nqueue audit\nqueue stats\nbind orders -> audit order.*\nbind orders -> stats #.failed\n";

test("a result is pinned, an edit breaks it, and Undo takes both back", async ({ page }) => {
  let fetches = 0;
  page.on("request", (request) => (fetches += Number(request.url().includes("hoplab-engine"))));
  await open(page, SHOP);
  await tab(page, "Problems").click();
  await expect(panel(page)).toContainText("No errors or warnings");
  expect(fetches, "with no expectation, the engine is not fetched").toBe(0);

  await key(page).fill("order.failed");
  await key(page).press("Escape");
  await button(page, "Expect this").click();
  await tab(page, "Problems").click();
  await panel(page).getByText("1 expectation met").click();
  await expect(panel(page).getByText("expect orders order.failed -> audit stats")).toBeVisible();

  await click(page, node(page, "stats"));
  await page.keyboard.press("Delete");
  await tab(page, "Problems").click();
  await expect(panel(page)).toContainText("There is no queue “stats”.");
  await expect(tab(page, "Problems")).toContainText("1");
  await page.keyboard.press("Control+z");
  await expect(panel(page)).toContainText("1 expectation met");
  await page.keyboard.press("Control+z");
  await expect(panel(page)).not.toContainText("expectation");
});

test("the first screen offers no pin until a key is typed", async ({ page }) => {
  await open(page);
  await expect(button(page, "Many keys…")).toBeVisible();
  await expect(button(page, "Expect this")).toHaveCount(0);
  await key(page).fill("order.new");
  await expect(button(page, "Expect this")).toBeVisible();
});

test("a counter-example goes to the publish bar, and Why says where it breaks", async ({ page }) => {
  await open(page, `${SHOP}expect-all orders order.# -> audit`);
  await tab(page, "Problems").click();
  await expect(panel(page)).toContainText("The key “order” does not reach audit.");
  await button(page, "See why").click();
  await expect(key(page)).toHaveValue("order");
  await expect(panel(page)).toContainText("The nearest path breaks between orders and audit.");

  await tab(page, "Problems").click();
  await button(page, "Remove").click();
  await expect(panel(page)).toContainText("No errors or warnings");
});

test("an engine that cannot be fetched leaves them unchecked, and says so", async ({ page, pageErrors }) => {
  let asked = 0;
  await page.route("**/hoplab-engine_bg.wasm", (route) => (++asked === 1 ? route.abort() : route.continue()));
  await open(page, `${SHOP}expect orders order.paid -> audit`);
  await tab(page, "Problems").click();
  await expect(panel(page)).toContainText(/Expectations are unchecked: .*hoplab-engine_bg.wasm could not be fetched/);
  await button(page, "Try again").click();
  await expect(panel(page)).toContainText("1 expectation met");
  pageErrors.length = 0;
});
