import { button, click, counts, expect, node, open, PHONE, publish, showLog, test } from "./support/page.js";

/** @typedef {import("@playwright/test").Page} Page */

const ORDERS = `exchange orders topic
queue audit
queue billing
bind orders -> audit order.#
bind orders -> billing order.*.success`;

/** @param {Page} page */
const log = (page) => page.locator(".log p");
/** @param {Page} page */
const extras = (page) => page.getByRole("button", { name: /^Body, headers/ });

/** @param {Page} page @param {string} key */
async function send(page, key) {
  await page.locator("#routing-key").fill(key);
  await page.keyboard.press("Enter");
}

/** @param {Page} page @param {Record<string, number>} expected */
const expectCounts = (page, expected) => expect.poll(() => counts(page)).toEqual(expected);

/** Collects the words that are painted beside dots. @param {Page} page */
async function watchPainting(page) {
  const painted = await page.evaluateHandle(() => {
    /** @type {Set<string>} */
    const words = new Set();
    const { fillText } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillText = function (...call) {
      words.add(call[0]);
      fillText.apply(this, call);
    };
    return words;
  });
  return () => painted.evaluate((words) => [...words]);
}

test("the first visit has a message on its way", async ({ page }) => {
  await open(page);
  await expectCounts(page, { billing: 0, audit: 1, stats: 0, lost: 0 });
});

test("a count changes only when the dot lands, step by step", async ({ page }) => {
  await open(page, ORDERS);
  await button(page, "Pause").click();
  await send(page, "order.pay.success");
  await showLog(page);
  await expect(log(page)).toHaveText(["Published to orders with the key “order.pay.success”."]);
  expect(await counts(page)).toEqual({ audit: 0, billing: 0 });
  await expect(node(page, "audit").locator(".count")).toHaveText("0");
  await expect(async () => {
    await button(page, "Step").click();
    expect(await counts(page)).toEqual({ audit: 1, billing: 1 });
  }).toPass({ intervals: [400] });
  await expect(node(page, "audit").locator(".count")).toHaveText("1");
  await expect(button(page, "Play")).toBeVisible();
  await expect(page.locator(".log")).toContainText("Reached billing.");
});

/** Each frame claims to be 25 ms after the last, so the machine's load does not matter.
 * @param {Page} page */
async function openCountingFrames(page) {
  await page.addInitScript(() => {
    const request = window.requestAnimationFrame;
    const clock = Object.assign(window, { drawn: 0 });
    window.requestAnimationFrame = (draw) => request(() => draw(25 * ++clock.drawn));
  });
  await open(page, ORDERS);
  const drawn = () => page.evaluate(() => Number(Reflect.get(window, "drawn")));
  return async () => {
    const before = await drawn();
    await publish(page, { exchange: "orders", routing_key: "order" });
    return (await drawn()) - before;
  };
}

test("a higher speed needs fewer frames", async ({ page }) => {
  const framesToLand = await openCountingFrames(page);
  const normal = await framesToLand();
  await page.getByLabel("Speed").selectOption("4");
  expect(await framesToLand()).toBeLessThan(normal / 2);
});

test("matching bindings light up, the others fade, and the outcome is said", async ({ page }) => {
  await open(page, ORDERS);
  await send(page, "order.pay.failed");
  await expect(page.locator(".label.match")).toHaveText([/✓.*order\.#/]);
  await expect(page.locator(".label.miss")).toHaveText([/order\.\*\.success/]);
  await expect(page.locator(".edge.match")).toHaveCount(1);
  await expect(page.locator(".edge.miss")).toHaveCount(1);
  await expect(page.getByRole("status")).toContainText("Reached audit.");
});

test("an unroutable message is dropped, or returned if mandatory", async ({ page }) => {
  await open(page, ORDERS);
  const painted = await watchPainting(page);
  await send(page, "refund");
  await expect.poll(painted).toContain("✕ dropped");
  await showLog(page);
  await expect(log(page).first()).toContainText("Dropped: it reached no queue");
  await extras(page).click();
  await page.getByLabel("Mandatory").check();
  await button(page, "Publish").click();
  await expect.poll(painted).toContain("↩ returned");
  await showLog(page);
  await expect(log(page).first()).toContainText("Returned to the publisher");
  expect(await counts(page)).toEqual({ audit: 0, billing: 0 });
});

test("an alternate exchange gets what no binding matches", async ({ page }) => {
  await open(page);
  await send(page, "refund");
  await expectCounts(page, { billing: 0, audit: 1, stats: 0, lost: 1 });
  await showLog(page);
  await expect(page.locator(".log")).toContainText("its alternate unrouted gets it");
});

test("a header's type decides where it goes", async ({ page }) => {
  const wanted = { number: 1, text: "1" };
  const definitions = {
    exchanges: [{ name: "h", vhost: "/", type: "headers" }],
    queues: Object.keys(wanted).map((name) => ({ name, vhost: "/" })),
    bindings: Object.entries(wanted).map(([destination, n]) => ({
      source: "h",
      vhost: "/",
      destination,
      destination_type: "queue",
      routing_key: "",
      arguments: { n },
    })),
  };
  await open(page, JSON.stringify(definitions));
  await extras(page).click();
  await page.getByLabel("Headers 1 name").pressSequentially("n");
  await page.getByLabel("Headers 1 value").pressSequentially("1");
  await button(page, "Publish").click();
  await expectCounts(page, { number: 1, text: 0 });
  await extras(page).click();
  await page.getByLabel("Headers 1 type").selectOption("string");
  await button(page, "Publish").click();
  await expectCounts(page, { number: 1, text: 1 });
});

test("the keyboard stays in a field while controls appear around it", async ({ page }) => {
  await open(page, ORDERS);
  await send(page, "order");
  await expect(button(page, "Again")).toBeVisible();
  await expect(page.locator("#routing-key")).toBeFocused();
  await extras(page).click();
  await page.getByLabel("Headers 1 name").click();
  await page.keyboard.type("region");
  await page.keyboard.press("Tab");
  await page.keyboard.type("eu");
  await expect(page.getByLabel("Headers 1 name")).toHaveValue("region");
  await expect(page.getByLabel("Headers 1 value")).toHaveValue("eu");
});

test("an earlier message can be sent again", async ({ page }) => {
  await open(page, ORDERS);
  await send(page, "order.pay.success");
  await send(page, "order.new");
  await button(page, "Again").click();
  await expect(page.locator(".menu code")).toHaveText(["order.new", "order.pay.success"]);
  await page.locator(".menu button").last().click();
  await expectCounts(page, { audit: 3, billing: 2 });
});

test("a queue's messages can be read and purged", async ({ page }) => {
  await open(page, ORDERS);
  await extras(page).click();
  await page.getByLabel("Body", { exact: true }).fill("<i>paid</i>");
  await page.getByLabel("Priority").fill("4");
  await page.getByLabel("Expiration").fill("600000");
  await send(page, "order.pay.success");
  await expectCounts(page, { audit: 1, billing: 1 });
  await click(page, node(page, "audit"));
  await expect(page.locator(".cards pre")).toHaveText("<i>paid</i>");
  await expect(page.locator(".cards dd")).toHaveText(["orders", "4", "600000 ms", /^9\.\d min$/]);
  await button(page, "Purge").click();
  await expectCounts(page, { audit: 0, billing: 1 });
  await expect(page.getByText("The queue is empty.")).toBeVisible();
});

test("reduced motion skips the journey, from the moment it is set", async ({ page }) => {
  const framesToLand = await openCountingFrames(page);
  const animated = await framesToLand();
  // The change may take more than a frame to arrive. Hoplab asked first, so it hears of it first.
  await page.evaluate(() => {
    window.query = matchMedia("(prefers-reduced-motion: reduce)");
    window.changed = new Promise((heard) => window.query.addEventListener("change", () => heard(true)));
  });
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.evaluate(() => window.changed);
  expect(await framesToLand()).toBeLessThan(animated / 3);
  expect(await counts(page)).toEqual({ audit: 2, billing: 0 });
});

test("queues can be renamed and deleted under a dot", async ({ page }) => {
  await open(page, ORDERS);
  await button(page, "Pause").click();
  await send(page, "order.pay.success");
  await click(page, node(page, "billing"));
  await page.keyboard.press("Delete");
  await click(page, node(page, "audit"));
  await page.getByLabel("Name", { exact: true }).fill("ledger");
  await page.keyboard.press("Enter");
  await button(page, "Play").click();
  await expectCounts(page, { ledger: 1 });
  await send(page, "order.pay.success");
  await expectCounts(page, { ledger: 2 });
});

for (const [name, device] of Object.entries({ desktop: {}, phone: PHONE })) {
  test.describe(name, () => {
    test.use(device);
    test("the message form leaves half of the diagram in view", async ({ page }) => {
      await open(page, ORDERS);
      await extras(page).click();
      const height = (/** @type {string} */ part) =>
        page.locator(part).evaluate((it) => it.clientHeight);
      expect(await height(".popup")).toBeLessThan((await height(".board")) / 2);
    });
  });
}

test("the routing key has room at every width", { tag: "@layout" }, async ({ page }) => {
  await open(page);
  await expect(button(page, "Again")).toBeVisible();
  for (const width of [390, 600, 759, 760, 860, 1100, 1229, 1230, 1280, 1339, 1340]) {
    await page.setViewportSize({ width, height: 768 });
    expect((await page.getByLabel("Routing key").boundingBox()).width, `at ${width} px`).toBeGreaterThan(160);
  }
});
