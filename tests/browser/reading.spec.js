// Real topologies can be read at a glance, in the browser's own text.
import { readFileSync, readdirSync } from "node:fs";
import { pick, visit } from "./support/documents.js";
import { PHONE, button, centre, click, counts, drag, expect, lab, node, open, publish, test } from "./support/page.js";
import { outOfSight, shape, unreadable } from "./support/reading.js";

/** How many queues give each shape about 25 nodes, and how many give it far more. */
const SHAPES = { hub: [24, 200], policies: [24, 200], dangling: [12, 60], retry: [22, 80], types: [4, 30], delays: [11, 28] };

async function openShape(page, name, queues) {
  await pick(page, `${name}${queues}.json`, shape(name, queues));
  await expect(page.locator(".notice")).toContainText(`${name}${queues}.json`);
}

async function embed(page, text) {
  const body = `<!doctype html><script type="module" src="hoplab.js"></script><div style="width: 690px"><hop-lab>${text}</hop-lab></div>`;
  await page.route("**/article.html", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto("./article.html");
  await lab(page).evaluate((lab) => lab.ready);
}

const expectReadable = (page) => expect.poll(() => unreadable(lab(page))).toEqual([]);
const view = (page) => page.locator(".canvas > svg > g").getAttribute("transform");

for (const [name, [few, many]] of Object.entries(SHAPES)) {
  test(`${name} is whole with 25 nodes, and can be read with more`, { tag: "@layout" }, async ({ page }) => {
    await open(page);
    await openShape(page, name, few);
    await expectReadable(page);
    expect(await outOfSight(lab(page))).toEqual([]);
    await expect(page.locator(".minimap, .node.group")).toHaveCount(0);

    await openShape(page, name, many);
    await expectReadable(page);
    await expect(page.locator(".minimap, .node.group").first()).toBeVisible();
    await page.locator(".canvas").press("-");
    await button(page, "Fit").click();
    await expectReadable(page);
  });
}

test("a shop of 23 nodes is whole, with its keys", { tag: "@layout" }, async ({ page }) => {
  await open(page);
  await pick(page, "shop.hoplab", readFileSync("tests/layouts/shop.hoplab"));
  await expect(page.locator(".node")).toHaveCount(23);
  await expect(page.locator(".label")).toHaveCount(14);
  await expectReadable(page);
  expect(await outOfSight(lab(page))).toEqual([]);
});

test("every lesson can be read, on a desktop and on a phone", async ({ page }) => {
  for (const name of readdirSync("www/lessons")) {
    await page.goto("about:blank");
    await visit(page, `./#lesson=${name.replace(".hoplab", "")}`);
    for (const size of [{ width: 1366, height: 768 }, PHONE.viewport]) {
      await page.setViewportSize(size);
      await expect(page.getByText(/^Step 1 of/)).toBeVisible();
      await expect.poll(async () => [...(await unreadable(lab(page))), ...(await outOfSight(lab(page)))]).toEqual([]);
    }
  }
});

test("every shape can be read in a column of documentation", async ({ page }) => {
  for (const [name, sizes] of Object.entries(SHAPES)) {
    await embed(page, shape(name, sizes[0]));
    await expectReadable(page);
    await lab(page).evaluate((lab, text) => lab.load(text), shape(name, sizes[1]));
    await expectReadable(page);
  }
});

test("an embed that is too tall scrolls, and goes to where a message lands", async ({ page }) => {
  await embed(page, shape("hub", 100));
  await page.locator(".canvas").hover();
  await page.mouse.wheel(0, 200);
  await expect.poll(() => page.locator(".canvas").evaluate((it) => it.scrollTop)).toBeGreaterThan(100);
  await page.getByLabel("Routing key").fill("service99.x");
  await page.keyboard.press("Enter");
  await expect(node(page, "q99").locator(".count")).toHaveText("1");
  await expect(node(page, "q99")).toBeInViewport();
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("every shape can be read", async ({ page }) => {
    await open(page);
    for (const [name, sizes] of Object.entries(SHAPES)) {
      for (const queues of sizes) {
        await openShape(page, name, queues);
        await expectReadable(page);
      }
    }
  });
});

test("compact nodes are dragged, bound, lit and counted as roomy ones are", async ({ page }) => {
  await open(page);
  await openShape(page, "retry", 22);
  const from = await centre(node(page, "service10").locator(".body"));
  await drag(page, from, { x: from.x, y: from.y + 60 });
  expect((await centre(node(page, "service10").locator(".body"))).y).toBeCloseTo(from.y + 60, -1);

  await drag(page, node(page, "retry").locator(".handle"), node(page, "service10").locator(".body"));
  await page.keyboard.type("again\n");
  expect(await publish(page, { exchange: "retry", routing_key: "again" })).toEqual({ queues: ["service10"] });
  await expect(node(page, "service10").locator(".count")).toHaveText("1");
  await page.getByLabel("Routing key").fill("service3.x");
  await expect(page.locator(".label.match")).toHaveText("✓ service3.#");
  expect((await counts(page)).service3).toBe(0);
});

test("the line of a chip shows on hover, and while its node is selected", async ({ page }) => {
  await open(page);
  await openShape(page, "retry", 22);
  const lines = page.locator(".route .line:visible, .edge.failure .line");
  await page.mouse.move(0, 0);
  await expect(lines).toHaveCount(0);
  await node(page, "service4").locator(".name").hover();
  await expect(lines).toHaveCount(1);
  await click(page, node(page, "service4").locator(".body"));
  await page.mouse.move(0, 0);
  await expect(lines).toHaveCount(1);
});

test("the minimap takes the view to where it is pressed", async ({ page }) => {
  await open(page);
  await openShape(page, "hub", 200);
  const before = await view(page);
  const { width, height } = await page.locator(".minimap").boundingBox();
  await page.locator(".minimap").click({ position: { x: width / 2, y: height - 4 } });
  expect(await view(page)).not.toBe(before);
  await expect(node(page, "q99")).toBeInViewport();
});
