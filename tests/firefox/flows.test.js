// Draws, publishes and embeds in Firefox, and leaves screenshots in target/firefox/.

import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { DIST, serve } from "../browser/support/file-server.js";
import { ENTER, launch } from "./driver.js";

/** In the page: the middle and the text of the first visible part that has this text. */
function part(selector, text) {
  const all = document.querySelector("hop-lab")?.shadowRoot?.querySelectorAll(selector) ?? [];
  const found = [...all].find((it) => it.textContent.includes(text) && it.getBoundingClientRect().width);
  const box = found?.getBoundingClientRect();
  return box && { x: box.x + box.width / 2, y: box.y + box.height / 2, text: found.textContent };
}

for (const scheme of ["light", "dark"]) {
  test(`draw, publish and embed, ${scheme}`, async (context) => {
    const folder = await mkdtemp(path.join(tmpdir(), "hoplab-host-"));
    const [site, host] = [await serve({ "/": DIST }, { headers: { "Access-Control-Allow-Origin": "*" } }), await serve({ "/": folder })];
    context.after(() => Promise.all([site.close(), host.close(), rm(folder, { recursive: true })]));
    const firefox = await launch(scheme);
    context.after(firefox.close);
    const find = (selector, text = "") => firefox.until(part, selector, text);
    const press = async (selector, text) => firefox.click(await find(selector, text));
    const expectOneMessage = async (screenshot) => {
      const counts = await firefox.until(async () => {
        const counts = await document.querySelector("hop-lab").counts();
        return Object.values(counts).some(Boolean) && counts;
      });
      assert.deepEqual(counts, { queue: 1 });
      await firefox.screenshot(screenshot);
    };

    await firefox.goto(site.origin);
    await find(".verdict");
    await firefox.screenshot("example");
    await press("button", "File");
    await press(".menu button", "New");
    await press(".palette button", "Exchange");
    await firefox.type(`logs${ENTER}`);
    await firefox.drag(await find("[data-name=logs] .handle"), { x: 760, y: 300 });
    await firefox.type(`*.error${ENTER}`);
    await press("#routing-key");
    await firefox.type(`db.error${ENTER}`);
    await expectOneMessage("drawn");

    await press("button", "Embed");
    const snippets = { element: await find("pre", "<script"), iframe: await find("pre", "<iframe") };
    await firefox.screenshot("snippets");
    for (const [name, { text }] of Object.entries(snippets)) {
      const head = '<!doctype html><meta charset="utf-8"><meta name="color-scheme" content="light dark">';
      await writeFile(path.join(folder, `${name}.html`), `${head}<body style="max-width: 760px"><h1>Logs</h1>${text}`);
      await firefox.goto(`${host.origin}/${name}.html`);
      if (name === "iframe") await firefox.enterFrame();
      await press("#routing-key");
      await firefox.type(`db.error${ENTER}`);
      await expectOneMessage(name);
    }
  });
}
