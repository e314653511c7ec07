// The Problems tab: one card for each cause, its mends, and what the import noticed.
import { button, expect, open, test } from "./support/page.js";

const tab = (page, name) => page.getByRole("tab", { name });
const SLIPS = ["mail", "bills", "audit"].map((name) => `queue ${name} x-mesage-ttl=5000`).join("\n");

test("one misspelling on many queues is one card, one press and one undo", async ({ page }) => {
  await open(page, SLIPS);
  await tab(page, "Problems").click();
  const panel = page.getByRole("tabpanel");
  await expect(panel).toContainText("1 problem");
  await expect(panel).toContainText("The same cause affects queue bills and queue audit.");

  await button(page, "Write x-message-ttl (3 places)").click();
  await expect(panel).toContainText("No errors or warnings");
  await page.keyboard.press("Control+z");
  await button(page, "List all 3").click();
  await expect(panel.locator(".verdict")).toHaveCount(3);
  await button(page, "Write x-message-ttl").first().click();
  await expect(panel.locator(".verdict")).toHaveCount(2);
});

test("what the import noticed is listed until it is mended", async ({ page }) => {
  const queue = { name: "jobs", vhost: "/", type: "quorum", durable: true, auto_delete: false, arguments: {} };
  const buffer = Buffer.from(JSON.stringify({ vhosts: [{ name: "/" }], queues: [queue] }));
  const chooser = page.waitForEvent("filechooser");
  await open(page);
  await page.keyboard.press("Control+o");
  await (await chooser).setFiles({ name: "definitions.json", mimeType: "application/json", buffer });
  await expect(tab(page, "Problems")).toContainText("1");
  await tab(page, "Problems").click();
  const card = page.getByRole("tabpanel").locator(".verdict", { hasText: "import-differs" });
  await card.getByRole("button").last().click();
  await expect(page.getByRole("tabpanel")).toContainText("No errors or warnings");
  await page.keyboard.press("Control+z");
  await expect(card).toBeVisible();
});
