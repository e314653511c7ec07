import { DIST } from "../browser/support/file-server.js";
import { LOGS, countsOf, expectTheme, expectToDeliver } from "../browser/support/hosts.js";
import { expect, lab } from "../browser/support/page.js";
import { BAD_PAGE, DEFINITIONS, fence } from "../browser/support/pages.js";
import { run } from "../browser/support/shell.js";
import {
  BLOCKS, BY_HAND, INSTALL, copyGenerator, expectDrawn, expectNoLeak, fromTheDialog, publishInPasted, readBlocks,
  readByHand, readPasted, recipes, test,
} from "./sites.js";

const configWith = (more) => recipes("js")[0].replace('baseUrl: "/",', `baseUrl: "/site/", onBrokenLinks: "ignore", ${more},`);
const PAGES = {
  "docs/start.md": "# Start\n\n[To the diagrams](deep/routing.mdx)\n",
  "docs/deep/routing.mdx": `---\ntitle: Routing\n---\n\n${BLOCKS}\n${BY_HAND}\n[To plain Markdown](plain.md)\n`,
  "docs/deep/plain.md": `# Plain\n\n${fence('hoplab editable title="Logs"', LOGS)}\n${BY_HAND}\n<hop-lab lesson="queue"></hop-lab>\n`,
  "docs/deep/definitions.json": DEFINITIONS,
  // So that the .md pages are not MDX.
  "docusaurus.config.js": configWith('markdown: { format: "detect" }'),
};

test("Docusaurus: a built site, a changed file and a bad block", async ({ page, browser, host, requests }) => {
  await copyGenerator(host, "docusaurus");
  const pasted = await fromTheDialog(page, host);
  await host.write({ ...PAGES, "docs/pasted-mdx.mdx": pasted, "docs/pasted-md.md": pasted });
  expect(await run(host, `${INSTALL}\ndocusaurus build`)).not.toMatch(/warning.*hoplab/is);
  await expectNoLeak(host, "build");
  const site = `${await host.serve({ "/site/": `${host.folder}/build` })}/site/docs`;
  await expectDrawn(browser, `${site}/deep/routing/`);

  for (const name of ["pasted-mdx", "pasted-md"]) {
    await page.goto(`${site}/${name}/`);
    await readPasted(page);
  }

  await page.goto(`${site}/deep/routing/`);
  await readBlocks(page);
  await readByHand(page);
  await page.getByRole("button", { name: /dark and light mode/ }).click();
  await expectTheme(page.locator("#by-hand"), "dark");

  requests.length = 0;
  await page.goto(`${site}/start/`);
  await page.locator("[data-has-hydrated=true]").waitFor();
  expect(await page.evaluate("Boolean(customElements.get('hop-lab'))")).toBe(false);
  expect(requests.filter((it) => it.endsWith(".wasm"))).toEqual([]);
  await page.evaluate("window.isSamePage = true");
  await page.getByRole("link", { name: "To the diagrams" }).click();
  await readBlocks(page);
  await readByHand(page);
  await expectTheme(page.locator("#by-hand"), "dark");
  await page.getByRole("link", { name: "To plain Markdown" }).click();
  await expect(page.getByRole("button", { name: "+ Queue" }).first()).toBeVisible();
  await readByHand(page);
  await expectToDeliver(lab(page).last(), "Send one", { tasks: 1 });
  expect(await page.evaluate("window.isSamePage")).toBe(true);

  // The page itself is unchanged, and in the cache of the first build.
  await host.write({ "docs/deep/definitions.json": DEFINITIONS.replaceAll("orders", "sales") });
  await run(host, "docusaurus build");
  await page.goto(`${site}/deep/routing/`);
  await lab(page).nth(1).evaluate((it) => it.publish({ exchange: "sales", routing_key: "paid" }));
  expect(await countsOf(lab(page).nth(1))).toEqual({ billing: 1 });

  await host.write({ "docs/bad.md": BAD_PAGE });
  await expect(run(host, "docusaurus build")).rejects.toThrow(/docs\/bad\.md:11:3: .*qeueu/);
});

test("Docusaurus: the dev server", async ({ page, host, devServer }) => {
  await copyGenerator(host, "docusaurus");
  await host.write(PAGES);
  await run(host, INSTALL);
  const origin = await devServer((port) => `docusaurus start --no-open --host 127.0.0.1 --port ${port}`, /compiled/i);
  await page.goto(`${origin}/site/docs/deep/routing`);
  await readBlocks(page);
  await readByHand(page);
});

test("Docusaurus: a fenced block and the dialog's snippets, with only the script", async ({ page, host }) => {
  await copyGenerator(host, "docusaurus");
  const config = { title: "Orders", url: "https://example.com", baseUrl: "/", presets: ["classic"], scripts: [{ src: "/hoplab/hoplab.js", type: "module" }] };
  await host.write({ "docusaurus.config.js": `export default ${JSON.stringify(config)}`, "docs/logs.md": "# Logs", "src/pages/index.md": fence("hoplab", LOGS) });
  await host.write({ "docs/pasted.md": await fromTheDialog(page, host) });
  await run(host, "docusaurus build --no-minify");
  const site = await host.serve({ "/hoplab/": DIST, "/": `${host.folder}/build` });
  await page.goto(site);
  await expectToDeliver(lab(page), "db.error", { all: 1, errors: 1 });
  await page.goto(`${site}/docs/pasted/`);
  await publishInPasted(page);
});
