// Groups and notes, by mouse, keys and touch, and wherever a diagram goes.
import { outputText, shareLink } from "./support/documents.js";
import { PHONE, button, centre, click, drag, expect, node, open, test } from "./support/page.js";

const SHOP = "exchange orders topic\nqueue audit\nqueue billing\nbind orders -> audit #\nbind orders -> billing order.paid";

const canvas = (page) => page.locator(".canvas");
const heading = (page, name) => page.locator(".node.group.open").filter({ hasText: name });
const field = (page, name) => page.getByLabel(name, { exact: true });

async function expectText(page, pattern) {
  await page.getByRole("tab", { name: "Text" }).click();
  await expect(page.getByLabel("The diagram as text")).toHaveValue(pattern);
}

test("a mouse makes a group and a note, which a reload, a link and an embed keep", async ({ page, context }) => {
  await open(page, SHOP);
  await click(page, node(page, "audit"));
  await page.keyboard.down("Shift");
  await click(page, node(page, "billing"));
  await page.keyboard.up("Shift");
  await button(page, "Make a group").click();
  await page.keyboard.type("Work\n");
  await field(page, "Colour").selectOption("green");
  await button(page, "Add a note").click();
  await page.keyboard.type("Ask finance\n");
  await click(page, heading(page, "Work"), { clickCount: 2 });
  await expect(node(page, "audit")).toHaveCount(0);
  await expectText(page, /group Work audit billing colour=green closed\nnote "Ask finance" -> Work/);

  const expectKept = async (page) => {
    await expect(node(page, "Work")).toContainText("2 queues");
    await expect(canvas(page)).toContainText("Ask finance");
    await expect(node(page, "audit")).toHaveCount(0);
  };
  await expect(page.getByText("saved", { exact: true })).toBeVisible();
  await page.reload();
  await expectKept(page);

  const other = await context.newPage();
  await other.goto(await shareLink(page));
  await expectKept(other);
  await other.close();

  await page.keyboard.press("Escape");
  await button(page, "Embed").click();
  const snippet = await outputText(page, "HTML snippet");
  await page.route("**/article.html", (route) => route.fulfill({ contentType: "text/html", body: `<!doctype html>${snippet}` }));
  await page.goto("./article.html");
  await expectKept(page);
  await click(page, node(page, "Work"));
  await expect(node(page, "audit")).toBeVisible();
});

test("keys alone group, close, write a note of two lines, ungroup and undo", async ({ page }) => {
  await open(page, SHOP);
  await page.keyboard.type("/audit\n");
  await page.keyboard.press("Control+g");
  await page.keyboard.type("Work\nz");
  await expect(node(page, "audit")).toHaveCount(0);
  await page.keyboard.press("Shift+N");
  await page.keyboard.type("First");
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("second\n");
  await expect(field(page, "Text").and(page.locator("textarea"))).toHaveValue("First\nsecond");

  await page.keyboard.type("/work\n");
  await page.keyboard.press("Control+Shift+G");
  await expect(node(page, "Work")).toHaveCount(0);
  await expect(node(page, "audit")).toBeVisible();
  await page.keyboard.press("Control+z");
  await expectText(page, /group Work audit closed\nnote "First\\nsecond" -> Work/);
});

test("a wire to a closed group says how to reach its members, and Bind to reaches them", async ({ page }) => {
  await open(page, `${SHOP}\nqueue spare\ngroup Work billing spare closed`);
  const { x, y, width, height } = await node(page, "orders").locator("path").first().boundingBox();
  await drag(page, { x: x + width, y: y + height / 2 }, node(page, "Work"));
  await expect(page.getByText("A group takes no messages.").first()).toBeVisible();
  await click(page, node(page, "orders"));
  await field(page, "Bind to").selectOption({ label: "spare (queue)" });
  await page.keyboard.type("late.#\n");
  await expectText(page, /bind orders -> spare late\.#/);
});

test("a description shows as a note, and comes back after a reload", async ({ page }) => {
  await open(page, SHOP);
  await click(page, node(page, "audit"));
  await field(page, "Description").fill("Kept for a year");
  await page.keyboard.press("Tab");
  await expect(canvas(page)).toContainText("Kept for a year");
  await expect(page.getByText("saved", { exact: true })).toBeVisible();
  await page.reload();
  await expectText(page, /queue audit @description="Kept for a year"/);
});

test.describe("on a phone", () => {
  test.use(PHONE);

  async function tap(page, target, times = 1) {
    const { x, y } = await centre(target);
    for (let tapped = 0; tapped < times; tapped++) await page.touchscreen.tap(x, y);
  }

  test("a finger groups, opens and closes, and writes a note", async ({ page }) => {
    await open(page, SHOP);
    await button(page, "Select several").tap();
    await tap(page, node(page, "audit"));
    await tap(page, node(page, "billing"));
    await button(page, "Select several").tap();
    await page.getByRole("tab", { name: "Inspect" }).tap();
    await button(page, "Make a group").tap();
    await page.keyboard.type("Work\n");
    await button(page, "Close the group").tap();
    await expect(node(page, "audit")).toHaveCount(0);
    await tap(page, node(page, "Work"), 2);
    await expect(node(page, "audit")).toBeVisible();
    await button(page, "Add a note").tap();
    await page.keyboard.type("Ask finance\n");
    await field(page, "Tied to").selectOption({ label: "audit (queue)" });
    await expectText(page, /group Work audit billing\nnote "Ask finance" -> audit/);
  });
});
