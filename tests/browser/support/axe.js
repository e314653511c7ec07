import { expect } from "./page.js";

/** The page must have been given `axe.source`.
 * @param {import("@playwright/test").Page} page @param {string} state */
export async function expectNoViolations(page, state) {
  const { violations } = /** @type {import("axe-core").AxeResults} */ (await page.evaluate("axe.run()"));
  const found = violations.flatMap((rule) => rule.nodes.map((it) => `${rule.id}: ${it.html} ${it.failureSummary}`));
  expect.soft(found, state).toEqual([]);
}
