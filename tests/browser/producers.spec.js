// What a producer hears back, and the dead letters that a queue holds.
import { broker, chips, connect, panel, ready, select, setSpeed, setting, tally, unfold } from "./support/building.js";
import { button, expect, node, open, test } from "./support/page.js";

const SYSTEM = `exchange in direct
exchange dlx fanout
queue rpc
queue jobs x-queue-type=quorum x-max-length=1 x-message-ttl=0 x-dead-letter-exchange=dlx
queue dead
bind in -> rpc ask
bind in -> jobs job
producer client -> in burst=6
send client ask @reply-to=amq.rabbitmq.reply-to @correlation-id=first
send client job
send client job
send client job
send client typo
send client typo mandatory
consumer server rpc then=reply work=100`;

// With less room the diagram is drawn compactly, which shows no chips.
test.use({ viewport: { width: 1920, height: 1080 } });

test("a producer hears confirms, a return and a direct reply, while a queue holds dead letters", async ({ page }) => {
  await open(page, SYSTEM);
  await setSpeed(page, "30");
  await select(page, "jobs");
  await unfold(page, "Dead letters");
  await setting(page, "At least once").check();
  await select(page, "client");
  await setting(page, "Confirms").check();
  await button(page, "Send 6").click();

  await expect(tally(page, "client")).toHaveText(/6 sent · 1 received\s*5 acked · 1 nacked\s*1 returned/);
  await expect(chips(page, "client")).toHaveText(["1"]);
  await expect(panel(page)).toContainText("Message 4: Nacked.");
  await expect(panel(page)).toContainText("Message 5: Acked, though it reached no queue.");
  await expect(panel(page)).toContainText("Message 6: Returned, and then acked.");
  await expect(panel(page)).toContainText(/Direct replies: 1.*first/);

  await expect(tally(page, "jobs")).toHaveText("2 held");
  await connect(page, "dlx", "dead");
  await page.keyboard.press("Escape");
  await expect(node(page, "jobs").locator(".alert")).toHaveCount(0);
  await select(page, "jobs");
  await expect(panel(page)).toContainText("The next try is at");
  await broker(page, "Skip to the next deadline");
  await expect(ready(page, "dead")).toHaveText("2");
  await expect(node(page, "jobs")).not.toContainText("held");
});
