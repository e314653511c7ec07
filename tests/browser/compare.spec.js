// Compare: the open diagram against a file, a saved diagram, or itself as it was opened.
import axe from "axe-core";
import { panel, select } from "./support/building.js";
import { dialog, expectStatus, fileMenu, pick } from "./support/documents.js";
import { PHONE, button, counts, expect, node, open, test } from "./support/page.js";
import { expectNoViolations } from "./support/axe.js";

const OLD = `exchange orders topic\nqueue audit\nqueue stats\nqueue gone
bind orders -> audit order.#\nbind orders -> stats #\nbind orders -> gone refund`;
const NEW = `exchange orders topic\nqueue audit\nqueue stats x-max-length=5\nqueue fresh
bind orders -> audit order.*\nbind orders -> stats #\nbind orders -> fresh refund`;

const signs = (page) => page.locator(".change text");

async function compareWithFile(page, name, text) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "A file…").click()]);
  await chooser.setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
}

test("a file is compared, and an example is published", async ({ page }) => {
  await open(page, NEW);
  await fileMenu(page, "Compare…");
  await compareWithFile(page, "queue.yaml", "apiVersion: rabbitmq.com/v1beta1\nkind: Queue");
  await expect(dialog(page)).toContainText("hoplab convert FILE --to text");
  await compareWithFile(page, "old.hoplab", OLD);

  await expect(panel(page).getByRole("heading")).toHaveText(["Against old.hoplab", "Lost routes (2)", "Gained routes (1)", "Parts (7)"]);
  await expect(signs(page)).toHaveText(["+", "+", "+", "Δ", "−", "−", "−"]);
  await expect(node(page, "gone")).toContainText("removed");
  await page.evaluate(axe.source);
  await expectNoViolations(page, "Compare");

  await expect(panel(page).locator(".verdict").first()).toContainText(/Before: audit and stats\.\s+Now: stats\./);
  await button(page, "Publish the example").click();
  await expect.poll(() => counts(page)).toEqual({ audit: 0, stats: 1, fresh: 0 });

  await button(page, "Stop comparing").click();
  await expect(signs(page)).toHaveCount(0);
  await expect(node(page, "gone")).toHaveCount(0);
});

test("by keyboard, it follows the edits since the diagram was opened", async ({ page }) => {
  await open(page, OLD);
  await button(page, "File").press("Enter");
  await page.getByText("Compare…").press("Enter");
  await button(page, "This diagram as it was opened").press("Enter");
  await expect(panel(page)).toContainText("No difference.");
  await expect(panel(page)).toBeFocused();

  await select(page, "gone");
  await page.keyboard.press("Delete");
  await expect(signs(page)).toHaveText(["−", "−"]);
  await expect(page.locator("path.gone")).toHaveCount(1);
  await page.getByRole("tab", { name: "Compare" }).press("Enter");
  await button(page, "Publish the example").press("Enter");
  await expect(button(page, "Publish the example")).toBeFocused();
  await page.keyboard.press("ControlOrMeta+z");
  await expect(signs(page)).toHaveCount(0);
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a saved diagram is compared", async ({ page }) => {
    await open(page);
    await pick(page, "before.hoplab", OLD);
    await expectStatus(page, "saved");
    await pick(page, "after.hoplab", NEW);
    await expect(node(page, "fresh")).toBeVisible();
    await fileMenu(page, "Compare…");
    await dialog(page).getByRole("button", { name: "before" }).tap();
    await expect(panel(page)).toContainText("2 routes lost, 1 gained.");
    await button(page, "Publish the example").tap();
    await expect.poll(() => counts(page)).toEqual({ audit: 0, stats: 1, fresh: 0 });
  });
});
