// What the browser tests share. Import `test` from here: it fails on any error in the page.
import { test as base, expect } from "@playwright/test";

/**
 * @typedef {import("@playwright/test").Page} Page
 * @typedef {import("@playwright/test").Locator} Locator
 * @typedef {{ x: number, y: number }} Point
 */

export { expect };

/** A test that expects errors reads `pageErrors` and empties it. */
export const test = base.extend(
  /** @type {import("@playwright/test").Fixtures<{ pageErrors: string[] }, {}, import("@playwright/test").PlaywrightTestArgs>} */ ({
    pageErrors: [
      async ({ context }, use) => {
        /** @type {string[]} */
        const errors = [];
        context.on("weberror", (error) => errors.push(error.error().message));
        context.on("console", (line) => line.type() === "error" && errors.push(line.text()));
        await use(errors);
        expect(errors, "errors in the page").toEqual([]);
      },
      { auto: true },
    ],
  }),
);

/** For `test.use`. */
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/** Opens the site, and in it the document `text` if there is one.
 * @param {Page} page @param {string} [text] */
export async function open(page, text) {
  await page.goto("./");
  await lab(page).evaluate((/** @type {any} */ lab) => lab.ready);
  if (text !== undefined) await load(page, text);
}

/** @param {Page} page */
export const lab = (page) => page.locator("hop-lab");

/** @param {Page} page @param {string} text */
export const load = (page, text) =>
  lab(page).evaluate((/** @type {any} */ lab, text) => lab.load(text), text);

/** @param {Page} page @returns {Promise<Record<string, number>>} */
export const counts = (page) => lab(page).evaluate((/** @type {any} */ lab) => lab.counts());

/** Resolves once the dots have landed.
 * @param {Page} page @param {object} message @returns {Promise<{ queues: string[] }>} */
export const publish = (page, message) =>
  lab(page).evaluate((/** @type {any} */ lab, message) => lab.publish(message), message);

/** @param {Page} page @param {string} name */
export const button = (page, name) => page.getByRole("button", { name, exact: true }).first();

/** @param {Page} page @param {string} name */
export const node = (page, name) => page.locator(`.node[data-name=${JSON.stringify(name)}]`);

/** The middle of something on screen.
 * @param {Locator | Point} target @returns {Promise<Point>} */
export async function centre(target) {
  if ("x" in target) return target;
  const box = await target.boundingBox();
  if (!box) throw new Error(`${target} is not on screen`);
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** Clicks part of the diagram, which the canvas's overlay covers.
 * @param {Page} page @param {Locator | Point} target @param {{ clickCount?: number }} [options] */
export async function click(page, target, options) {
  const { x, y } = await centre(target);
  await page.mouse.click(x, y, options);
}

/** @param {Page} page @param {Locator | Point} from @param {Locator | Point} to */
export async function drag(page, from, to) {
  const [start, end] = [await centre(from), await centre(to)];
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(end.x, end.y, { steps: 5 });
  await page.mouse.up();
}

/** Moves one finger along each path, all at once.
 * @param {Page} page @param {[Point, Point][]} paths */
export async function swipe(page, ...paths) {
  const cdp = await page.context().newCDPSession(page);
  for (const part of [0, 0.25, 0.5, 0.75, 1]) {
    const touchPoints = paths.map(([a, b], id) => ({ id, x: a.x + (b.x - a.x) * part, y: a.y + (b.y - a.y) * part }));
    await cdp.send("Input.dispatchTouchEvent", { type: part ? "touchMove" : "touchStart", touchPoints });
  }
  await cdp.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

/** Gives a blank canvas.
 * @param {Page} page */
export async function startNew(page) {
  await button(page, "File").click();
  await button(page, "New").click();
}

/** @param {Page} page */
export const showLog = (page) => page.getByRole("tab", { name: "Log" }).click();
