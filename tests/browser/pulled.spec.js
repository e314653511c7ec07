// A document from `hoplab pull`.
import { panel, select, set } from "./support/building.js";
import { button, expect, node, open, publish, test } from "./support/page.js";

const PULLED = `vhost / @observed_at="2026-03-01 14:05 UTC"
exported-by 4.2.5
exchange orders fanout
queue billing @observed_ready=7 @observed_unacked=3 @observed_consumers=3
queue flash @observed_ready=0 @observed_consumers=0
bind orders -> billing
bind orders -> flash
operator-policy at-once ^flash$ apply-to=queues message-ttl=0
consumer biller billing prefetch=1 count=3 behaviour=manual observed=true`;

test("what was observed is drawn, inspected and used by Why, until it is changed", async ({ page }) => {
  await open(page, PULLED);
  await expect(node(page, "billing")).toContainText("seen: 7 ready, 3 unacked");
  await expect(node(page, "biller")).toContainText("observed · prefetch 1");
  await publish(page, { exchange: "orders" });

  for (const [queue, answer] of [
    ["billing", "The consumer biller takes it."],
    ["flash", "The operator policy at-once expires it at once."],
  ]) {
    await select(page, queue);
    await page.getByRole("tab", { name: "Inspect" }).click();
    await expect(panel(page)).toContainText("Observed at 2026-03-01 14:05 UTC");
    await button(page, "Why not here?").click();
    await expect(panel(page)).toContainText(answer);
  }

  await select(page, "biller");
  await page.getByRole("tab", { name: "Inspect" }).click();
  await expect(panel(page)).toContainText("does not show what it does with a message");
  await set(page, "Prefetch", "5");
  await expect(node(page, "biller")).toContainText("waits for you · prefetch 5");
});
