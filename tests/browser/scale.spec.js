// What keeps the page light and alive. How fast it is belongs to `./dev bench`.
import { islands } from "../bench/frames.js";
import { compactPage, downloads, total } from "../bench/size.js";
import { click, counts, expect, lab, load, node, open, publish, test } from "./support/page.js";

const SITE_CEILING = 750_000;
/** Above the 400 kB that the project wants: `./dev bench size` shows why. It is only ever lowered. */
const COMPACT_CEILING = 495_000;

const large = Array.from({ length: 16_000 }, (_, at) => `bind x -> q${at % 2} a.long.key.${at}`);
const LARGE = ["exchange x topic", "queue q0", "queue q1", ...large].join("\n");

test("a compact diagram fetches the player alone, within its budget", async ({ page }) => {
  const sizes = await downloads(page, await compactPage());
  expect(Object.keys(sizes).filter((name) => name.endsWith(".wasm"))).toEqual(["hoplab-player_bg.wasm"]);
  expect(total(sizes)).toBeLessThanOrEqual(COMPACT_CEILING);
});

test("the site's download stays within its budget, and holds no lesson", async ({ page }) => {
  const sizes = await downloads(page);
  expect(sizes["hoplab.js"]).toBeLessThanOrEqual(5000);
  expect(total(sizes)).toBeLessThanOrEqual(SITE_CEILING);
  expect(Object.keys(sizes).filter((name) => name.endsWith(".hoplab"))).toEqual([]);
});

test("a large document shows its progress, and documents open in the order asked", async ({ page }) => {
  await open(page, "queue before");
  const seen = await lab(page).evaluate(async (lab, text) => {
    const seen = [];
    const look = () => seen.push([lab.shadowRoot.querySelector("progress")?.value, Object.keys(lab.counts()).join()]);
    const timer = setInterval(look);
    await lab.load(text);
    clearInterval(timer);
    return seen;
  }, LARGE);
  expect(new Set(seen.map(([share]) => share)).size).toBeGreaterThan(3);
  expect(new Set(seen.map(([, queues]) => queues))).toEqual(new Set(["before"]));
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  expect(await publish(page, { exchange: "x", routing_key: "a.long.key.15999" })).toEqual({ queues: ["q1"] });

  await lab(page).evaluate((lab, text) => Promise.all([lab.load(text), lab.load("queue last")]), LARGE);
  expect(await counts(page)).toEqual({ last: 0 });
});

test("a large document with a fault is refused by its line", async ({ page }) => {
  await open(page, "queue before");
  await expect(load(page, `${LARGE}\nbind x`)).rejects.toThrow("line 16004");
  expect(await counts(page)).toEqual({ before: 0 });
  await expect(page.getByRole("progressbar")).toHaveCount(0);
});

test("a crowd is drawn in few elements, and still answers the pointer and lights a route", async ({ page }) => {
  await open(page, islands(2000));
  while (!(await page.locator(".canvas.distant").count())) await page.locator(".canvas").press("-");
  for (let step = 0; step < 6; step++) await page.locator(".canvas").press("-");
  expect(await page.locator(".canvas svg *").count()).toBeLessThan(300);
  await page.getByLabel("Routing key").fill("key.3");
  await expect(page.locator(".edge.match")).toHaveCount(1);

  const middle = await page.locator(".node.exchange .body").first().evaluate((path) => {
    const { x, y } = path.getPointAtLength(0).matrixTransform(path.getScreenCTM());
    return { x: x + 3, y: y + 1 };
  });
  await click(page, middle);
  await expect(page.locator(".node.exchange.selected")).toHaveCount(1);
  await page.keyboard.press("o");
  await expect(node(page, "q0n8")).toBeVisible();
});
