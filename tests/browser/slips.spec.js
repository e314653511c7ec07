// What hands really do: double clicks, arrows on a list, typing without asking, and input methods.
import { button, click, counts, expect, node, open, publish, test } from "./support/page.js";

const SHOP = `exchange orders topic
queue billing
queue audit
bind orders -> billing order.paid
consumer clerk billing behaviour=manual`;

const inline = (page) => page.locator(".inline input");
const panel = (page) => page.getByRole("tabpanel");

test("a click on a queue and a word rename it, and one letter is still a shortcut", async ({ page }) => {
  await open(page, SHOP);
  await click(page, node(page, "audit"));
  await page.keyboard.type("payments\n");
  await expect(node(page, "payments")).toBeVisible();
  await expect(page.locator(".node")).toHaveCount(4);
  await click(page, node(page, "billing"));
  await page.keyboard.press("p");
  await expect(inline(page)).toHaveValue("producer");
});

test("Enter on a type takes both the type and the name", async ({ page }) => {
  await open(page, SHOP);
  await page.keyboard.type("enews");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(inline(page)).toHaveCount(0);
  await expect(node(page, "news").locator(".caption")).toHaveText("direct");
});

test("an arrow on Bind to opens the list, and binds nothing", async ({ page }) => {
  await open(page, SHOP);
  await click(page, node(page, "orders"));
  await page.getByLabel("Bind to").press("ArrowDown");
  await expect(page.locator("select:open")).toHaveCount(1);
  await expect(button(page, "Undo")).toHaveAttribute("aria-disabled", "true");
});

test("a double click adds one node and acks one message", async ({ page }) => {
  await open(page, SHOP);
  await button(page, "+ Queue").dblclick();
  await page.keyboard.type("fresh\n");
  expect(await counts(page)).toEqual({ billing: 0, audit: 0, fresh: 0 });
  for (let sent = 0; sent < 3; sent++) await publish(page, { exchange: "orders", routing_key: "order.paid" });
  await click(page, node(page, "clerk"));
  await expect(panel(page)).toContainText("Unacked: 3");
  await button(page, "Ack").dblclick();
  await publish(page, { exchange: "", routing_key: "audit" });
  await expect(panel(page)).toContainText("Unacked: 2");
});

test("a selected binding that is missed is thinner than one that matches", async ({ page }) => {
  await open(page, SHOP);
  await click(page, page.locator(".label"));
  const width = async (key) => {
    await page.locator("#routing-key").fill(key);
    return page.locator(".edge.selected .line").evaluate((line) => parseFloat(getComputedStyle(line).strokeWidth));
  };
  expect([await width("order.paid"), await width("other")]).toEqual([2.5, 1.2]);
});

for (const [browser, isComposing] of [["Chromium", true], ["Safari", false]]) {
  test(`Enter that ends a composition commits nothing, in the order of ${browser}`, async ({ page }) => {
    /** Gives whether the page acted on the key. */
    const compose = (field) =>
      field.evaluate((input, isComposing) => {
        const options = { bubbles: true, composed: true, cancelable: true };
        const end = () => input.dispatchEvent(new CompositionEvent("compositionend", { ...options, data: "订单" }));
        input.dispatchEvent(new CompositionEvent("compositionstart", options));
        if (!isComposing) end();
        const isUsed = !input.dispatchEvent(new KeyboardEvent("keydown", { ...options, key: "Enter", keyCode: 229, isComposing }));
        if (isComposing) end();
        return isUsed;
      }, isComposing);
    await open(page, SHOP);
    await page.keyboard.press("q");
    await page.keyboard.insertText("订单");
    expect(await compose(inline(page))).toBe(false);
    await expect(node(page, "订单")).toHaveCount(0);
    await page.keyboard.press("Enter");
    await expect(node(page, "订单")).toBeVisible();

    await page.locator("#routing-key").press("ArrowDown");
    expect(await compose(page.locator("#routing-key"))).toBe(false);
    await button(page, "Find…").click();
    await page.keyboard.type("bill");
    expect(await compose(page.getByRole("dialog").locator("input"))).toBe(false);
    await expect(page.getByRole("dialog")).toBeVisible();
  });
}

test("a policy's keys are whole, and stay in their order when one is added", { tag: "@layout" }, async ({ page }) => {
  await open(page, SHOP);
  await button(page, "Broker").click();
  await button(page, "Policies…").click();
  await expect(panel(page).getByRole("heading").first()).toHaveText("Policies");
  await button(page, "Add a policy").click();
  await page.getByLabel("Add a key").selectOption("dead-letter-routing-key");
  const names = panel(page).getByPlaceholder("name", { exact: true });
  await expect(names).toHaveCount(3);
  const shown = await names.evaluateAll((all) => all.map((it) => (it.scrollWidth > it.clientWidth ? "cut" : it.value)));
  expect(shown).toEqual(["max-length", "dead-letter-routing-key", ""]);
});

test("Again shows the key beside a long body", async ({ page }) => {
  await open(page, SHOP);
  await publish(page, { exchange: "orders", routing_key: "order.paid", body: "long ".repeat(80) });
  await button(page, "Again").click();
  expect(await page.locator(".menu code").evaluate((key) => key.scrollWidth - key.clientWidth)).toBe(0);
});

test("a link that is pasted as a document opens", async ({ page }) => {
  await open(page);
  await button(page, "File").click();
  await button(page, "Paste a document…").click();
  await page.getByRole("dialog").locator("textarea").fill("https://example.com/#example=retry");
  await page.getByRole("dialog").getByRole("button", { name: /^Open/ }).click();
  await expect(node(page, "parked")).toBeVisible();
});

test("a first visit is not called saved, and the open diagram can be deleted and restored", async ({ page }) => {
  await open(page);
  await expect(page.locator(".status")).toHaveText("saved once you edit");
  await page.keyboard.type("qmine\n");
  await expect(page.locator(".status")).toHaveText("saved");
  await button(page, "File").click();
  await button(page, "My diagrams…").click();
  await expect(page.getByRole("dialog")).toContainText(/\d.* · open now/);
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(page.locator(".node")).toHaveCount(0);
  await expect(page.locator(".banner")).toHaveCount(0);
  await button(page, "Restore").click();
  await button(page, "Open").click();
  await expect(node(page, "mine")).toBeVisible();
});
