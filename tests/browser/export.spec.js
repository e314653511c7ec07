// The Export dialog, and what other programs make of its files.
import { readFile } from "node:fs/promises";
import { AWKWARD, AWKWARD_DOCUMENT, drawn } from "./support/awkward-names.js";
import { dialog, downloadOf, fileMenu } from "./support/documents.js";
import { PHONE, button, expect, open, test } from "./support/page.js";

/** @typedef {import("@playwright/test").Page} Page */

const SHOP = `title Shop
exchange orders topic alternate-exchange=unrouted
exchange unrouted fanout
queue billing
bind orders -> billing order.#
consumer invoicer billing`;

/** @param {Page} page @param {string} document @param {string} format */
async function openExport(page, document, format) {
  await open(page, document);
  await fileMenu(page, "Export…");
  await dialog(page).getByLabel("Format").selectOption(format);
}

/** @param {Page} page @param {string} label */
async function download(page, label) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, label).click()]);
  return { name: file.suggestedFilename(), content: await readFile(await file.path()) };
}

test("definitions are for a broker alone", async ({ page }) => {
  await openExport(page, SHOP, "definitions");
  const { name, content } = await download(page, "Download");
  const file = JSON.parse(content.toString());
  expect(name).toBe("definitions.json");
  expect(Object.keys(file)).toEqual(["vhosts", "exchanges", "queues", "bindings", "policies"]);
  expect(file.bindings).toMatchObject([{ vhost: "/", source: "orders", destination: "billing", routing_key: "order.#" }]);
  await expect(dialog(page)).not.toContainText("Checking whether");
  await expect(dialog(page)).not.toContainText("An import");
});

test("the dialog warns of what a broker will not import", async ({ page }) => {
  await openExport(page, `${SHOP}\nbind orders -> gone #`, "definitions");
  await expect(dialog(page)).toContainText("An import will fail on the binding from “orders” to “gone”.");
  await dialog(page).getByLabel("Format").selectOption("python");
  await expect(dialog(page)).not.toContainText("An import");
});

test("each text format downloads what it shows", async ({ page }) => {
  await openExport(page, SHOP, "text");
  for (const [format, file, part] of [
    ["java", "Topology.java", 'channel.queueBind("billing", "orders", "order.#", null);'],
    ["python", "topology.py", 'channel.queue_bind("billing", "orders", routing_key="order.#")'],
    ["mermaid", "Shop.mmd", "flowchart LR"],
    ["text", "Shop.hoplab", "bind orders -> billing order.#"],
  ]) {
    await dialog(page).getByLabel("Format").selectOption(format);
    const preview = dialog(page).getByRole("group", { name: "export" });
    await expect(preview).toContainText(part);
    const { name, content } = await download(page, "Download");
    expect([name, content.toString()]).toEqual([file, await preview.textContent()]);
  }
});

test("the engine is fetched only for cautions or a program, and again if that fails", async ({ page, pageErrors }) => {
  let asked = 0;
  await page.route("**/hoplab-engine_bg.wasm", (route) => (++asked <= 2 ? route.abort() : route.continue()));
  await open(page, SHOP);
  expect(asked).toBe(0);
  await fileMenu(page, "Export…");
  await expect(dialog(page)).toContainText("It was not judged, so it may not import");
  await expect(button(page, "Download")).toBeEnabled();
  await dialog(page).getByLabel("Format").selectOption("text");
  await expect(dialog(page)).toContainText("bind orders -> billing");
  expect(asked).toBe(1);

  await dialog(page).getByLabel("Format").selectOption("java");
  await expect(dialog(page)).toContainText("hoplab-engine_bg.wasm could not be fetched");
  await expect(button(page, "Download")).toHaveCount(0);
  await button(page, "Try again").click();
  await expect(dialog(page)).toContainText("channel.queueBind");
  await dialog(page).getByLabel("Format").selectOption("python");
  await expect(dialog(page)).toContainText("channel.queue_bind");
  expect(asked).toBe(3);
  expect(pageErrors.splice(0)).toEqual(Array(2).fill(expect.stringContaining("Failed to load resource")));
});

test("the painter is fetched only for a picture", async ({ page }) => {
  let asked = 0;
  page.on("request", (request) => (asked += Number(request.url().endsWith("hoplab-painter_bg.wasm"))));
  await openExport(page, SHOP, "python");
  await expect(dialog(page)).toContainText("channel.queue_bind");
  expect(asked).toBe(0);
  await dialog(page).getByLabel("Format").selectOption("mermaid");
  await expect(dialog(page)).toContainText("flowchart");
  expect(asked).toBe(1);
});

test("an engine whose script cannot be fetched is reported, and the other formats go on", async ({ page, pageErrors }) => {
  await page.route("**/hoplab-engine.js", (route) => route.abort());
  await openExport(page, SHOP, "python");
  await expect(dialog(page)).toContainText("hoplab-engine.js could not be fetched. If that goes on, reload the page.");
  // The dialog's cautions ask for the script too, and the browser may answer both with one request.
  expect([...new Set(pageErrors.splice(0))]).toEqual([expect.stringContaining("Failed to load resource")]);
  await dialog(page).getByLabel("Format").selectOption("text");
  await expect(dialog(page)).toContainText("bind orders -> billing");
});

test("every format fits the dialog on a phone", { tag: "@layout" }, async ({ page }) => {
  await page.setViewportSize(PHONE.viewport);
  await openExport(page, SHOP, "text");
  for (const format of ["definitions", "svg", "java"]) {
    await dialog(page).getByLabel("Format").selectOption(format);
    await expect(dialog(page).getByLabel("Format")).toBeInViewport({ ratio: 1 });
    await expect(dialog(page).locator(".output, .picture")).toBeInViewport({ ratio: 1 });
  }
});

test("the SVG is well formed, stands alone, and holds names as text", async ({ page }) => {
  await openExport(page, AWKWARD_DOCUMENT, "svg");
  const source = await downloadOf(page, () => button(page, "Download SVG").click());
  const found = await page.evaluate((source) => {
    const svg = new DOMParser().parseFromString(source, "image/svg+xml");
    const texts = (/** @type {string} */ selector) => [...svg.querySelectorAll(selector)].map((it) => it.textContent);
    const tags = new Set([...svg.querySelectorAll("*")].map((it) => it.tagName));
    return { tags: [...tags].sort(), names: texts("g > title"), keys: texts("svg > text") };
  }, source);
  const names = AWKWARD.map(drawn);
  expect(found).toEqual({ tags: ["g", "path", "rect", "svg", "text", "title"], names: [...names, ...names], keys: names });
});

test("the animated SVG is well formed, and holds keys as text", async ({ page }) => {
  await openExport(page, `${SHOP}\npublish orders "order.</style><script>&"`, "svg");
  await dialog(page).getByLabel("Animate messages").check();
  await expect(button(page, "Download PNG")).toHaveCount(0);
  await expect(dialog(page).getByRole("img", { name: "The exported picture" })).toBeVisible();
  const { name, content } = await download(page, "Download");
  const found = await page.evaluate((source) => {
    const all = [...new DOMParser().parseFromString(source, "image/svg+xml").querySelectorAll("*")];
    return { tags: [...new Set(all.map((it) => it.tagName))].sort(), last: all.slice(-2).map((it) => it.textContent) };
  }, content.toString());
  expect(name).toBe("Shop.svg");
  expect(found).toEqual({
    tags: ["circle", "g", "path", "rect", "style", "svg", "text", "title"],
    last: ["order.</style><script>&", "→ billing → invoicer"],
  });
});

test("an animated SVG moves in an img, follows the dark theme, and stands still on request", async ({ page }) => {
  const svg = await readFile("docs/demo.svg", "utf8");
  const show = (scheme) => page.setContent(`<img style="color-scheme: ${scheme}" src="data:image/svg+xml,${encodeURIComponent(svg)}">`);
  const frame = () => page.locator("img").screenshot();
  await show("light");
  const first = await frame();
  await expect.poll(async () => (await frame()).equals(first)).toBe(false);

  // Emulation does not reach into an image, so the rest looks at the file as a page.
  await page.route("**/moving.svg", (route) => route.fulfill({ contentType: "image/svg+xml", body: svg }));
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.goto("moving.svg");
  const animations = () => page.evaluate(() => document.getAnimations().length);
  expect(await animations()).toBeGreaterThan(10);
  await page.emulateMedia({ reducedMotion: "reduce", colorScheme: "dark" });
  await expect.poll(animations).toBe(0);
  await expect(page.locator("rect").first()).toHaveCSS("fill", "rgb(28, 31, 38)");
  const tags = page.locator("g:not([opacity]) > g:not([opacity]) > text");
  await expect(tags.filter({ hasText: /^order\.[a-z.]+$/ })).toHaveText(["order.pay.success"]);
});

test("the PNG is the SVG at twice the size", async ({ page }) => {
  await openExport(page, SHOP, "svg");
  const shown = dialog(page).getByRole("img", { name: "The exported picture" });
  const [svg, png] = [await download(page, "Download SVG"), await download(page, "Download PNG")];
  expect([svg.name, png.name, png.content.toString("latin1", 1, 4)]).toEqual(["Shop.svg", "Shop.png", "PNG"]);
  const size = /width="(\d+)" height="(\d+)"/.exec(svg.content.toString())?.slice(1).map((it) => 2 * Number(it));
  expect([png.content.readUInt32BE(16), png.content.readUInt32BE(20)]).toEqual(size);
  await expect(shown).toHaveJSProperty("naturalWidth", png.content.readUInt32BE(16) / 2);
  const colours = await page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context?.drawImage(image, 0, 0);
    const pixels = new DataView(context?.getImageData(0, 0, image.width, image.height).data.buffer ?? new ArrayBuffer());
    const all = new Set(Array.from({ length: pixels.byteLength / 4 }, (_, at) => pixels.getUint32(4 * at)));
    return [...all].map((it) => it.toString(16));
  }, [...png.content]);
  // The ground, then the outlines of an exchange, a queue and a consumer.
  expect(colours).toEqual(expect.arrayContaining(["ffffffff", "6741d9ff", "1864abff", "237032ff"]));
});

/** What Mermaid draws for the export: the text of each node, and of each edge.
 * @param {Page} page @param {string} source */
async function mermaidOf(page, source) {
  await openExport(page, source, "mermaid");
  const diagram = await downloadOf(page, () => button(page, "Download").click());
  await page.goto("about:blank");
  await page.addScriptTag({ path: "node_modules/mermaid/dist/mermaid.min.js" });
  await page.evaluate(async (diagram) => {
    const { mermaid } = /** @type {any} */ (window);
    // Wrapping would take spaces out of the text.
    mermaid.initialize({ flowchart: { wrappingWidth: 1000 } });
    await mermaid.parse(diagram);
    document.body.innerHTML = (await mermaid.render("drawn", diagram)).svg;
  }, diagram);
  await expect(page.locator("svg :is(a, img, b, em, strong, code, li, h1, i, math)")).toHaveCount(0);
  const texts = async (/** @type {string} */ selector) => (await page.locator(selector).allTextContents()).filter(Boolean).sort();
  return { nodes: await texts(".node"), edges: await texts("g.edgeLabel") };
}

test("Mermaid draws every kind of node and edge", async ({ page }) => {
  expect(await mermaidOf(page, `${SHOP}\nbind orders -> gone a_b`)).toEqual({
    nodes: ["billing", "gonenot declared", "invoicer1 s each", "orderstopic", "unroutedfanout"],
    edges: ["a_b", "alternate", "order.#"],
  });
});

test("Mermaid shows awkward names as they are", async ({ page }) => {
  const names = AWKWARD.map(drawn);
  expect(await mermaidOf(page, AWKWARD_DOCUMENT)).toEqual({
    nodes: names.flatMap((name) => [name, `${name}direct`]).sort(),
    edges: names.toSorted(),
  });
});
