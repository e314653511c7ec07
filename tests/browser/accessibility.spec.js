import axe from "axe-core";
import { expectNoViolations } from "./support/axe.js";
import { broker, panel, select, set, setSpeed } from "./support/building.js";
import { PAIR, keys } from "./support/diagram.js";
import { fileMenu } from "./support/documents.js";
import { PHONE, button, click, expect, node, open, publish, test } from "./support/page.js";

for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
  for (const [screen, options] of Object.entries({ desktop: {}, phone: PHONE })) {
    test.describe(`${colorScheme}, ${screen}`, () => {
      test.use({ colorScheme, ...options });

      test("axe finds nothing, whatever is open", async ({ page }) => {
        test.slow();
        await open(page);
        await page.evaluate(axe.source);
        await publish(page, { exchange: "orders", routing_key: "order.pay.success" });
        await page.getByRole("tab", { name: "Log" }).click();
        await expectNoViolations(page, "the log");
        await page.getByRole("tab", { name: "Inspect" }).click();
        await click(page, node(page, "audit"));
        await expectNoViolations(page, "a queue");
        for (const name of ["File", "Body, headers…", "Again", "Help and keys", "+ Exchange"]) {
          // A phone's header has no room for Help.
          await (screen === "phone" && name === "Help and keys" ? fileMenu(page, name) : button(page, name).click());
          await expect(page.locator(".popup, dialog, .inline").first()).toBeVisible();
          await expectNoViolations(page, name);
          await page.keyboard.press("Escape");
        }
      });

      test("axe finds nothing in the panels of clients, policies and journeys", async ({ page }) => {
        test.slow();
        await open(page, "queue jobs x-message-ttl=3600000\nconsumer me jobs behaviour=manual prefetch=1");
        await page.evaluate(axe.source);
        await setSpeed(page, "30");
        for (const body of ["held", "waiting"]) await publish(page, { exchange: "", routing_key: "jobs", body });
        /** @param {string} state */
        const check = async (state) => {
          for (const title of await panel(page).locator("summary").all()) await title.click();
          await expectNoViolations(page, state);
        };
        await broker(page, "Policies…");
        await button(page, "Add a policy").click();
        await set(page, "Pattern", "jobs");
        await check("a policy");
        for (const name of ["me", "jobs"]) {
          await select(page, name);
          await check(name);
        }
        await button(page, "Follow").click();
        await check("a journey");
        await button(page, "+ Producer").click();
        await page.keyboard.press("Enter");
        await check("a producer");
        await button(page, "+ STOMP").click();
        await page.keyboard.press("Enter");
        await set(page, "Subscribe to", "/amq/queue/jobs");
        await set(page, "Subscribe to", "/nowhere");
        await expect(panel(page).locator(".block.bad")).toBeVisible();
        await check("a STOMP client");
      });
    });
  }
}

test("outcomes are announced, and marked by more than colour", async ({ page }) => {
  await open(page, `${PAIR}\nbind logs -> errors *.error`);
  await page.locator("#routing-key").fill("db.info");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("status")).toContainText(/\ball\b/);
  await expect(keys(page)).toHaveText(["✓ #", "✕ *.error"]);
});
