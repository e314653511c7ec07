// Documents that would run without end, what sets each off, and why it pauses.
import { readFileSync } from "node:fs";

/** @typedef {import("@playwright/test").Page} Page */

/** @param {string} name */
const read = (name) => readFileSync(new URL(`../../runaways/${name}.hoplab`, import.meta.url), "utf8");

/** @param {string} settings */
const fanout = (settings) => ["exchange e fanout", ...Array.from({ length: 46 }, (_, at) => `queue q${at} ${settings}\nbind e -> q${at}`)].join("\n");

/** @param {Page} page */
const publishOnce = (page) =>
  page.locator("hop-lab").evaluate((/** @type {any} */ lab) => lab.publish({ exchange: "e", routing_key: "k" }));

/** @param {Page} page */
const fullSpeed = (page) => page.getByLabel("Speed").selectOption("100");

/** @param {Page} page */
async function skip(page) {
  // Only then is there a deadline to skip to.
  await page.locator('.node[data-name="p"]').waitFor();
  await page.waitForFunction(() => /** @type {any} */ (document.querySelector("hop-lab")).counts().q0 > 0);
  await page.locator(".canvas").press("n");
}

/** @type {{ name: string, text: string, start: (page: Page) => Promise<unknown>, reason: string }[]} */
export const RUNAWAYS = [
  { name: "Dead letters that multiply", text: read("multiplying-loop"), start: publishOnce, reason: "100,000 messages" },
  { name: "A skip over heavy traffic", text: read("skip"), start: skip, reason: "this skip got only to" },
  {
    name: "A producer of 100 kB bodies",
    text: `queue q\nproducer p -> q every=1\nsend p k body=${"x".repeat(100_000)}`,
    start: fullSpeed,
    reason: "100,000 messages",
  },
  {
    name: "A loop with a TTL of 0",
    text: fanout("x-message-ttl=0 x-dead-letter-exchange=e"),
    start: publishOnce,
    reason: "Dead letters multiply",
  },
];
