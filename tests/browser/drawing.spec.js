import { PAIR, TANGLE, box, expectAllInSight, field, keys, label } from "./support/diagram.js";
import { button, centre, click, counts, drag, expect, node, open, publish, startNew, test } from "./support/page.js";

/** @param {import("@playwright/test").Page} page @param {string} name */
const handle = (page, name) => node(page, name).locator(".handle");

/** Lists the gestures that reach the page from now on: a click or a drag, a run of typing, or another key.
 * @param {import("@playwright/test").Page} page */
const watchGestures = (page) =>
  page.evaluateHandle(() => {
    /** @type {string[]} */
    const seen = [];
    addEventListener("pointerdown", () => seen.push("pointer"), { capture: true });
    /** @param {KeyboardEvent} event */
    const onKey = (event) => {
      const isTyping = event.key.length === 1 && !event.ctrlKey && !event.metaKey;
      if (!isTyping) seen.push(event.key);
      else if (seen.at(-1) !== "typing") seen.push("typing");
    };
    addEventListener("keydown", onKey, { capture: true });
    return seen;
  });

test("the first visit shows an example at work, and New a hint", async ({ page }) => {
  await open(page);
  await expect(page.locator(".notice")).toContainText("press Enter");
  await expect.poll(() => counts(page)).toEqual({ billing: 0, audit: 1, stats: 0, lost: 0 });
  await expectAllInSight(page);
  await startNew(page);
  await expect(page.locator(".node")).toHaveCount(0);
  await expect(page.locator(".hint")).toContainText(/exchange/i);
});

/** As the release at c36886b had, at each size. */
for (const [width, height, most] of [[1366, 768, 41], [390, 844, 28]]) {
  test(`the first screen has at most ${most} controls at ${width}×${height}`, async ({ page }) => {
    await page.setViewportSize({ width, height });
    await open(page);
    await expect.poll(() => counts(page)).toMatchObject({ audit: 1 });
    const controls = page.locator(".app :is(button, select, input, textarea, summary, a[href]):visible");
    const names = await controls.evaluateAll((all) => all.map((it) => it.ariaLabel ?? (it.id || it.textContent)));
    expect(names.length, names.join(", ")).toBeLessThanOrEqual(most);
  });
}

test("three topic bindings and a publish take at most 12 gestures", async ({ page }) => {
  test.slow();
  await open(page);
  await startNew(page);
  // Slow drawing is when keys could arrive before their field has the focus.
  const cdp = await page.context().newCDPSession(page);
  await cdp.send("Emulation.setCPUThrottlingRate", { rate: 4 });
  const gestures = await watchGestures(page);
  await button(page, "+ Exchange").click();
  for (const [row, key] of ["order.*.success", "order.#", "#.success"].entries()) {
    await drag(page, handle(page, "exchange"), { x: 700, y: 200 + 150 * row });
    await page.keyboard.type(key);
  }
  await page.locator("#routing-key").click();
  await page.keyboard.type("order.pay.failed");
  await page.keyboard.press("Enter");
  const seen = await gestures.jsonValue();
  expect(new Set(seen)).toEqual(new Set(["pointer", "typing", "Enter"]));
  expect(seen.length, seen.join(", ")).toBeLessThanOrEqual(12);
  await expect(keys(page)).toHaveText(["✕ order.*.success", "✓ order.#", "✕ #.success"]);
  await expect.poll(() => counts(page)).toEqual({ queue: 0, "queue-2": 1, "queue-3": 0 });
});

test("with the exchange and every queue named, they take at most 20", async ({ page }) => {
  await open(page);
  await startNew(page);
  const gestures = await watchGestures(page);
  await button(page, "+ Exchange").click();
  await page.keyboard.type("orders\n");
  const bindings = { billing: "order.*.success", audit: "order.#", stats: "#.success" };
  for (const [row, [name, key]] of Object.entries(bindings).entries()) {
    await drag(page, handle(page, "orders"), { x: 560, y: 200 + 150 * row });
    await expect(page.locator(".inline")).toContainText("Enter, then name the queue");
    const [field, queue] = [await page.locator(".inline input").boundingBox(), await node(page, "queue").boundingBox()];
    expect(field.x + field.width).toBeLessThanOrEqual(queue.x + 8);
    await page.keyboard.type(key);
    await page.keyboard.press(row === 0 ? "Tab" : "Enter");
    await page.keyboard.type(name);
  }
  await page.locator("#routing-key").click();
  await page.keyboard.type("order.pay.failed\n");
  const seen = await gestures.jsonValue();
  expect(seen.length, seen.join(", ")).toBeLessThanOrEqual(20);
  await expect(keys(page)).toHaveText(["✕ order.*.success", "✓ order.#", "✕ #.success"]);
  await expect.poll(() => counts(page)).toEqual({ billing: 0, audit: 1, stats: 0 });
});

test("a node dragged from the palette lands there, ready to be named", async ({ page }) => {
  await open(page, PAIR);
  await drag(page, button(page, "+ Queue"), { x: 300, y: 560 });
  await page.keyboard.type("fresh\n");
  await expect(page.locator(".node")).toHaveCount(4);
  const { x, y } = await centre(node(page, "fresh").locator(".body"));
  expect(Math.hypot(x - 300, y - 560)).toBeLessThan(3);
});

test("a drag from a handle to a node binds them", async ({ page }) => {
  await open(page, PAIR);
  await drag(page, handle(page, "logs"), node(page, "errors"));
  await page.keyboard.type("*.error\n");
  expect(await publish(page, { exchange: "logs", routing_key: "db.error" })).toEqual({ queues: ["all", "errors"] });
});

test("names, keys and the type are edited in place and in the inspector", async ({ page }) => {
  await open(page, PAIR);
  await click(page, label(page, "#"), { clickCount: 2 });
  await page.keyboard.type("a.b\n");
  await expect(keys(page)).toHaveText(["a.b"]);
  await click(page, node(page, "logs"), { clickCount: 2 });
  await button(page, "direct").click();
  await page.keyboard.type("events\n");
  await expect(node(page, "events").locator(".caption")).toHaveText("direct");
  await page.getByRole("tab", { name: "Inspect" }).click();
  await page.getByLabel("Type", { exact: true }).selectOption("fanout");
  await page.getByLabel("Name", { exact: true }).fill("news");
  await page.keyboard.press("Enter");
  await expect(node(page, "news").locator(".caption")).toHaveText("fanout");
});

test("what the broker would refuse says why", async ({ page }) => {
  await open(page, PAIR);
  await drag(page, handle(page, "errors"), node(page, "logs"));
  await expect(page.locator(".notice")).toContainText("A binding starts at an exchange");
  await expect(page.locator(".edge")).toHaveCount(1);
  await click(page, node(page, "errors"), { clickCount: 2 });
  await page.keyboard.type("amq.mine\n");
  await expect(field(page)).toHaveAttribute("aria-invalid", "true");
  await expect(page.locator(".inline .note")).toContainText("amq.");
});

test("several nodes are selected, moved, duplicated and deleted, and all is undone", async ({ page }) => {
  await open(page, PAIR);
  const start = await centre(node(page, "all"));
  await page.keyboard.down("Shift");
  await drag(page, { x: start.x + 130, y: start.y - 60 }, start);
  await click(page, node(page, "logs"));
  await page.keyboard.up("Shift");
  await expect(page.locator(".node.selected")).toHaveCount(2);
  const places = () => page.locator(".node").evaluateAll((all) => all.map((it) => it.getAttribute("transform")));
  const states = [await places()];
  await drag(page, start, { x: start.x + 20, y: start.y - 80 });
  states.push(await places());
  expect(states[1]?.map((place, index) => place !== states[0]?.[index])).toEqual([true, true, false]);
  await page.keyboard.press("Control+d");
  await expect(page.locator(".node")).toHaveCount(5);
  await expect(page.locator(".edge")).toHaveCount(2);
  states.push(await places());
  await page.keyboard.press("Delete");
  await expect(page.locator(".node")).toHaveCount(3);
  for (const state of [...states].reverse()) {
    await button(page, "Undo").click();
    expect(await places()).toEqual(state);
  }
  for (const state of states.slice(1)) {
    await button(page, "Redo").click();
    expect(await places()).toEqual(state);
  }
});

test("the view pans, zooms and fits", async ({ page }) => {
  await open(page, PAIR);
  const area = () => box(node(page, "all"));
  const fitted = await area();
  await drag(page, { x: 100, y: 500 }, { x: 160, y: 540 });
  expect((await area()).x).toBeCloseTo(fitted.x + 60, 0);
  await page.mouse.wheel(0, 100);
  await expect.poll(async () => (await area()).y).toBeCloseTo(fitted.y - 60, 0);
  await button(page, "Zoom out").click();
  expect((await area()).width).toBeCloseTo(fitted.width * 0.8, 0);
  await button(page, "Fit").click();
  expect(await area()).toEqual(fitted);
});

test("Arrange goes left to right, with an alternate exchange below its source", async ({ page }) => {
  await open(page);
  await drag(page, node(page, "audit"), { x: 120, y: 160 });
  await button(page, "Arrange").click();
  const orders = await box(node(page, "orders"));
  expect((await box(node(page, "audit"))).x).toBeGreaterThan(orders.right);
  expect((await box(node(page, "unrouted"))).y).toBeGreaterThan(orders.bottom);
  await expectAllInSight(page);
});

test("loops, ways back, parallel bindings and long names stay readable", async ({ page }) => {
  await open(page, TANGLE);
  await expect(keys(page)).toHaveCount(7);
  await expectAllInSight(page);
  for (const it of await page.locator(".node").all()) {
    const body = await box(it.locator(".body"));
    for (const line of await Promise.all((await it.locator(".name").all()).map(box))) {
      expect(line.x).toBeGreaterThan(body.x);
      expect(line.right).toBeLessThan(body.right);
      expect(line.bottom).toBeLessThan(body.bottom);
    }
  }
});

test("built-in exchanges appear when used", async ({ page }) => {
  await open(page, PAIR);
  await expect(page.locator(".node.exchange")).toHaveCount(1);
  await publish(page, { exchange: "", routing_key: "errors" });
  await expect(node(page, "")).toContainText("built in");
  await publish(page, { exchange: "amq.topic", routing_key: "a" });
  await expect(node(page, "amq.topic")).toContainText("built in");
});
