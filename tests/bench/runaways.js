// The longest block of the main thread, and the peak memory, until each runaway pauses.
import assert from "node:assert/strict";
import { RUNAWAYS } from "../browser/support/runaways.js";
import { load, onSite, table, wasmBytes } from "./support.js";

/** Chromium reports no task that is shorter than this. */
const LONG_TASK_MILLIS = 50;

async function measure(page, { name, text, start, reason }) {
  await load(page, text);
  await page.evaluate(() => window.nextFrame());
  await page.evaluate(() => {
    window.longestTask = 0;
    const observer = new PerformanceObserver((list) => {
      for (const task of list.getEntries()) window.longestTask = Math.max(window.longestTask, task.duration);
    });
    observer.observe({ type: "longtask" });
  });
  const began = Date.now();
  await start(page);
  await page.locator(".notice", { hasText: reason }).waitFor();
  const seconds = (Date.now() - began) / 1000;
  await page.evaluate(() => window.nextFrame());
  const longest = await page.evaluate(() => window.longestTask);
  const megabytes = (await wasmBytes(page)) / 1e6;
  assert.ok(megabytes < 400, `${name} took ${megabytes} MB`);
  return [name, longest ? longest.toFixed(0) : `under ${LONG_TASK_MILLIS}`, megabytes.toFixed(0), seconds.toFixed(1)];
}

export async function runaways(browser) {
  const rows = [];
  for (const runaway of RUNAWAYS) rows.push(await onSite(browser, (page) => measure(page, runaway)));
  table(["Runaway", "Longest frame, ms", "Wasm memory, MB", "Until it pauses, s"], rows);
}
