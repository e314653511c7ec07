// Reading the diagram, for the tests of drawing.
import { expect } from "./page.js";

/** @typedef {import("@playwright/test").Page} Page */

export const PAIR = "exchange logs topic\nqueue all\nqueue errors\nbind logs -> all #";

/** Loops, a way back, several bindings between a pair, long and Chinese names. */
export const TANGLE = `exchange in topic
exchange 订单交换机 topic
queue 支付成功通知队列
queue ${"a-very-long-queue-name.".repeat(6)}end
bind in -> 订单交换机 order.#
bind 订单交换机 -> in retry.#
bind in -> in again.*
bind 订单交换机 -> 支付成功通知队列 订单.*.成功
bind 订单交换机 -> 支付成功通知队列 订单.退款
bind 订单交换机 -> 支付成功通知队列 "#.paid"
bind 订单交换机 -> ${"a-very-long-queue-name.".repeat(6)}end ${"word.".repeat(20)}end`;

/** The field that opens in place. @param {Page} page */
export const field = (page) => page.locator(".inline input");

/** @param {Page} page @param {string} key */
export const label = (page, key) => page.locator(".label").filter({ hasText: key });

/** @param {Page} page */
export const keys = (page) => page.locator(".label .key");

/** @param {import("@playwright/test").Locator} target */
export async function box(target) {
  const area = await target.boundingBox();
  if (!area) throw new Error(`${target} is not on screen`);
  return { ...area, right: area.x + area.width, bottom: area.y + area.height };
}

/** @param {Awaited<ReturnType<typeof box>>} a @param {Awaited<ReturnType<typeof box>>} b */
const overlap = (a, b) => a.x < b.right && b.x < a.right && a.y < b.bottom && b.y < a.bottom;

/** No node, label, toolbar or notice covers another, and all are on the board. @param {Page} page */
export async function expectAllInSight(page) {
  const board = await box(page.locator(".board-frame"));
  const parts = await page.locator(".node .body, .label rect, .toolbar, .notice").all();
  const areas = await Promise.all(parts.map(box));
  for (const [index, area] of areas.entries()) {
    expect(areas.slice(index + 1).filter((other) => overlap(area, other))).toEqual([]);
    const margins = [area.x - board.x, area.y - board.y, board.right - area.right, board.bottom - area.bottom];
    expect(Math.min(...margins)).toBeGreaterThanOrEqual(0);
  }
}
