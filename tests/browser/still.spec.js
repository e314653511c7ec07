// The element with its diagram already drawn inside it, from `render` and `hoplab convert --to html`.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { mkdir, symlink } from "node:fs/promises";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { DIST } from "./support/file-server.js";
import { LOGS, SCRIPT, expectTheme, expectToDeliver, html, ready, test } from "./support/hosts.js";
import { PHONE, expect, lab } from "./support/page.js";

const { render } = await import(pathToFileURL(path.join(DIST, "render.js")));

const fanOut = (count) =>
  ["exchange events topic", ...Array.from({ length: count }, (_, at) => `queue service-${at}\nbind events -> service-${at} *.kind${at}.#`)].join("\n");
const CHAIN = `exchange orders topic
exchange payments direct
queue billing x-dead-letter-exchange=payments
queue audit
queue parked
bind orders -> billing order.*.success
bind orders -> audit order.#
bind payments -> parked failed
producer shop -> orders
send shop order.pay.success
consumer biller billing
publish orders order.pay.success`;

const column = (width, body) => `<body style="margin:0"><div style="width:${width}px;margin:0 16px">${body}</div><p id="after">After</p>`;

/** Holds every wasm back, and gives the function that lets it through. */
async function holdWasm(page) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/*.wasm", (route) => released.then(() => route.continue()));
  return release;
}

/** Where the outline of each node is, in the picture or else in the live diagram. */
const outlines = (element, isLive) =>
  element.evaluate((lab, isLive) => {
    const found = isLive ? lab.shadowRoot.querySelectorAll(".node > .body") : lab.querySelectorAll("g > title + path");
    const boxes = [...found].map((it) => it.getBoundingClientRect()).filter((it) => it.width > 0);
    const room = lab.getBoundingClientRect();
    return boxes.filter((it) => it.top < room.bottom && it.left < room.right).flatMap(({ x, y, width, height }) => [x, y, width, height]);
  }, isLive);

async function expectNoJump(page, host, width, elements) {
  const release = await holdWasm(page);
  await host.show(column(width, elements.join("")));
  const labs = await lab(page).all();
  const before = await Promise.all(labs.map((it) => outlines(it, false)));
  const after = await page.locator("#after").boundingBox();
  release();
  for (const [at, element] of labs.entries()) {
    await ready(element);
    await expect(element.locator(".hoplab-still")).toBeHidden();
    const now = await outlines(element, true);
    expect(now.length, `diagram ${at}`).toBeGreaterThan(0);
    expect(now, `diagram ${at}`).toEqual(before[at].map((pixels) => expect.closeTo(pixels, -0.4)));
  }
  expect(await page.locator("#after").boundingBox()).toEqual(after);
}

const SAMPLES = () => [
  render(LOGS),
  render(CHAIN),
  render(CHAIN, { focus: "audit", height: 400 }),
  render(fanOut(12), { height: "25rem" }),
  render(readFileSync("tests/layouts/shop.hoplab", "utf8")),
];

for (const width of [690, 780, 500, 1100]) {
  test(`it comes alive with each node where it was, in a column of ${width} px`, ({ page, host }) => expectNoJump(page, host, width, SAMPLES()));
}

test("it does so in a narrow window with a mouse", async ({ page, host }) => {
  await page.setViewportSize(PHONE.viewport);
  await expectNoJump(page, host, 358, SAMPLES());
});

test.describe("on a phone", () => {
  test.use(PHONE);
  test("it comes alive with each node where it was", ({ page, host }) => expectNoJump(page, host, 358, SAMPLES()));
});

test("every frame has a diagram and none says Loading, also through innerHTML", async ({ page, host }) => {
  await host.show("");
  const frames = await page.evaluate(async (markup) => {
    document.body.innerHTML = markup;
    const [element, seen] = [document.querySelector("hop-lab"), []];
    const shows = (root, selector) => [...root.querySelectorAll(selector)].some((it) => it.checkVisibility({ opacityProperty: true }) && it.getBoundingClientRect().width);
    while (seen.at(-1) !== "live") {
      await new Promise(requestAnimationFrame);
      seen.push(shows(element, "text") ? "still" : shows(element.shadowRoot, ".node") ? "live" : element.shadowRoot.textContent);
    }
    return [...new Set(seen)];
  }, render(LOGS));
  expect(frames).toEqual(["still", "live"]);
  await expectToDeliver(lab(page), "db.error", { all: 1, errors: 1 });
});

test.describe("with no script", () => {
  test.use({ javaScriptEnabled: false });

  test("one picture shows, readable and named, whatever the page's styles are", async ({ page, host }) => {
    const styles = "<style>body{font:italic 30px serif;letter-spacing:9px} svg{display:inline;max-width:50%;height:auto} span{color:red}</style>";
    await host.show(styles + column(690, render(CHAIN) + render(fanOut(12))));
    for (const element of await lab(page).all()) {
      await expect(element.locator("svg:visible")).toHaveCount(1);
      const sizes = await element.locator("text:visible").evaluateAll((all) => all.map((it) => parseFloat(getComputedStyle(it).fontSize) * it.getScreenCTM().a));
      expect(Math.min(...sizes)).toBeGreaterThanOrEqual(11);
      await expect(element.locator("text:visible").first()).toHaveCSS("letter-spacing", "normal");
    }
    await expect(page.getByRole("img").first()).toHaveAccessibleName(/^Diagram of 2 exchanges, 3 queues.*queue billing/);
  });
});

test("its colours are the live ones: by the page's text, the attribute, or the page's properties", async ({ page, host }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  const release = await holdWasm(page);
  const cases = [
    ["color:#222", {}, "light"],
    ["color:#ccd", {}, "dark"],
    ["color:#222", { theme: "dark" }, "dark"],
    ["color:#ccd", { theme: "light" }, "light"],
    ["color:#222;--hoplab-exchange:#00695c", {}, "light"],
  ];
  await host.show(cases.map(([style, options]) => `<div style="${style}">${render(LOGS, options)}</div>`).join(""));
  const paints = (locator) =>
    locator.first().evaluate((shape) => {
      const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
      return ["fill", "stroke"].map((paint) => {
        // A canvas resolves no `currentColor`, and an element's `color` does.
        shape.style.setProperty("outline-color", getComputedStyle(shape)[paint]);
        pen.fillStyle = getComputedStyle(shape).outlineColor;
        pen.fillRect(0, 0, 1, 1);
        return [...pen.getImageData(0, 0, 1, 1).data];
      });
    });
  const labs = await lab(page).all();
  const before = await Promise.all(labs.map((it) => paints(it.locator("svg:visible g > title + path"))));
  release();
  for (const [at, element] of labs.entries()) {
    await ready(element);
    await expectTheme(element, cases[at][2]);
    expect(await paints(element.locator(".node > .body")), cases[at][0]).toEqual(before[at]);
  }
});

test("the picture stays when the wasm cannot be fetched, and the failure is said", async ({ page, host, pageErrors }) => {
  await page.route("**/*.wasm", (route) => route.abort());
  await host.show(render(LOGS));
  await expect(page.getByRole("alert")).toContainText("hoplab-player_bg.wasm could not be fetched");
  await expect(lab(page).locator("text:visible", { hasText: "errors" })).toHaveCount(1);
  expect(pageErrors.splice(0).filter((it) => !it.startsWith("Failed to load resource"))).toEqual([]);
});

test("the wasm and its glue are asked for before any other script has come", async ({ page, host }) => {
  const asked = [];
  page.on("request", (request) => asked.push(request.url().split("/").at(-1)));
  await page.route(/\/(running|wasm)\.js$/, () => {});
  await host.write({ "index.html": html(render(LOGS), SCRIPT) });
  await page.goto(await host.serve({ "/hoplab/": DIST, "/": host.folder }), { waitUntil: "commit" });
  await expect.poll(() => asked).toEqual(expect.arrayContaining(["hoplab-player_bg.wasm", "hoplab-player.js", "running.js", "wasm.js"]));
});

test("the source comes through a minifier whole, and attributes still take effect", async ({ page, host }) => {
  const text = 'exchange x topic\nqueue "a  {{ b }} <i>"\nbind x -> "a  {{ b }} <i>" *.cn.*\npublish x a.cn.b';
  await host.show(render(text).replace(/\s+/g, " ").replace(/> </g, "><"));
  await expectToDeliver(lab(page), "a.cn.b", { "a  {{ b }} <i>": 1 });
  await lab(page).evaluate((it) => it.setAttribute("height", "555"));
  await expect(lab(page)).toHaveCSS("height", "555px");
});

test("the command line's output works in a page of its own", async ({ page, host }) => {
  const hoplab = `${process.env.CARGO_TARGET_DIR ?? "target"}/debug/hoplab`;
  const output = execFileSync(hoplab, ["convert", "-", "--to", "html", "--script", "/hoplab/hoplab.js"], { input: LOGS, encoding: "utf8" });
  expect(output).toContain(render(LOGS));
  await host.show("", { "index.html": html(output, "") });
  await expectToDeliver(lab(page), "db.error", { all: 1, errors: 1 });
});

test("an editable one and a lesson come alive as the editor, and the page stays put", async ({ page, host }) => {
  const release = await holdWasm(page);
  await host.show(column(690, render(LOGS, { editable: true }) + render(readFileSync("www/lessons/topic.hoplab", "utf8"))));
  await expect(lab(page).locator("svg:visible")).toHaveCount(2);
  const after = await page.locator("#after").boundingBox();
  release();
  await Promise.all((await lab(page).all()).map(ready));
  await expect(page.locator(".embedded")).toHaveCount(2);
  await expect(page.locator(".lesson")).toHaveCount(1);
  expect(await page.locator("#after").boundingBox()).toEqual(after);
});

test("under Node the package renders, routes, and throws with the place", async ({ host }) => {
  await mkdir(path.join(host.folder, "node_modules"));
  await symlink(DIST, path.join(host.folder, "node_modules/hoplab"));
  await host.write({
    "main.mjs": `import { load, render } from "hoplab";
      import * as alone from "hoplab/render";
      const { queues } = (await load(${JSON.stringify(LOGS)})).route({ exchange: "logs", routing_key: "db.info" });
      try {
        render("queue a\\nexchange x topik");
      } catch (error) {
        console.log(JSON.stringify([queues, render === alone.render, error instanceof Error, error.line, error.column, error.message]));
      }`,
  });
  const printed = JSON.parse(execFileSync("node", ["main.mjs"], { cwd: host.folder, encoding: "utf8" }));
  expect(printed).toEqual([["all"], true, true, 2, 12, expect.stringContaining("“topik” is no type")]);
});
