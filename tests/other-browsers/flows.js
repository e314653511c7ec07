// What a user does in each of the other browsers. It leaves screenshots in target/firefox/ or target/webkit/.

import assert from "node:assert/strict";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { DIST, serve } from "../browser/support/file-server.js";
import { User } from "./user.js";
import { ENTER, eventually } from "./webdriver.js";

const { render } = await import(pathToFileURL(path.join(DIST, "render.js")));
const ROOT = new URL("../../", import.meta.url);
const HEAD = '<!doctype html><meta charset="utf-8"><meta name="color-scheme" content="light dark">';

/** Draws the exchange `logs` on a blank canvas, and binds a new queue to it. Gives that queue's name. @param {User} user */
async function drawLogs(user) {
  await user.press(".palette button", "Exchange");
  await user.browser.type(`logs${ENTER}`);
  await user.browser.drag(await user.find("[data-name=logs] .handle"), { x: 760, y: 300 });
  await user.find(".inline input");
  await user.browser.type(`*.error${ENTER}`);
  await user.find(".inline[data-label=Name] input");
  await user.browser.type(`errors${ENTER}`);
  return "errors";
}

/** In the page: where the outline of each node is, in the picture or else in the live diagram, and where the page ends. */
function outlines(isLive) {
  const lab = document.querySelector("hop-lab");
  const found = isLive ? lab.shadowRoot.querySelectorAll(".node > .body") : lab.querySelectorAll("g > title + path");
  // In Firefox, a bounding rectangle has room for the stroke's corners too.
  const corners = [...found].filter((it) => it.getBoundingClientRect().width).flatMap((shape) => {
    const { x, y, width, height } = shape.getBBox();
    return [new DOMPoint(x, y), new DOMPoint(x + width, y + height)].map((it) => it.matrixTransform(shape.getScreenCTM()));
  });
  return [...corners.flatMap(({ x, y }) => [x, y]), document.body.offsetHeight];
}

/** In the page: whether the background of the picture, or else of the live diagram, is dark. */
function isDark(isLive) {
  const lab = document.querySelector("hop-lab");
  const pen = document.createElement("canvas").getContext("2d");
  const part = isLive ? lab.shadowRoot.querySelector(".app") : lab.querySelector(".hoplab-still");
  // A canvas resolves no `currentColor`, and an element's `color` does.
  const probe = part.appendChild(document.createElement("i"));
  probe.style.color = getComputedStyle(part).backgroundColor;
  pen.fillStyle = getComputedStyle(probe).color;
  probe.remove();
  pen.fillRect(0, 0, 1, 1);
  return pen.getImageData(0, 0, 1, 1).data[0] < 128;
}

/** @param {string} name
 * @param {(scheme: string, downloads: string) => ReturnType<typeof import("./webdriver.js").drive>} launch */
export function testFlows(name, launch) {
  for (const scheme of ["light", "dark"]) describe(`${name}, ${scheme}`, () => flows(name, scheme, launch));
}

/** Each test goes on from the one before it, as a user would. */
function flows(name, scheme, launch) {
  let folder, site, host, browser, user, queue;

  before(async () => {
    folder = await mkdtemp(path.join(tmpdir(), "hoplab-host-"));
    site = await serve({ "/": DIST }, { headers: { "Access-Control-Allow-Origin": "*" } });
    host = await serve({ "/hoplab/": DIST, "/": folder });
    browser = await launch(scheme, folder);
    user = new User(browser);
    await browser.resize(1366, 768);
  });
  afterEach(async () => assert.deepEqual(await user.errors(), []));
  after(() => Promise.all([site?.close(), host?.close(), browser?.close()]).finally(() => rm(folder, { recursive: true })));

  async function screenshot(what) {
    await mkdir(new URL(`target/${name}/`, ROOT), { recursive: true });
    await writeFile(new URL(`target/${name}/${what}-${scheme}.png`, ROOT), await browser.screenshot());
  }

  async function showPage(file, body) {
    // A frame is in the window's corner, since WebKit's driver measures a click from there even within the frame.
    await writeFile(path.join(folder, file), `${HEAD}<body style="max-width: 690px; margin: 0">${body}<p>And so on.</p>`);
    await user.visit(`${host.origin}/${file}`);
  }

  async function expectToPublish(what) {
    assert.deepEqual(await user.publish("db.error"), { [queue]: 1 });
    await screenshot(what);
  }

  test("drawing and publishing", async (context) => {
    context.diagnostic(browser.version);
    await user.visit(site.origin);
    await user.find(".verdict");
    assert.equal(await browser.run(isDark, true), scheme === "dark");
    await screenshot("example");
    await user.fileMenu("New");
    queue = await drawLogs(user);
    await expectToPublish("drawn");
  });

  test("saving: the drawing outlasts a reload", async () => {
    await user.find(".status", "saved");
    await user.reload();
    await user.find(".label", "*.error");
    await expectToPublish("reloaded");
  });

  test("saving as a file", async () => {
    await user.fileMenu("Save as a file");
    const text = await eventually("the download", () => readFile(path.join(folder, "Untitled.json"), "utf8").catch(() => ""));
    assert.deepEqual(JSON.parse(text).bindings.map((it) => [it.source, it.destination, it.routing_key]), [["logs", queue, "*.error"]]);
  });

  test("a link, where nothing is saved", async () => {
    await user.visit(site.origin);
    await user.fileMenu("Share link");
    const { text } = await user.find("pre", "#v=1");
    await screenshot("sharing");
    await user.visit(`${host.origin}/hoplab/${new URL(text).hash}`);
    await user.find(".label", "*.error");
    await expectToPublish("link");
  });

  test("the Embed dialog's preview, element and iframe", async () => {
    await user.visit(site.origin);
    await user.press("button", "Embed");
    const snippets = { element: await user.find("pre", "<script"), iframe: await user.find("pre", "<iframe") };
    await browser.until(() => {
      const preview = document.querySelector("hop-lab").shadowRoot.querySelector("iframe")?.contentDocument;
      return Boolean(preview?.querySelector("hop-lab")?.shadowRoot?.querySelector("[data-name=logs]"));
    });
    await screenshot("snippets");
    for (const [kind, { text }] of Object.entries(snippets)) {
      await showPage(`${kind}.html`, text);
      if (kind === "iframe") await user.enterFrame();
      await expectToPublish(kind);
    }
  });

  test("an element that is drawn ahead comes alive in place", async () => {
    await showPage("ahead.html", render(await readFile(new URL("www/examples/orders.hoplab", ROOT), "utf8")));
    const still = await browser.run(outlines, false);
    await screenshot("ahead");
    assert.equal(await browser.run(isDark, false), scheme === "dark");
    await browser.run(() => void document.head.append(Object.assign(document.createElement("script"), { type: "module", src: "/hoplab/hoplab.js" })));
    await browser.until(() => document.querySelector("hop-lab").ready?.then(() => true));
    const live = await browser.run(outlines, true);
    await screenshot("alive");
    assert.equal(await browser.run(isDark, true), scheme === "dark");
    assert.ok(live.length > 4 && live.length === still.length, `${still} became ${live}`);
    assert.ok(live.every((pixels, at) => Math.abs(pixels - still[at]) < 1.3), `${still} became ${live}`);
    assert.equal((await user.publish("order.pay.success")).billing, 1);
  });

  test("the README's picture moves in an <img>", async () => {
    await writeFile(path.join(folder, "demo.svg"), await readFile(new URL("docs/demo.svg", ROOT)));
    await showPage("picture.html", '<img src="demo.svg" alt="">');
    await browser.until(() => document.querySelector("img").naturalWidth);
    const frames = new Set();
    await eventually("waiting for it to move", async () => frames.add((await browser.screenshot()).toString("base64")).size > 5);
    await screenshot("picture");
  });

  test("saving: a document too large for localStorage outlasts a reload", async () => {
    await user.visit(site.origin);
    await user.find("[data-name=logs]");
    await browser.run(() => document.querySelector("hop-lab").load(JSON.stringify({ queues: [{ name: "huge", note: "x".repeat(6 << 20) }] })));
    await user.find("[data-name=huge]");
    await user.find(".status", "saved");
    await user.reload();
    await user.find("[data-name=huge]");
  });
}
