// The recipes of docs/embedding.md and docs/generators.md, run as they are written, with the real tools.
import { readFile } from "node:fs/promises";
import path from "node:path";
import { fileMenu, outputText } from "./support/documents.js";
import {
  LOGS, countsOf, examples, expectReadable, expectTheme, expectToDeliver, html, inline, logOf, promisedBy, ready,
  test,
} from "./support/hosts.js";
import { PHONE, button, expect, lab, open } from "./support/page.js";
import { DOWNLOAD, run } from "./support/shell.js";

const downloaded = (script) => `${DOWNLOAD}\n${script}`;
const [, MDBOOK, MKDOCS] = examples("sh", "docs/generators.md").map(downloaded);
const [UNPACK, CONVERT, NPM] = examples("sh").map(downloaded);
const fence = (info, text = LOGS) => `\`\`\`${info}\n${text}\n\`\`\`\n`;
const RETRY = `exchange work direct
exchange retry fanout
queue jobs x-dead-letter-exchange=retry
queue waiting x-message-ttl=2000 x-dead-letter-exchange=work
bind work -> jobs job
bind retry -> waiting
consumer worker jobs
publish work job`;
const PAGE = `# Routing\n\n${examples("markdown").join("\nAnd then:\n\n")}\n${fence("hoplab", RETRY)}\n[Onward](next.md)\n`;

test.describe.configure({ timeout: 120_000 });

/** Publishes into the manual's two Markdown examples. */
async function readPage(page) {
  await expect(lab(page)).toHaveCount(3);
  await expectToDeliver(lab(page).first(), "error", { errors: 1, archive: 1 });
  await lab(page).nth(1).scrollIntoViewIfNeeded();
  await ready(lab(page).nth(1));
  await expect.poll(async () => (await countsOf(lab(page).nth(1))).store).toBeGreaterThan(0);
}

test("mdBook, also with the Embed dialog's Markdown block", async ({ page, host }) => {
  await open(page, LOGS);
  await fileMenu(page, "Embed");
  const block = await outputText(page, "Markdown block");
  await host.write({
    "book.toml": '[book]\ntitle = "Book"',
    "src/SUMMARY.md": "- [Routing](deep/routing.md)\n- [Next](deep/next.md)",
    "src/deep/routing.md": PAGE,
    "src/deep/next.md": `# Next\n\n${block}\n\n${fence("hoplab,editable,height=640,theme=light")}`,
  });
  await run(host, MDBOOK);
  await page.goto(`${await host.serve({ "/book/": `${host.folder}/book` })}/book/deep/routing.html`);
  await readPage(page);
  // These keys would turn the page and open the search.
  await page.getByLabel("Routing key").first().press("ArrowRight");
  await page.keyboard.type("s");
  await expect(page.getByLabel("Routing key").first()).toBeFocused();
  await page.getByRole("button", { name: "Change theme" }).click();
  await page.getByRole("menuitem", { name: "Navy" }).click();
  await lab(page).first().scrollIntoViewIfNeeded();
  await expectTheme(lab(page).first(), "dark");
  await page.getByRole("link", { name: "Onward" }).click();
  await page.waitForURL("**/next.html");
  await expectToDeliver(lab(page).first(), "db.error", { all: 1, errors: 1 });
  await lab(page).last().scrollIntoViewIfNeeded();
  await expect(button(page, "+ Queue")).toBeVisible();
  await expect(lab(page).last()).toHaveCSS("height", "640px");
  await expectTheme(lab(page).last(), "light");
});

test("MkDocs: dark, with instant navigation, on a desktop and a phone", async ({ page, host }) => {
  const origin = await host.serve({ "/docs/": `${host.folder}/site` });
  const theme = "theme:\n  name: material\n  font: false\n  palette: { scheme: slate }\n  features: [navigation.instant, content.code.copy]";
  await host.write({
    "mkdocs.yml": `site_name: Docs\nsite_url: ${origin}/docs/\nstrict: true\n${theme}\n${examples("yaml", "docs/generators.md")[0]}`,
    "docs/index.md": PAGE,
    "docs/next.md": `# Next\n\n<div>${inline('src="../logs.hoplab"', "")}</div>\n\n${fence('{.hoplab .editable height="640" theme="light"}')}`,
    "docs/logs.hoplab": LOGS,
  });
  await run(host, MKDOCS);
  await page.goto(`${origin}/docs/`);
  await readPage(page);
  for (const viewport of [page.viewportSize(), PHONE.viewport]) {
    await page.setViewportSize(viewport);
    for (const diagram of await lab(page).all()) {
      await diagram.scrollIntoViewIfNeeded();
      await expectTheme(diagram, "dark");
      await expectReadable(diagram);
    }
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(viewport.width);
  }
  await page.evaluate("window.isSamePage = true");
  await page.getByRole("link", { name: "Onward" }).click();
  await expect(lab(page)).toHaveCount(2);
  await expectToDeliver(lab(page).first(), "db.error", { all: 1, errors: 1 });
  await lab(page).last().scrollIntoViewIfNeeded();
  await expect(button(page, "+ Queue")).toBeVisible();
  await expect(lab(page).last()).toHaveCSS("height", "640px");
  await expectTheme(lab(page).last(), "light");
  expect(await page.evaluate("window.isSamePage")).toBe(true);
});

test("a release's package and command line give a page with a diagram drawn ahead", async ({ page, host }) => {
  await host.write({ "orders.hoplab": await readFile("www/examples/orders.hoplab", "utf8") });
  const programs = path.resolve(process.env.CARGO_TARGET_DIR ?? "target", "debug");
  await run(host, `${UNPACK}\nPATH="${programs}:$PATH"\n${CONVERT}`);
  await page.goto(`${await host.serve({ "/": host.folder })}/billing.html`);
  await expect(lab(page).locator("svg text", { hasText: "billing" }).first()).toBeAttached();
  await lab(page).evaluate((it) => it.publish({ exchange: "orders", routing_key: "order.pay.success" }));
  await expect(lab(page).locator(".node[data-name=billing]")).toBeVisible();
  await expect(lab(page).locator(".node[data-name=audit]")).toHaveCount(0);
});

test("the examples for Node work there", async ({ host }) => {
  const [rendering] = examples("js");
  const [, routing, focusing] = examples("js", "www/package/README.md");
  const text = examples("html", "www/package/README.md")[0].match(/<hop-lab>(.*?)<\/hop-lab>/s)[1];
  await host.write({
    "package.json": '{ "private": true, "type": "module" }',
    "manual.js": rendering,
    "readme.js": `const text = ${JSON.stringify(text)};\n${routing}\n${focusing}\nconsole.log(element)`,
  });
  await run(host, NPM);
  expect([(await run(host, "node manual.js")).trim()]).toEqual(promisedBy(rendering));
  expect(await run(host, "node readme.js")).toMatch(/^<hop-lab focus="billing".*<svg/s);
});

test("the npm package type-checks and works in a Vite app", async ({ page, host }) => {
  const [log, [code]] = [await logOf(page), examples("ts")];
  await host.write({
    "package.json": '{ "private": true, "type": "module" }',
    "index.html": html(`${inline()}<hop-lab lesson="queue"></hop-lab>`, '<script type="module" src="/main.ts"></script>'),
    "main.ts": `${code}
      document.addEventListener("hoplab-deliver", (event) => event.detail.queue.length);
      document.querySelector("hop-lab")?.counts();
      // @ts-expect-error A key is a string.
      await Promise.resolve().then(() => topology.route({ routing_key: 7 })).catch((error) => console.log(error instanceof Error));`,
  });
  await run(host, `${NPM}\ntsc --noEmit --strict --target es2022 --module nodenext main.ts\nvite build`);
  await page.goto(await host.serve({ "/": `${host.folder}/dist` }));
  await expectToDeliver(lab(page).first(), "db.error", { all: 1, errors: 1 });
  await expectToDeliver(lab(page).last(), "Send one", { tasks: 1 });
  await expect(button(page, "Open in Hoplab")).toHaveCount(0);
  await expect.poll(() => log).toEqual([...promisedBy(code), "true"]);
  await page.evaluate((lab) => (document.body.innerHTML = `<meta name="hoplab-home" content="/hoplab/">${lab}`), inline());
  await expect(button(page, "Open in Hoplab")).toBeVisible();
});

test("the examples in the package's README work in a Vite app", async ({ page, host }) => {
  const [[markup], [defining, routing]] = ["html", "js"].map((it) => examples(it, "www/package/README.md"));
  const text = markup.match(/<hop-lab>(.*?)<\/hop-lab>/s)[1];
  const logging = routing.replace(/^(topology\..*); (\/\/.*)/m, "console.log($1); $2");
  const log = await logOf(page);
  await host.write({
    "package.json": '{ "private": true, "type": "module" }',
    "index.html": html(markup, '<script type="module" src="/main.js"></script>'),
    "main.js": `${defining}\nconst text = ${JSON.stringify(text)};\n${logging}`,
    "public/definitions.json": '{"queues": [{"name": "imported"}]}',
  });
  await run(host, `${NPM}\nvite build`);
  await page.goto(await host.serve({ "/": `${host.folder}/dist` }));
  const [written, imported, lesson] = await lab(page).all();
  await expectToDeliver(written, "order.pay.success", { billing: 1 });
  await ready(imported);
  expect(await countsOf(imported)).toEqual({ imported: 0 });
  await lesson.scrollIntoViewIfNeeded();
  await expect(lesson.locator(".lesson")).toContainText("Topic");
  expect(promisedBy(logging)).toHaveLength(1);
  await expect.poll(() => log).toEqual(promisedBy(logging));
});
