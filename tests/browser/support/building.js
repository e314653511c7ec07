// Building and reading a running system, as a user does.
import { field } from "./diagram.js";
import { button, centre, click, drag, expect, node, open, showLog, startNew } from "./page.js";

/** @typedef {import("@playwright/test").Page} Page @typedef {import("./page.js").Point} Point */

/** @param {Page} page */
export const panel = (page) => page.getByRole("tabpanel");

/** @param {Page} page @param {string} label */
export const setting = (page, label) => panel(page).getByLabel(label, { exact: true });

/** @param {Page} page @param {string} name */
export const ready = (page, name) => node(page, name).locator(".count");

/** What is written under a node. @param {Page} page @param {string} name */
export const tally = (page, name) => node(page, name).locator(".tally");

/** The numbers of the messages in a client. @param {Page} page @param {string} name */
export const chips = (page, name) => node(page, name).locator(".chip-number");

/** @param {Page} page */
export async function openBlank(page) {
  await open(page);
  await startNew(page);
}

/** @param {Page} page @param {string} text */
async function typeInPlace(page, text) {
  await field(page).fill(text);
  await page.keyboard.press("Enter");
}

/** Drags a node from the palette. @param {Page} page @param {string} kind @param {string} name @param {Point} at */
export async function add(page, kind, name, at) {
  await drag(page, button(page, `+ ${kind}`), at);
  await typeInPlace(page, name);
}

const DOUBLE_CLICK_MILLIS = 400;

/** @type {WeakMap<Page, string>} */
const lastSelected = new WeakMap();

/** A test can come back to a node so soon that its two clicks would be a double click.
 * @param {Page} page @param {string} name */
export async function select(page, name) {
  if (lastSelected.get(page) === name) await page.waitForTimeout(DOUBLE_CLICK_MILLIS);
  lastSelected.set(page, name);
  await click(page, node(page, name).locator(".name"));
}

/** @param {Page} page @param {string} from @param {string} to @param {string} [handle] */
export const connect = (page, from, to, handle = ".handle") =>
  pull(page, from, node(page, to).locator(".body"), handle);

/** Drags from a handle to empty canvas, and names what appears.
 * @param {Page} page @param {string} from @param {string} name @param {Point} at @param {string} [handle] */
export async function sprout(page, from, name, at, handle = ".handle") {
  await pull(page, from, at, handle);
  await typeInPlace(page, name);
}

/** @param {Page} page @param {string} from @param {import("@playwright/test").Locator | Point} to @param {string} handle */
async function pull(page, from, to, handle) {
  const { x, y } = await centre(node(page, from).locator(".body"));
  await page.mouse.move(x, y);
  await drag(page, node(page, from).locator(handle), to);
}

/** Types into a field of the inspector. @param {Page} page @param {string} label @param {string} text */
export async function set(page, label, text) {
  await setting(page, label).last().fill(text);
  await page.keyboard.press("Enter");
}

/** @param {Page} page @param {string} title */
export const unfold = (page, title) => panel(page).locator("summary", { hasText: title }).click();

/** Picks from the clock's menu. @param {Page} page @param {string} name */
export async function broker(page, name) {
  await button(page, "Broker").click();
  await page.locator(".popup").getByRole("button", { name }).click();
}

/** @param {Page} page @param {string} speed */
export const setSpeed = (page, speed) => page.getByLabel("Speed").selectOption(speed);

/** @param {Page} page @param {string} text */
export async function expectLogged(page, text) {
  await showLog(page);
  await expect(panel(page)).toContainText(text);
}
