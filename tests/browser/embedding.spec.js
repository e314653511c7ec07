// What a writer can put in a page, and what a reader can do with it.
import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import axe from "axe-core";
import { expectNoViolations } from "./support/axe.js";
import { dialog, fileMenu } from "./support/documents.js";
import {
  LOGS, MANUAL, countsOf, examples, expectReadable, expectTheme, expectToDeliver, html, inline, logOf, promisedBy,
  ready, test,
} from "./support/hosts.js";
import { DIST } from "./support/file-server.js";
import { PHONE, button, counts, expect, lab, load, node, publish } from "./support/page.js";

const ORDERS = JSON.stringify({ queues: [{ name: "orders" }], hoplab: { format: 1, messages: [{ vhost: "/", exchange: "", routing_key: "orders" }] } });

test("the script is under 5 kB gzipped", async () => {
  expect(gzipSync(await readFile(`${DIST}/hoplab.js`)).length).toBeLessThan(5000);
});

test("inline text is compact: messages, a key to try, a why that expands, and reset", async ({ page, host }) => {
  await page.addInitScript(axe.source);
  await host.show(`<main><h1>Orders</h1>${examples("html")[0]}</main>`);
  await expectToDeliver(lab(page), "order.pay.success", { billing: 1, audit: 1 });
  await expect(button(page, "+ Queue")).toHaveCount(0);
  await page.getByLabel("Routing key").fill("order.new");
  await page.keyboard.press("Enter");
  await expect.poll(() => counts(page)).toEqual({ billing: 1, audit: 2 });
  const why = page.getByRole("button", { name: "Why?" });
  await expect(why).toContainText("audit");
  await why.click();
  await expect(page.getByRole("group", { name: "Why" })).toContainText("order.*.success");
  await expectNoViolations(page, "compact");
  await button(page, "Reset").click();
  await expect.poll(() => counts(page)).toEqual({ billing: 0, audit: 0 });
});

test("Open in Hoplab takes the diagram to the site, or to the home that is named", async ({ page, host, context, baseURL }) => {
  await host.show(inline());
  for (const home of [new URL("hoplab/", page.url()).href, baseURL]) {
    if (home === baseURL) await lab(page).evaluate((it, home) => it.setAttribute("home", home), home);
    await ready(lab(page));
    const [site] = await Promise.all([context.waitForEvent("page"), button(page, "Open in Hoplab").click()]);
    await ready(lab(site));
    expect(site.url()).toContain(`${home}#v=1`);
    expect(await counts(site)).toEqual({ all: 0, errors: 0 });
    await site.close();
  }
});

test("the README's snippet works as it stands", async ({ page, host }) => {
  await host.show(examples("html", "README.md")[0]);
  await expectToDeliver(lab(page), "order.pay.failed", { billing: 0, audit: 1 });
});

test("src, lesson, and the attributes for height, theme, autoplay and editing", async ({ page, host }) => {
  await host.show(examples("html")[1], { "orders.json": ORDERS });
  const [playing, editable, lesson] = await lab(page).all();
  await ready(playing);
  expect((await playing.boundingBox()).height).toBe(500);
  await expectTheme(playing, "dark");
  await expect.poll(async () => (await countsOf(playing)).orders).toBeGreaterThan(0);

  await editable.scrollIntoViewIfNeeded();
  await editable.getByRole("button", { name: "+ Queue" }).click();
  await page.keyboard.type("mine\n");
  expect(await countsOf(editable)).toEqual({ orders: 0, mine: 0 });

  await lesson.scrollIntoViewIfNeeded();
  await expect(lesson.locator(".lesson")).toContainText("Topic");
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
});

test("a changed attribute takes effect, and every lesson in the manual exists", async ({ page, host }) => {
  await host.show(inline());
  await ready(lab(page));
  await lab(page).evaluate((it) => it.setAttribute("height", "30rem"));
  expect((await lab(page).boundingBox()).height).toBe(480);
  await lab(page).evaluate((it) => it.toggleAttribute("editable"));
  await expect(button(page, "+ Queue")).toBeVisible();
  const names = MANUAL.match(/^\| `lesson` \|(.*)/m)[1].match(/(?<=`)[a-z-]+(?=`)/g);
  expect(names).toHaveLength(15);
  for (const name of names) {
    await lab(page).evaluate((it, name) => (it.setAttribute("lesson", name), it.ready), name);
    await expect(page.locator(".lesson")).toBeVisible();
  }
});

test("fenced blocks become diagrams, also those that come, change and go later", async ({ page, host }) => {
  const fence = (text) => `<pre><code class="language-hoplab">${text}</code></pre>`;
  await host.show(`<main>${fence(LOGS)}</main><pre><code class="language-js">other</code></pre>`);
  await expectToDeliver(lab(page), "db.error", { all: 1, errors: 1 });
  await expect(page.locator("pre:visible")).toHaveText(["other"]);
  await page.locator("main").evaluate((main, next) => (main.innerHTML = next), fence("queue second"));
  await expect(node(page, "second")).toBeVisible();
  await page.locator("main > pre > code").evaluate((code) => (code.firstChild.data = "queue third"));
  await expect(node(page, "third")).toBeVisible();
  await page.locator("main > pre").evaluate((pre) => pre.remove());
  await expect(lab(page)).toHaveCount(0);
});

test("a fenced block waits while Docusaurus is between hydrating and making its blocks anew", async ({ page, host }) => {
  await host.show(`<main data-has-hydrated=""><pre><code class="language-hoplab">${LOGS}</code></pre></main>`);
  await page.evaluate("customElements.whenDefined('hop-lab').then(() => {})");
  await expect(lab(page)).toHaveCount(0);
  await page.locator("main").evaluate((main) => (main.dataset.hasHydrated = "true"));
  await expectToDeliver(lab(page), "db.error", { all: 1, errors: 1 });
});

test("the theme follows the page and not the system, unless one is set", async ({ page, host }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await host.show(inline() + inline('theme="light"'));
  const [following, fixed] = await lab(page).all();
  await Promise.all([ready(following), ready(fixed)]);
  await expectTheme(following, "light");
  await page.addStyleTag({ content: "body { color: oklch(90% 0 0); background: #111 }" });
  await expectTheme(following, "dark");
  await expectTheme(fixed, "light");
});

test("every custom property in the manual restyles it", async ({ page, host }) => {
  await host.show(`<style>${examples("css")[0]}</style>${inline()}`);
  await expectToDeliver(lab(page), "db.error", { all: 1, errors: 1 });
  await expect(button(page, "Publish")).toHaveCSS("background-color", "rgb(0, 105, 92)");
  await expect(page.locator(".app")).toHaveCSS("border-radius", "0px");
  const names = [...new Set(MANUAL.match(/--hoplab-[a-z-]+/g))];
  const idle = await lab(page).evaluate((lab, names) => {
    const look = (it) => ["color", "background-color", "border-color", "border-radius", "fill", "stroke", "font-family"].map((name) => getComputedStyle(it).getPropertyValue(name));
    const looks = () => [...lab.shadowRoot.querySelectorAll("*")].map(look).join();
    return names.filter((name) => {
      const before = looks();
      lab.style.setProperty(name, name.endsWith("radius") ? "3px" : "fuchsia");
      return looks() === before;
    });
  }, names);
  expect(idle).toEqual([]);
});

test("events tell of each publish, delivery and consumer", async ({ page, host }) => {
  await host.show(inline("", `${LOGS}\nconsumer pager errors`));
  await page.evaluate(() => {
    window.heard = [];
    for (const type of ["publish", "deliver", "consume"]) document.addEventListener(`hoplab-${type}`, (it) => window.heard.push({ type, ...it.detail }));
  });
  const message = { exchange: "logs", routing_key: "db.error", headers: { n: 1 }, body: "hi" };
  await publish(page, message);
  const details = [
    { type: "publish", queues: ["all", "errors"] },
    { type: "deliver", queue: "all" },
    { type: "deliver", queue: "errors" },
    { type: "consume", queue: "errors", consumer: "pager" },
  ];
  await expect.poll(() => page.evaluate("heard.length")).toBe(4);
  expect(await page.evaluate("heard")).toEqual(expect.arrayContaining(details.map((it) => ({ id: 1, ...message, ...it }))));
});

test("the manual's script logs what it says", async ({ page, host }) => {
  const [log, [, code]] = [await logOf(page), examples("js")];
  await host.show(`${inline()}<script type="module">${code}</script>`);
  await ready(lab(page));
  await expect.poll(() => log).toEqual(promisedBy(code));
});

test("it works from another origin under a strict policy", async ({ page, host }) => {
  const origin = await host.serve({ "/": DIST }, { "Access-Control-Allow-Origin": "*" });
  const body = `${inline('src="logs.hoplab"', "")}<hop-lab lesson="queue"></hop-lab>`;
  await host.write({ "index.html": html(body, `<script type="module" src="${origin}/hoplab.js"></script>`), "logs.hoplab": LOGS });
  await page.goto(await host.serve({ "/": host.folder }, { "Content-Security-Policy": examples("text")[0].trim().replaceAll("ORIGIN", origin) }));
  await expectToDeliver(lab(page).first(), "db.error", { all: 1, errors: 1 });
  await expectTheme(lab(page).first(), "light");
  await expectToDeliver(lab(page).last(), "Send one", { tasks: 1 });
  // The field is positioned by script, since the policy refuses a style attribute.
  await lab(page).last().locator(".canvas").focus();
  await page.keyboard.press("q");
  await expect(page.locator(".inline input")).toBeInViewport();
});

test("the Embed dialog's HTML snippet and iframe work on another site", async ({ page, host, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const origin = await host.serve({ "/": DIST }, { "Access-Control-Allow-Origin": "*" });
  await page.goto(origin);
  await load(page, `${LOGS}\nqueue "<b>&amp;"`);
  await fileMenu(page, "Embed");
  for (const name of ["HTML snippet", "iframe"]) {
    await dialog(page).getByRole("button", { name: `Copy the ${name}` }).click();
    const copied = () => page.evaluate(() => navigator.clipboard.readText());
    await expect.poll(copied).toContain(name === "iframe" ? "<iframe" : "<script");
    await host.write({ [`${name}.html`]: html(await copied(), "") });
  }
  const expected = { all: 1, errors: 1, "<b>&amp;": 0 };
  await page.goto(`${await host.serve({ "/": host.folder })}/HTML snippet.html`);
  await expectToDeliver(lab(page), "db.error", expected);
  await page.goto(`${await host.serve({ "/": host.folder }, { "Content-Security-Policy": "script-src 'none'" })}/iframe.html`);
  await expectToDeliver(page.frameLocator("iframe").locator("hop-lab"), "db.error", expected);
});

test("autoplay is off for a reader who asks for less motion", async ({ page, host }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await host.show(inline("autoplay"));
  await expectToDeliver(lab(page), "db.error", { all: 1, errors: 1 });
  await expect(button(page, "Pause")).toHaveCount(0);
});

test("text whose stars Markdown took for emphasis is refused, with the remedy", async ({ page, host }) => {
  await host.show(inline("", "exchange x topic\nqueue q\nbind x -> q <em>.a.</em>"));
  await expect(page.getByRole("alert")).toContainText("Put a <div> around the element");
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a diagram is readable, and is again when the phone is turned", async ({ page, host }) => {
    const orders = await readFile(new URL("../../www/examples/orders.hoplab", import.meta.url), "utf8");
    await host.show(`<div style="margin: 8px">${inline("", orders)}</div>`);
    await expectToDeliver(lab(page), "order.pay.success", { billing: 1, audit: 1, stats: 1, lost: 0 });
    await expectReadable(lab(page));
    for (const part of [page.getByLabel("Routing key"), page.locator(".brief span")]) {
      expect(await part.evaluate((it) => [it.scrollWidth - it.clientWidth, it.scrollHeight - it.clientHeight]), "cut off").toEqual([0, 0]);
    }
    await page.setViewportSize({ width: 844, height: 390 });
    await expectReadable(lab(page));
    const [exchange, queue] = [await node(page, "orders").boundingBox(), await node(page, "billing").boundingBox()];
    expect(queue.y).toBeLessThan(exchange.y);
  });
});
