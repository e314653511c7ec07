// Takes the manual's screenshots from the built site. Run it from the repository's root.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import config from "../playwright.config.js";
import { lab, open, publish } from "../tests/browser/support/page.js";
import { withBrowser } from "../tests/browser/support/with-browser.js";

/**
 * @typedef {object} Picture
 * @property {string} path Where it is saved.
 * @property {string} source The document that it shows.
 * @property {string} key Is published to the exchange `orders`.
 * @property {string} tab The panel that is open.
 * @property {{ width: number, height: number }} viewport
 */

/** @type {Picture[]} */
const PICTURES = [
  {
    path: "docs/overview.png",
    source: "tests/layouts/shop.hoplab",
    key: "order.eu.paid",
    tab: "Overview",
    viewport: { width: 1366, height: 768 },
  },
  {
    path: "docs/why.png",
    source: "www/examples/orders.hoplab",
    key: "order.pay.failed",
    tab: "Why",
    viewport: { width: 1280, height: 700 },
  },
];

/** @param {import("@playwright/test").Browser} browser @param {Picture} picture */
async function take(browser, { path, source, key, tab, viewport }) {
  const page = await browser.newPage({ baseURL: config.use?.baseURL, viewport });
  await open(page, readFileSync(source, "utf8"));
  await page.getByRole("tab", { name: tab }).click();
  await lab(page).getByLabel("Routing key").fill(key);
  await publish(page, { exchange: "orders", routing_key: key });
  await page.locator(":focus").last().blur();
  await page.mouse.move(0, 0);
  await page.screenshot({ path, animations: "disabled" });
  await page.close();
  // With a palette, a screenshot takes a third of the bytes.
  execFileSync("pngquant", ["--nofs", "--force", "--output", path, path]);
}

await withBrowser(async (browser) => {
  for (const picture of PICTURES) await take(browser, picture);
});
