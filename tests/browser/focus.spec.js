// A focus in links and in other people's pages.
import { inflateSync } from "node:zlib";
import { select } from "./support/building.js";
import { dialog, drawn, fileMenu, outputText, visit } from "./support/documents.js";
import { inline, ready, test } from "./support/hosts.js";
import { button, counts, expect, lab, open } from "./support/page.js";

const SHOP = `exchange orders topic\nqueue billing\nqueue payroll\nbind orders -> billing paid\nbind orders -> payroll hired
publish orders hired\npublish orders paid`;

const contentOf = (link) => inflateSync(Buffer.from(/doc=([\w-]+)/.exec(link)[1], "base64url")).toString();
const output = (page, name) => dialog(page).getByRole("group", { name });
const expectDrawn = (page, names) => expect.poll(() => drawn(page)).toEqual(names);

async function focusOnBilling(page) {
  await open(page, SHOP);
  await select(page, "billing");
  await button(page, "Focus on upstream and downstream").click();
}

test("a link holds only the focus, or else opens on it", async ({ page, context }) => {
  await focusOnBilling(page);
  await fileMenu(page, "Share link");
  await expect(output(page, "link")).toContainText("focus=billing");
  const narrow = await outputText(page, "link");
  expect(contentOf(narrow)).not.toMatch(/payroll|hired/);
  await dialog(page).getByLabel("Only what is in focus").uncheck();
  await expect(button(page, "Copy the link")).toBeVisible();
  await expect(output(page, "link")).not.toHaveText(narrow);

  const reader = await context.newPage();
  await visit(reader, await outputText(page, "link"));
  await expectDrawn(reader, ["orders", "billing"]);
  await button(reader, "Show all").click();
  await expectDrawn(reader, ["orders", "billing", "payroll"]);
});

test("a snippet and an iframe of the whole vhost open on the focus", async ({ page }) => {
  await focusOnBilling(page);
  await button(page, "Embed").click();
  expect(await outputText(page, "HTML snippet")).not.toContain("payroll");
  await dialog(page).getByLabel("Only what is in focus").uncheck();
  await expect(output(page, "HTML snippet")).toContainText("payroll");
  const body = `<!doctype html>${await outputText(page, "HTML snippet")}${await outputText(page, "iframe")}`;
  await page.route("**/article.html", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto("./article.html");
  await expectDrawn(page, ["orders", "billing"]);
  await expectDrawn(page.frameLocator("iframe"), ["orders", "billing"]);
});

test("the attribute works with a vhost, keeps the queues when it changes, and names a node that is not there", async ({ page, host }) => {
  await host.show(inline(`vhost="shop" focus="billing"`, `queue other\nvhost shop\n${SHOP}`));
  await expectDrawn(page, ["orders", "billing"]);
  await expect(button(page, "hired")).toHaveCount(0);
  await button(page, "paid").click();
  await expect.poll(() => counts(page)).toEqual({ billing: 1, payroll: 0 });

  await lab(page).evaluate((it) => it.setAttribute("focus", "payroll"));
  await expectDrawn(page, ["orders", "payroll"]);
  await lab(page).evaluate((it) => it.removeAttribute("focus"));
  await expectDrawn(page, ["orders", "billing", "payroll"]);
  expect(await counts(page)).toEqual({ billing: 1, payroll: 0 });

  await lab(page).evaluate((it) => it.setAttribute("focus", "biling"));
  await expect(page.getByText("Is “billing” meant?")).toBeVisible();
  await lab(page).evaluate((it) => it.setAttribute("focus", "billing"));
  await expectDrawn(page, ["orders", "billing"]);
});

test("Open in Hoplab keeps the focus", async ({ page, host, context }) => {
  await host.show(inline(`focus="billing"`, SHOP));
  const [site] = await Promise.all([context.waitForEvent("page"), button(page, "Open in Hoplab").click()]);
  await ready(lab(site));
  await expectDrawn(site, ["orders", "billing"]);
});

for (const [site, block] of [
  ["mdBook", `<pre><code class="language-hoplab focus=billing">${SHOP}</code></pre>`],
  ["MkDocs", `<pre class="hoplab" focus="billing"><code>${SHOP}</code></pre>`],
]) {
  test(`a fenced block has a focus, as ${site} writes it`, async ({ page, host }) => {
    await host.show(block);
    await expectDrawn(page, ["orders", "billing"]);
  });
}
