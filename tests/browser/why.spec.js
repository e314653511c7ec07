import axe from "axe-core";
import { expectNoViolations } from "./support/axe.js";
import { PHONE, button, centre, click, counts, expect, node, open, test } from "./support/page.js";

/** @typedef {import("@playwright/test").Page} Page */

const SHOP = `exchange orders topic
queue audit
queue billing
queue spare
bind orders -> audit order.#
bind orders -> billing order.*.paid`;

const FAULTY = `exchange jobs direct
queue work x-message-ttl=100 x-dead-letter-exchange="" x-dead-letter-routing-key=retry
queue retry x-message-ttl=100 x-dead-letter-exchange=jobs x-dead-letter-routing-key=run
bind jobs -> work run
bind jobs -> wrok other`;

/** @param {Page} page */
const panel = (page) => page.getByRole("tabpanel");
/** @param {Page} page */
const headline = (page) => panel(page).getByRole("heading").first();
/** @param {Page} page @param {string} text */
const card = (page, text) => page.locator(".verdict").filter({ hasText: text }).first();
/** @param {Page} page @param {string} name */
const tab = (page, name) => page.getByRole("tab", { name });
/** @param {Page} page @param {string} key */
const type = (page, key) => page.locator("#routing-key").fill(key);

test("a key is explained word by word before it is sent, and after", async ({ page }) => {
  await open(page, SHOP);
  await type(page, "order.eu.<b>");
  await expect(headline(page)).toHaveText("Key “order.eu.<b>” reaches audit");
  await expect(page.locator(".label.match")).toHaveText([/order\.#/]);
  await expect(card(page, "billing").locator(".cells span")).toHaveText(["orderorder", "*eu", "paid<b>"]);
  await expect(card(page, "billing")).toContainText("Word 3 must be “paid”");
  await page.keyboard.press("Enter");
  await expect.poll(() => counts(page)).toEqual({ audit: 1, billing: 0, spare: 0 });
  await expect(tab(page, "Why")).toHaveAttribute("aria-selected", "true");
});

test("a miss is mended with one click, in the key or in the binding", async ({ page }) => {
  await open(page, SHOP);
  await type(page, "order.eu.card.paid");
  await button(page, "Change the binding to order.#.paid").click();
  await expect(page.locator(".label.match")).toHaveCount(2);
  await button(page, "Undo").click();
  await button(page, "Try order.eu.paid").click();
  await expect(page.locator("#routing-key")).toHaveValue("order.eu.paid");
  await expect(page.locator("#forecast")).toHaveText("reaches 2 of 3 queues");
});

test("a selected queue is asked why not, and can be bound", async ({ page }) => {
  await open(page, SHOP);
  await type(page, "refund");
  await click(page, node(page, "spare"));
  await button(page, "Why not here?").click();
  await expect(panel(page)).toContainText("spare has no bindings.");
  await button(page, "Bind it to orders").click();
  await expect(panel(page)).toContainText("It does reach spare.");
});

test("keys alone go through the queues and take an offer", async ({ page }) => {
  await open(page, SHOP);
  await type(page, "order.eu.new");
  await page.locator(".canvas").focus();
  for (const key of ["w", "Tab", "Enter", "Tab", "Tab", "Tab", "ArrowDown"]) await page.keyboard.press(key);
  await expect(page.getByLabel("Why not here?")).toBeFocused();
  await expect(panel(page)).toContainText("spare has no bindings.");
  await page.keyboard.press("ArrowUp");
  await expect(panel(page)).toContainText("breaks between orders and billing");
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await expect(panel(page)).toContainText("It does reach billing.");
  await expect(panel(page)).toBeFocused();
});

test("of hundreds of bindings, the nearest come first and the rest on request", async ({ page }) => {
  const far = Array.from({ length: 300 }, (_, at) => `bind orders -> spare far.away.${at}`);
  await open(page, [SHOP, ...far].join("\n"));
  await type(page, "order.eu.new");
  const titles = page.locator(".verdict code");
  await expect(titles).toHaveCount(9);
  expect((await titles.allTextContents()).slice(0, 2)).toEqual(["order.#", "order.*.paid"]);
  await page.getByRole("button", { name: "Show more (293" }).click();
  await expect(titles).toHaveCount(33);
  await button(page, "Try far.away.30").click();
  await expect(headline(page)).toBeInViewport();
});

test("many keys make a table, with the unrouted on top", async ({ page }) => {
  await open(page, SHOP);
  await button(page, "Many keys…").click();
  const field = page.getByLabel("Routing keys, one a line");
  const before = await centre(field);
  await field.fill("order.eu.paid\norder\nrefund");
  await expect(page.getByRole("rowheader")).toHaveText(["refund", "order.eu.paid", "order"]);
  await expect(page.getByRole("dialog")).toContainText("3 deliveries, 1 unrouted");
  expect(await centre(field)).toEqual(before);
  await field.fill(`refund\n${Array.from({ length: 99 }, (_, at) => `order.${at}`).join("\n")}`);
  await expect(page.getByRole("rowheader")).toHaveCount(100);
  await expect(page.getByRole("dialog")).toBeInViewport({ ratio: 1 });
  await button(page, "refund").click();
  await expect(headline(page)).toHaveText("Key “refund” reaches no queue");
});

test("problems are counted and badged, and go when they are mended", async ({ page }) => {
  await open(page, FAULTY);
  await expect(tab(page, "Problems")).toContainText("2");
  await expect(node(page, "wrok").locator(".alert.bad")).toBeVisible();
  await expect(node(page, "work").locator(".alert.warning")).toBeVisible();
  await tab(page, "Problems").click();
  await card(page, "Is “work” meant?").getByRole("button", { name: "Show" }).click();
  await expect(card(page, "dangling-binding")).toBeVisible();
  await page.locator(".canvas").press("Delete");
  await expect(tab(page, "Problems")).toContainText("1");
  await expect(page.locator(".alert")).toHaveCount(1);
});

test("an example is published and explained, with its dead-lettering", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await open(page, FAULTY);
  await tab(page, "Problems").click();
  await card(page, "dead-letter-cycle").getByRole("button", { name: "Publish an example" }).click();
  await expect(panel(page)).toContainText("Dropped on its return to work");
  await expect(panel(page)).toContainText("As a dead letter from retry, sent to jobs.");
  await button(page, "Back to the draft").click();
  await expect(headline(page)).toHaveText("Key “run” reaches work");
  await tab(page, "Log").click();
  await button(page, "Follow message 1").click();
  await panel(page).getByRole("button", { name: "Why" }).click();
  await expect(headline(page)).toHaveText("Message 1");
});

for (const [name, options] of Object.entries({
  "light desktop": {},
  "dark phone": { ...PHONE, colorScheme: /** @type {const} */ ("dark") },
})) {
  test.describe(name, () => {
    test.use(options);

    test("every panel works and fits, and axe finds nothing", async ({ page, hasTouch }) => {
      test.slow();
      const use = (/** @type {import("@playwright/test").Locator} */ it) => (hasTouch ? it.tap() : it.click());
      const check = async (/** @type {string} */ state) => {
        expect(await panel(page).evaluate((it) => it.scrollWidth - it.clientWidth), state).toBe(0);
        await expectNoViolations(page, state);
      };
      await open(page, `${SHOP}\nbind orders -> spare ${"long".repeat(40)}*\nbind orders -> gone k`);
      await page.evaluate(axe.source);
      await type(page, "order.eu.new");
      await use(tab(page, "Why"));
      await use(button(page, "Why not…"));
      await check("why");
      await use(button(page, "Try order.eu.paid"));
      await expect(headline(page)).toHaveText("Key “order.eu.paid” reaches audit and billing");
      await use(button(page, "Many keys…"));
      await page.getByLabel("Routing keys, one a line").fill("order\nrefund");
      await expectNoViolations(page, "many keys");
      await use(button(page, "refund"));
      await use(tab(page, "Problems"));
      await expect(headline(page)).toHaveText("2 problems");
      await check("problems");
    });
  });
}

const DELAY = `exchange in direct
exchange out direct
queue wait x-message-ttl=5000 x-dead-letter-exchange=out x-dead-letter-routing-key=jobs
queue jobs x-dead-letter-exchange="" x-dead-letter-routing-key=parked
queue parked
bind in -> wait later
bind out -> jobs jobs`;

test("a delayed message is explained past its first queue", async ({ page }) => {
  await open(page, DELAY);
  await click(page, node(page, "jobs"));
  await button(page, "Why not here?").click();
  await expect(panel(page)).toContainText("Dead letters from wait, through out with the key “jobs”.");

  await type(page, "later");
  await expect(headline(page)).toHaveText("Key “later” reaches wait");
  await expect(panel(page)).toContainText("It does reach jobs, after 5 s.");
  await expect(card(page, "if it is rejected, it")).toContainText("reaches parked with the key parked");
  await expect(panel(page).getByRole("button", { name: /bind/i })).toHaveCount(0);
  await expect(page.locator(".label.match")).toHaveText([/later/]);
  await expect(page.locator(".label.later[data-to=jobs]")).toBeVisible();

  await page.keyboard.press("Enter");
  await expect.poll(() => counts(page)).toMatchObject({ wait: 1, jobs: 0 });
  await expect(page.locator(".label.later[data-to=jobs]")).toBeVisible();
});
