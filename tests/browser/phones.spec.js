// Small screens, upright and on their side.
import { PHONE, button, centre, expect, node, open, startNew, swipe, test } from "./support/page.js";

const SIZES = [[320, 568], [360, 640], [390, 844], [720, 360], [844, 390]];

/** The toolbars that overlap another or a node, and the controls that leave the screen. */
const faults = (page) =>
  page.locator(".app").evaluate((app) => {
    const boxes = (selector) => [...app.querySelectorAll(selector)].filter((it) => it.checkVisibility()).map((it) => [it, it.getBoundingClientRect()]);
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const covering = boxes(".toolbar").filter(([bar, box]) => boxes(".toolbar, .node .body").some(([other, its]) => other !== bar && meet(box, its)));
    const outside = boxes("button, select, input").filter(([, box]) => box.left < 0 || box.right > innerWidth || box.bottom > innerHeight);
    return [...covering, ...outside].map(([it]) => it.ariaLabel ?? it.textContent);
  });

for (const [width, height] of SIZES) {
  test.describe(`at ${width}×${height}`, () => {
    test.use({ ...PHONE, viewport: { width, height } });

    test("no tool covers another or the diagram, and a tap says what a queue holds", { tag: "@layout" }, async ({ page }) => {
      await open(page);
      await button(page, "Dismiss").tap();
      await button(page, "Fit").tap();
      await expect.poll(() => faults(page)).toEqual([]);
      await expect(button(page, "+ Queue").locator("span")).toBeVisible();
      expect((await page.locator(".publish").boundingBox()).height).toBeLessThan(110);

      const { x, y } = await centre(node(page, "audit").locator(".name"));
      await page.touchscreen.tap(x, y);
      await button(page, "queue audit, 1 message").tap();
      await expect(page.getByLabel("Name", { exact: true })).toHaveValue("audit");
      await expect(node(page, "audit")).toBeInViewport({ ratio: 1 });
      await expect(page.locator(".palette")).toBeVisible({ visible: height > 800 });
      await button(page, "Hide the panel").tap();
      await expect(page.locator(".palette")).toBeVisible();
    });

    test("a queue that is drawn and named shows its count", async ({ page }) => {
      await open(page);
      await startNew(page);
      await button(page, "+ Exchange").tap();
      await page.keyboard.type("orders\n");
      const from = await centre(node(page, "orders").locator(".handle"));
      await swipe(page, [from, { x: Math.min(from.x + 150, width - 30), y: from.y + 30 }]);
      await page.keyboard.type("order.#\nbilling\n");
      await expect(node(page, "billing").locator(".count")).toBeInViewport({ ratio: 1 });
      await expect(node(page, "orders").locator(".handle")).toBeInViewport({ ratio: 1 });
    });
  });
}

test.describe("on its side", () => {
  test.use({ ...PHONE, viewport: { width: 720, height: 360 } });

  test("a file with many exchanges leaves Publish in reach, and says that a broker would refuse it", { tag: "@layout" }, async ({ page }) => {
    const exchanges = Array.from({ length: 8 }, (_, at) => ({ name: `exchange-${at}`, type: "topic", durable: true, auto_delete: false, arguments: {} }));
    await open(page);
    const buffer = Buffer.from(JSON.stringify({ exchanges: [...exchanges, { ...exchanges[0], name: "odd", type: "topik" }] }));
    await page.locator("input[type=file]").setInputFiles({ name: "many.json", mimeType: "application/json", buffer });
    await expect(page.locator(".notice")).toContainText("would refuse");
    const bar = await page.locator(".publish").boundingBox();
    const publish = await button(page, "Publish").boundingBox();
    expect(publish.x + publish.width).toBeLessThanOrEqual(bar.x + bar.width);
  });

  test("the File menu is whole, and a header has room beside the panel", { tag: "@layout" }, async ({ page }) => {
    await open(page);
    await button(page, "File").tap();
    await expect(page.locator(".menu button").last()).toBeInViewport({ ratio: 1 });
    await button(page, "File").tap();
    await page.getByRole("tab", { name: "Why" }).tap();
    await button(page, "Body, headers…").tap();
    expect((await page.getByLabel("Headers 1 name").boundingBox()).width).toBeGreaterThan(80);
  });
});

test.describe("with no keyboard", () => {
  test.use(PHONE);

  test("a tap on a queue takes the place of a notice", async ({ page }) => {
    await open(page);
    const { x, y } = await centre(node(page, "stats").locator(".name"));
    await page.touchscreen.tap(x, y);
    await expect(button(page, "queue stats, 0 messages")).toBeVisible();
  });

  test("a menu lists no keys", async ({ page }) => {
    await open(page);
    await button(page, "File").tap();
    await expect(page.locator(".menu")).not.toContainText("Ctrl", { useInnerText: true });
  });
});
