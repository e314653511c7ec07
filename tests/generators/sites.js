// What the tests of the generators share: one page of diagrams, and how a reader goes through it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileMenu, outputText, visit } from "../browser/support/documents.js";
import { DIST, serve } from "../browser/support/file-server.js";
import { test as base, countsOf, examples, expectToDeliver } from "../browser/support/hosts.js";
import { expect, lab, load } from "../browser/support/page.js";
import { AWKWARD, fence } from "../browser/support/pages.js";
import { DOWNLOAD, environmentOf, run } from "../browser/support/shell.js";

export const recipes = (language) => examples(language, "docs/generators.md");
export const INSTALL = `${DOWNLOAD}\n${recipes("sh")[0]}`;

/** The manual's two blocks, and a third in a list. */
export const BLOCKS = `${recipes("markdown")[0]}\n- In a list:\n\n${fence("hoplab", AWKWARD).replace(/^/gm, "  ")}\n`;
/** The element by hand, with two stars in a pattern and an attribute that is also the name of a method. */
export const BY_HAND = `<div><hop-lab id="by-hand" focus="store">
exchange files topic
queue store
queue other
bind files -> store *.cn.*.store
publish files files.cn.hz.store
</hop-lab></div>\n`;

/** Also fails if the page calls a third party, or if a framework warns of anything. */
export const test = base.extend({
  requests: [
    async ({ page }, use) => {
      const [requests, warnings] = [[], []];
      page.on("request", (it) => requests.push(it.url()));
      page.on("console", (it) => it.type() === "warning" && /vue|hydrat|hoplab|hop-lab/i.test(it.text()) && warnings.push(it.text()));
      await use(requests);
      expect(requests.filter((it) => !/^(http:\/\/127\.0\.0\.1:|data:|blob:)/.test(it))).toEqual([]);
      expect(warnings).toEqual([]);
    },
    { auto: true },
  ],
  /** Starts a dev server, which ends with the test. `command` is given a port, and the answer is its origin. */
  devServer: async ({ host, page }, use) => {
    let server;
    // Chromium asks for an icon unbidden, and logs an error if there is none.
    await page.route("**/favicon.ico", (route) => route.fulfill({ status: 204 }));
    await use(async (command, readyLine) => {
      const { origin, close } = await serve({});
      close();
      const [program, ...words] = command(new URL(origin).port).split(" ");
      server = spawn(program, words, { cwd: host.folder, env: environmentOf(host) });
      let output = "";
      for (const stream of [server.stdout, server.stderr]) stream.on("data", (it) => (output += it));
      await expect.poll(() => output, { timeout: 400_000 }).toMatch(readyLine);
      return origin;
    });
    await page.close();
    if (server?.kill()) await once(server, "exit");
  },
});

/** A copy of a generator that `./dev` has installed. @param {string} name */
export const copyGenerator = (host, name) => run(host, `cp -R "$GENERATORS/${name}/." .`);

/** Publishes into each diagram of `BLOCKS`. @param {import("@playwright/test").Page} page */
export async function readBlocks(page) {
  const [written, fromFile, awkward] = [0, 1, 2].map((it) => lab(page).nth(it));
  await expectToDeliver(written, "eu.card.paid", { "paid orders": 1 });
  await expect(written.locator(".canvas [data-name]")).toHaveCount(2);
  expect((await written.boundingBox()).height).toBe(400);
  await fromFile.evaluate((it) => it.publish({ exchange: "orders", routing_key: "paid" }));
  expect(await countsOf(fromFile)).toEqual({ billing: 1 });
  await expectToDeliver(awkward, "a.b.c", { "{{ 1 + 1 }} <b>&amp;</b> $& </script>": 1 });
}

/** @param {import("@playwright/test").Page} page */
export async function readByHand(page) {
  await expectToDeliver(page.locator("#by-hand"), "files.cn.hz.store", { store: 1 });
  await expect(page.locator("#by-hand .canvas [data-name]")).toHaveCount(2);
}

const ODD_QUEUE = "_{{ a }}_ <b>";
const TWO_STARS = `// Files by *country*
exchange files topic
queue "${ODD_QUEUE}"
bind files -> "${ODD_QUEUE}" *.cn.*.store
publish files files.cn.hz.store`;

/** All that the Embed dialog offers for Markdown, as a writer copies it. For a second vhost, its block is an element.
 * @param {import("@playwright/test").Page} page */
export async function fromTheDialog(page, host) {
  const [playground, copied] = [await host.serve({ "/": DIST }, { "Access-Control-Allow-Origin": "*" }), []];
  for (const text of [TWO_STARS, `vhost shop\n${TWO_STARS}`]) {
    await visit(page, playground);
    await load(page, text);
    await fileMenu(page, "Embed");
    copied.push(await outputText(page, "HTML snippet"), await outputText(page, "Markdown block"));
  }
  return `${copied.join("\n\nAnd then:\n\n")}\n`;
}

/** The page has only what `fromTheDialog` gave. @param {import("@playwright/test").Page} page */
export async function publishInPasted(page) {
  await expect(lab(page)).toHaveCount(4);
  for (const it of await lab(page).all()) await expectToDeliver(it, "files.cn.hz.store", { [ODD_QUEUE]: 1 });
}

/** The same with a plugin, which draws ahead and bundles the script. @param {import("@playwright/test").Page} page */
export async function readPasted(page) {
  await publishInPasted(page);
  await expect(page.locator("hop-lab[data-still]")).toHaveCount(4);
  await expect(page.locator('script[src$="/hoplab.js"]')).toHaveCount(0);
}

/** No file of a built site has what `DEFINITIONS` keeps from its readers, or a path of the machine. */
export async function expectNoLeak(host, folder) {
  expect(await run(host, `grep -rlE 'hunter2|payroll|${host.folder}' ${folder} || true`)).toBe("");
}

/** A reader whose browser runs no script sees the pictures. */
export async function expectDrawn(browser, address) {
  const page = await browser.newPage({ javaScriptEnabled: false });
  await page.goto(address);
  await expect(lab(page).first().locator("svg text:visible", { hasText: "paid orders" })).toHaveCount(1);
  for (const byHand of await page.locator("#by-hand").all()) await expect(byHand.locator("svg:visible")).toHaveCount(1);
  await page.close();
}
