import { DIST } from "../browser/support/file-server.js";
import { LOGS, SCRIPT, expectTheme, expectToDeliver } from "../browser/support/hosts.js";
import { expect, lab } from "../browser/support/page.js";
import { BAD_PAGE, DEFINITIONS, fence } from "../browser/support/pages.js";
import { run } from "../browser/support/shell.js";
import {
  BLOCKS, BY_HAND, INSTALL, copyGenerator, expectDrawn, expectNoLeak, fromTheDialog, readBlocks, readByHand, readPasted,
  recipes, test,
} from "./sites.js";

const TABS = `::: code-group\n\n${fence("hoplab [Diagram]", LOGS)}\n${fence("text [Words]", "two queues")}\n:::\n`;
const PAGES = {
  ".vitepress/config.mjs": recipes("js")[1].replace("export default {", '$& base: "/site/",'),
  "index.md": "# Start\n\n[To the diagrams](deep/routing.md)\n",
  "deep/routing.md": `---\ntitle: Routing\n---\n\n${BLOCKS}\n${BY_HAND}\n[To the tabs](tabs.md)\n`,
  "deep/tabs.md": `${TABS}\n{{ sum }}\n\n<script setup lang="ts">\nconst sum: string = "Its own script"\n</script>\n`,
  "deep/definitions.json": DEFINITIONS,
};

test.beforeEach(({ host }) => copyGenerator(host, "vitepress"));

test("VitePress: a built site and a bad block", async ({ page, browser, host, requests }) => {
  await host.write({ ...PAGES, "pasted.md": await fromTheDialog(page, host) });
  await run(host, INSTALL);
  expect(await run(host, "vitepress build")).not.toMatch(/not loaded|warn/i);
  await expectNoLeak(host, ".vitepress/dist");
  const site = `${await host.serve({ "/site/": `${host.folder}/.vitepress/dist` })}/site`;
  await expectDrawn(browser, `${site}/deep/routing.html`);

  await page.goto(`${site}/pasted.html`);
  await readPasted(page);

  await page.goto(`${site}/deep/routing.html`);
  await readBlocks(page);
  await readByHand(page);
  await page.getByRole("switch").first().click();
  await expectTheme(page.locator("#by-hand"), "dark");

  requests.length = 0;
  await page.goto(`${site}/`);
  await page.waitForFunction("document.querySelector('#app').__vue_app__");
  expect(await page.evaluate("Boolean(customElements.get('hop-lab'))")).toBe(false);
  expect(requests.filter((it) => it.endsWith(".wasm"))).toEqual([]);
  await page.evaluate("window.isSamePage = true");
  await page.getByRole("link", { name: "To the diagrams" }).click();
  await readBlocks(page);
  await readByHand(page);
  await expectTheme(page.locator("#by-hand"), "dark");
  await page.getByRole("link", { name: "To the tabs" }).click();
  await expect(page.getByText("Its own script")).toBeVisible();
  await expectToDeliver(lab(page), "db.error", { all: 1, errors: 1 });
  await page.getByText("Words", { exact: true }).click();
  await expect(lab(page)).toBeHidden();
  expect(await page.evaluate("window.isSamePage")).toBe(true);

  await host.write({ "bad.md": BAD_PAGE });
  await expect(run(host, "vitepress build")).rejects.toThrow(/bad\.md:11:3: .*qeueu/);
  await host.write({ "bad.md": "# Bad\n\n<!--@include: ./part.txt-->\n", "part.txt": `A part\n\n${fence("hoplab", "qeueu b")}` });
  await expect(run(host, "vitepress build")).rejects.toThrow(/part\.txt:4:1: .*qeueu/);
});

test("VitePress: the dev server, which follows a changed file", async ({ page, host, devServer }) => {
  await host.write(PAGES);
  await run(host, INSTALL);
  const origin = await devServer((port) => `vitepress dev --host 127.0.0.1 --port ${port}`, /127\.0\.0\.1/);
  await page.goto(`${origin}/site/deep/routing.html`);
  await readBlocks(page);
  await readByHand(page);
  await host.write({ "deep/definitions.json": DEFINITIONS.replaceAll("orders", "sales") });
  await lab(page).nth(1).scrollIntoViewIfNeeded();
  await expect(lab(page).nth(1).locator(".canvas [data-name=sales]")).toBeVisible();
});

test("VitePress: a fenced block with only the script", async ({ page, host }) => {
  const config = `export default { transformHtml: (html) => html.replace("</title>", ${JSON.stringify(`</title>${SCRIPT}`)}) }`;
  await host.write({ ".vitepress/config.mjs": config, "index.md": `${fence("hoplab", LOGS)}\nAfter {{ 1 + 1 }}\n` });
  await run(host, "vitepress build");
  await page.goto(await host.serve({ "/hoplab/": DIST, "/": `${host.folder}/.vitepress/dist` }));
  await expectToDeliver(lab(page), "db.error", { all: 1, errors: 1 });
});
