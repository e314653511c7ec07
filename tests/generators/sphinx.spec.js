import { LOGS, examples, expectTheme, expectToDeliver } from "../browser/support/hosts.js";
import { expect, lab } from "../browser/support/page.js";
import { BAD_PAGE, DEFINITIONS, fence } from "../browser/support/pages.js";
import { DOWNLOAD, run } from "../browser/support/shell.js";
import { BLOCKS, INSTALL, expectDrawn, expectNoLeak, readBlocks, test } from "./sites.js";

const [EXTENSION, SCRIPT_ALONE] = examples("python", "docs/generators.md");
const [DIRECTIVE] = examples("rst", "docs/generators.md");
const CONF = 'extensions = ["myst_parser"]\n';
const INDEX = "Start\n=====\n\n.. toctree::\n   :glob:\n\n   deep/*\n";
const codeBlock = (text) => `.. code-block:: hoplab\n   :linenos:\n   :caption: Logs\n\n${text.replace(/^/gm, "   ")}\n`;
const build = (flags = "-W", builder = "html") => `"$GENERATORS/sphinx/bin/sphinx-build" -M ${builder} . _build ${flags}`;

test("Sphinx: the extension, in MyST and reStructuredText", async ({ page, browser, host, requests }) => {
  await host.write({
    "package.json": '{ "private": true }',
    "conf.py": CONF + EXTENSION,
    "index.rst": INDEX,
    "deep/myst.md": `# Routing\n\n${BLOCKS}`,
    "deep/rest.rst": `Logs\n====\n\n${DIRECTIVE}\n${codeBlock(LOGS)}`,
    "deep/definitions.json": DEFINITIONS,
  });
  await run(host, `${INSTALL}\n${build()}`);
  await expectNoLeak(host, "_build/html");
  const site = `${await host.serve({ "/site/": `${host.folder}/_build/html` })}/site`;
  await expectDrawn(browser, `${site}/deep/myst.html`);
  await page.goto(`${site}/`);
  expect(requests.filter((it) => it.includes("hoplab"))).toEqual([]);
  await page.getByRole("link", { name: "Routing" }).first().click();
  await readBlocks(page);
  await page.goto(`${site}/deep/rest.html`);
  await expectToDeliver(lab(page).first(), "started", { archive: 1 });
  await expectToDeliver(lab(page).last(), "db.error", { all: 1, errors: 1 });
  // The default theme has no dark mode.
  await page.addStyleTag({ content: "div.body { color: white; background: black }" });
  await expectTheme(lab(page).last(), "dark");

  await host.write({ "deep/definitions.json": DEFINITIONS.replaceAll("orders", "sales") });
  expect(await run(host, `${build()}\ncat _build/html/deep/myst.html`)).toContain("sales");
  expect(await run(host, `${build("-W", "text")}\ncat _build/text/deep/rest.txt`)).toContain("bind logs -> archive");

  await host.write({ "deep/bad.md": BAD_PAGE, "deep/worse.rst": `Bad\n===\n\n${codeBlock("queue a\nqeueu b")}\n.. hoplab:: fcous=a\n\n   queue a\n` });
  // The second build has nothing new to read.
  for (const flags of ["-j 2", ""]) {
    await expect(run(host, build(flags))).rejects.toThrow(/bad\.md:11:3: .*qeueu.*worse\.rst:9:4: .*qeueu.*worse\.rst:11: .*fcous/s);
  }
});

test("Sphinx: the script alone", async ({ page, host }) => {
  await host.write({
    "conf.py": `${CONF}${SCRIPT_ALONE}`,
    "index.rst": `${INDEX}\n${codeBlock(LOGS)}`,
    "deep/myst.md": `# Routing\n\n${fence("hoplab", LOGS)}`,
  });
  await run(host, `(mkdir _static; cd _static; ${DOWNLOAD}; ${examples("sh")[0]})\n${build()}`);
  const site = `${await host.serve({ "/site/": `${host.folder}/_build/html` })}/site`;
  for (const address of [`${site}/`, `${site}/deep/myst.html`]) {
    await page.goto(address);
    await expectToDeliver(lab(page), "db.error", { all: 1, errors: 1 });
    await expect(page.locator(".highlight-hoplab")).toBeHidden();
  }
});
