import { button, counts, expect, lab, load, open, publish, test } from "./support/page.js";

const LOGS = "exchange logs fanout\nqueue b\nqueue a\nbind logs -> b\nbind logs -> a";

test("the site is one element that fills the window", async ({ page }) => {
  await open(page);
  expect(await lab(page).boundingBox()).toEqual({ x: 0, y: 0, ...page.viewportSize() });
});

test("publish resolves with sorted queues once they show the message", async ({ page }) => {
  await open(page, LOGS);
  expect(await publish(page, { exchange: "logs", body: "hi" })).toEqual({ queues: ["a", "b"] });
  expect(await counts(page)).toEqual({ a: 1, b: 1 });
  const copied = { routing_key: "nobody", headers: { CC: ["b"] } };
  expect(await publish(page, copied)).toEqual({ queues: ["b"] });
  expect(await publish(page, { routing_key: "nobody" })).toEqual({ queues: [] });
});

test("bad calls reject with the cause and change nothing", async ({ page }) => {
  await open(page, LOGS);
  await expect(load(page, "queue c\nnonsense")).rejects.toThrow(/line 2/i);
  await expect(publish(page, { exchange: "absent" })).rejects.toThrow(/absent/);
  await expect(publish(page, { routing_key: 7 })).rejects.toThrow(/routing_key/);
  expect(await counts(page)).toEqual({ a: 0, b: 0 });
});

test("a load answers a publish that is still in flight", async ({ page }) => {
  await open(page, LOGS);
  await button(page, "Pause").click();
  const inFlight = publish(page, { exchange: "logs" });
  await page.getByRole("tab", { name: "Log" }).click();
  await expect(page.locator(".log")).toContainText("Published to logs");
  await load(page, "queue c");
  expect(await inFlight).toEqual({ queues: ["a", "b"] });
  expect(await counts(page)).toEqual({ c: 0 });
});

test("a second element has its own broker, and saves nothing", async ({ page }) => {
  await open(page);
  const seen = await page.evaluate(async (text) => {
    /** @type {any} */
    const second = document.createElement("hop-lab");
    second.textContent = "queue first";
    document.body.append(second);
    await second.ready;
    const before = second.counts();
    await second.load(text);
    await second.publish({ exchange: "logs" });
    return [before, second.counts(), localStorage.length];
  }, LOGS);
  expect(seen).toEqual([{ first: 0 }, { a: 1, b: 1 }, 0]);
});

test("every request stays under the site's own path", async ({ page, baseURL }) => {
  /** @type {string[]} */
  const urls = [];
  page.on("request", (request) => urls.push(request.url()));
  await open(page, LOGS);
  await publish(page, { exchange: "logs" });
  expect(urls).toContain(`${baseURL}hoplab-web_bg.wasm`);
  expect(urls.filter((url) => !url.startsWith(String(baseURL)))).toEqual([]);
});

test("no frame is asked for at rest, or while paused", async ({ page }) => {
  await open(page, LOGS);
  const framesAsked = () =>
    page.evaluate(async () => {
      const request = window.requestAnimationFrame;
      let asked = 0;
      window.requestAnimationFrame = (draw) => {
        asked++;
        return request(draw);
      };
      for (let frame = 0; frame < 10; frame++) await new Promise(request);
      window.requestAnimationFrame = request;
      return asked;
    });
  await publish(page, { exchange: "logs" });
  await expect.poll(framesAsked).toBe(0);
  await button(page, "Pause").click();
  await button(page, "Publish").click();
  expect(await framesAsked()).toBe(0);
  await page.getByLabel("Speed").selectOption("0.25");
  await button(page, "Play").click();
  expect(await framesAsked()).toBeGreaterThan(0);
});
