// What a page can rely on when it has diagrams in it.
import { LOGS, SCRIPT, countsOf, expectToDeliver, html, inline, ready, test } from "./support/hosts.js";
import { DIST } from "./support/file-server.js";
import { PHONE, button, centre, expect, lab, node } from "./support/page.js";

const SPACE = '<div style="height: 3000px"></div>';

/** How many frames and timers the page asks for during ten frames. */
const workAsked = (page) =>
  page.evaluate(async () => {
    const { requestAnimationFrame, setTimeout } = window;
    let asked = 0;
    window.requestAnimationFrame = (call) => (asked++, requestAnimationFrame(call));
    window.setTimeout = (...all) => (asked++, setTimeout(...all));
    for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
    Object.assign(window, { requestAnimationFrame, setTimeout });
    return asked;
  });

const wasmRequests = (page) => {
  const urls = [];
  page.on("request", (it) => it.url().endsWith(".wasm") && urls.push(it.url()));
  return urls;
};

for (const mode of ["", "editable"]) {
  test(`the wheel and the keys stay the page's: ${mode || "compact"}`, async ({ page, host }) => {
    await host.show(inline(mode) + SPACE);
    await ready(lab(page));
    await page.evaluate(() => {
      window.keys = [];
      addEventListener("keydown", (it) => it.defaultPrevented || window.keys.push(it.key));
    });
    await page.keyboard.type("q/");
    await page.getByLabel("Routing key").click();
    await page.keyboard.type("s");
    expect(await page.evaluate("keys")).toEqual(["q", "/"]);
    expect(await countsOf(lab(page))).toEqual({ all: 0, errors: 0 });
    const { x, y } = await centre(page.locator(".canvas"));
    await page.mouse.move(x, y);
    await page.mouse.wheel(0, 100);
    await expect.poll(() => page.evaluate("scrollY")).toBe(100);
    if (!mode) return;
    const width = async () => (await node(page, "all").boundingBox()).width;
    const before = await width();
    await page.mouse.move(x, y - 100);
    await page.keyboard.down("Control");
    await page.mouse.wheel(0, -20);
    await expect.poll(width).toBeGreaterThan(before);
  });

  test.describe(() => {
    test.use(PHONE);
    test(`a finger scrolls the page: ${mode || "compact"}`, async ({ page, host, context }) => {
      await host.show(inline(mode) + SPACE);
      await ready(lab(page));
      const [{ x, y }, browser] = [await centre(node(page, "errors")), await context.newCDPSession(page)];
      await browser.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
      for (let step = 1; step <= 6; step++) await browser.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x, y: y - 20 * step }] });
      await browser.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      await expect.poll(() => page.evaluate("scrollY")).toBeGreaterThan(50);
    });
  });
}

test("the page's markup, styles, address, storage and focus are untouched", async ({ page, host }) => {
  await host.show(SPACE + inline("editable"));
  const state = () =>
    page.evaluate(() => [document.documentElement.outerHTML, document.adoptedStyleSheets.length, location.href, history.length, localStorage.length, sessionStorage.length, document.cookie]);
  const before = await state();
  await ready(lab(page));
  expect(await page.evaluate("[document.activeElement.tagName, scrollY]")).toEqual(["BODY", 0]);
  await button(page, "+ Queue").click();
  await page.keyboard.type("mine\n");
  await expectToDeliver(lab(page), "Publish", { all: 1, errors: 1, mine: 0 });
  await page.evaluate(() => dispatchEvent(new Event("pagehide")));
  expect(await state()).toEqual(before);
});

test("nothing moves as it loads", async ({ page, host }) => {
  await host.show(`${inline()}<p>Between</p>${inline('src="logs.hoplab"', "")}<p>After</p>`, { "logs.hoplab": LOGS });
  await Promise.all((await lab(page).all()).map(ready));
  await expectToDeliver(lab(page).first(), "db.error", { all: 1, errors: 1 });
  const moved = await page.evaluate(() => {
    const observer = new PerformanceObserver(() => {});
    observer.observe({ type: "layout-shift", buffered: true });
    return observer.takeRecords().flatMap((it) => it.sources.filter(({ node }) => node?.getRootNode() === document).map(({ node }) => node.nodeName));
  });
  expect(moved).toEqual([]);
});

test("the wasm waits for a diagram to come near, and one off screen does no work", async ({ page, host }) => {
  const fetched = wasmRequests(page);
  await host.show(SPACE + inline("autoplay", `${LOGS}\nconsumer reader all`));
  expect([await workAsked(page), fetched]).toEqual([0, []]);
  await lab(page).scrollIntoViewIfNeeded();
  await expect(node(page, "logs")).toBeVisible();
  expect(await workAsked(page)).toBeGreaterThan(0);
  await page.evaluate("scrollTo(0, 0)");
  await expect.poll(() => workAsked(page)).toBe(0);
  await lab(page).scrollIntoViewIfNeeded();
  await expect.poll(() => workAsked(page)).toBeGreaterThan(0);
});

test("a removed diagram frees its element and its wasm memory", async ({ page, host }) => {
  await host.show("");
  await page.evaluate(async (markup) => {
    const instantiate = WebAssembly.instantiate;
    window.held = [];
    WebAssembly.instantiate = async (...all) => {
      const instance = await instantiate(...all);
      window.held.push(new WeakRef(instance.exports.memory));
      return instance;
    };
    document.body.innerHTML = markup;
    const labs = [...document.querySelectorAll("hop-lab")];
    await Promise.all(labs.map((it) => it.publish({ exchange: "logs" })));
    window.held.push(...labs.map((it) => new WeakRef(it)));
    document.body.replaceChildren();
  }, inline("autoplay") + inline("editable"));
  expect(await page.evaluate("held.length")).toBe(4);
  const alive = async () => (await page.requestGC(), page.evaluate("held.map((it) => it.deref()?.constructor.name).filter(Boolean)"));
  await expect.poll(alive).toEqual([]);
});

test("twenty share one download, and one that fails says why in place", async ({ page, host }) => {
  const fetched = wasmRequests(page);
  await host.show(Array.from({ length: 20 }, (_, at) => (at === 1 ? inline("", "\nqueue a\nexchnge x topic") : inline())).join(""));
  const answers = await lab(page).evaluateAll((all) => Promise.all(all.map((it) => it.publish({ exchange: "logs" }).then(() => it.counts().all, () => "failed"))));
  expect(answers).toEqual(Array(20).fill(1).with(1, "failed"));
  await expect(lab(page).nth(1).getByRole("alert")).toContainText(/line 2.*exchange/is);
  await expect(lab(page).nth(1).locator("mark")).toHaveText("exchnge x topic");
  await expectToDeliver(lab(page).last(), "db.error", { all: 2, errors: 1 });
  expect(fetched).toHaveLength(1);
});

test("a missing file, lesson or wasm is named", async ({ page, host, pageErrors }) => {
  await host.show('<hop-lab src="absent.json" height="99"></hop-lab><hop-lab lesson="absent" height="99"></hop-lab><hop-lab height="99"></hop-lab>');
  await expect(page.getByRole("alert")).toHaveText([/absent.json answered 404/, /no lesson “absent”/]);
  await host.write({ "index.html": html(inline(), SCRIPT) });
  await page.route("**/*.wasm", (route) => route.abort());
  await page.goto(await host.serve({ "/hoplab/": DIST, "/": host.folder }));
  await expect(page.getByRole("alert")).toContainText(".wasm could not be fetched");
  await expect(lab(page).locator("pre")).toHaveText(LOGS);
  expect(pageErrors.splice(0).filter((it) => !it.startsWith("Failed to load resource"))).toEqual([]);
});

test("`load` fetches the engine alone, and tries again after a failure", async ({ page, host, pageErrors }) => {
  const urls = wasmRequests(page);
  await host.show("");
  const route = (text) =>
    import("/hoplab/hoplab.js")
      .then(({ load }) => load(text))
      .then((topology) => topology.route({ exchange: "logs", routing_key: "db.error" }).queues.sort(), (error) => error.message);
  await page.route("**/*.wasm", (route) => route.abort(), { times: 1 });
  expect(await page.evaluate(route, LOGS)).toContain("hoplab-engine_bg.wasm could not be fetched");
  expect(await page.evaluate(route, LOGS)).toEqual(["all", "errors"]);
  expect(urls.map((url) => url.split("/").at(-1))).toEqual(["hoplab-engine_bg.wasm", "hoplab-engine_bg.wasm"]);
  expect(pageErrors.splice(0).filter((it) => !it.startsWith("Failed to load resource"))).toEqual([]);
});
