// Policies, following a message, the STOMP console and the clock, on diagrams that are loaded.
import { broker, openBlank, panel, ready, select, set, setSpeed, setting, tally } from "./support/building.js";
import { expectAllInSight, field } from "./support/diagram.js";
import { PHONE, button, centre, counts, expect, node, open, publish, showLog, test } from "./support/page.js";
import { readFile } from "node:fs/promises";

const RETRY = `exchange in fanout
exchange dlx fanout
queue work x-dead-letter-exchange=dlx
queue dead
queue other
bind in -> work
bind dlx -> dead
consumer worker work behaviour=reject work=100
consumer idle other`;

test("a policy trims a live queue, says what wins, and can be undone", async ({ page }) => {
  await open(page, "queue jobs x-max-length=5\nqueue other");
  await setSpeed(page, "30");
  for (let sent = 0; sent < 4; sent++) await publish(page, { exchange: "", routing_key: "jobs" });
  await broker(page, "Policies…");
  await button(page, "Add a policy").click();
  await set(page, "Pattern", "^(jo");
  await expect(setting(page, "Pattern")).toHaveAttribute("aria-invalid", "true");
  await set(page, "Pattern", "^jo");
  await expect(panel(page)).toContainText("It applies to jobs.");
  await panel(page).locator(".table-row input").nth(1).fill("2");
  await page.keyboard.press("Enter");
  await expect(ready(page, "jobs")).toHaveText("2");
  await expect(node(page, "jobs")).toContainText("max 2 · policy policy-1");
  await panel(page).evaluate((it) => it.scrollTo(0, it.scrollHeight));
  await select(page, "jobs");
  await expect(setting(page, "Name")).toBeInViewport();
  await expect(panel(page)).toContainText("2, from the policy, which wins over the argument's 5");
  await button(page, "Undo").click();
  await expect(panel(page)).toContainText("5, from the argument, which wins over the policy's 1000");
});

test("an operator policy caps a queue beside its policy, and says so", async ({ page }) => {
  await open(page, "queue jobs x-max-length=5\npolicy wide ^jobs max-length=4");
  await setSpeed(page, "30");
  for (let sent = 0; sent < 4; sent++) await publish(page, { exchange: "", routing_key: "jobs" });
  await broker(page, "Policies…");
  await button(page, "Add an operator policy").click();
  await expect(panel(page)).toContainText("Operator policy limits-1");
  await set(page, "Pattern", "^jo");
  await set(page, "Definition 1 value", "2");
  await expect(ready(page, "jobs")).toHaveText("2");
  await expect(node(page, "jobs")).toContainText("max 2 · policy wide · …");
  await select(page, "jobs");
  await expect(panel(page)).toContainText("Policy wide and operator policy limits-1 apply");
  await expect(panel(page)).toContainText("2, from the operator policy, which wins over the argument's 5 and the policy's 4");
  await button(page, "Undo").click();
  await expect(panel(page)).toContainText("4, from the policy, which wins over the argument's 5 and the operator policy's 1000");
});

test("a message is followed from the log or from a queue, and replayed", async ({ page }) => {
  await open(page, RETRY);
  await setSpeed(page, "30");
  await publish(page, { exchange: "in", routing_key: "k" });
  await expect(ready(page, "dead")).toHaveText("1");
  await showLog(page);
  await button(page, "Follow message 1").click();
  await expect(page.locator(".edge.match")).toHaveCount(4);
  await expect(page.locator(".edge.aside")).toHaveCount(1);
  const journey = [/Published/, /Reached work/, /Delivered/, /Rejected/, /Dead-lettered/, /Reached dead/];
  await expect(panel(page).locator("li p")).toHaveText(journey);
  await button(page, "Show all").click();
  await expect(page.locator(".edge.match")).toHaveCount(0);

  await select(page, "dead");
  await button(page, "Follow").click();
  await setSpeed(page, "1");
  const isPainted = () => page.locator(".canvas canvas").evaluate((/** @type {HTMLCanvasElement} */ it) =>
    it.getContext("2d")?.getImageData(0, 0, it.width, it.height).data.some(Boolean));
  await expect.poll(isPainted).toBe(false);
  await button(page, "Replay").click();
  await expect.poll(isPainted).toBe(true);
  await expect(panel(page).locator("li p")).toHaveText(journey);
  expect(await counts(page)).toEqual({ work: 0, dead: 1, other: 0 });
});

test("the console takes pasted frames, and shows answers and errors", async ({ page }) => {
  await openBlank(page);
  await setSpeed(page, "30");
  await button(page, "+ STOMP").click();
  await page.keyboard.type("web\n");
  /** @param {string} frame */
  const paste = async (frame) => {
    await setting(page, "Frame").fill(frame);
    await button(page, "Send the frame").click();
  };
  await paste("SUBSCRIBE\r\nid:0\r\ndestination:/queue/jobs\r\nack:client\r\n\r\n^@");
  await expect(node(page, "jobs")).toContainText("made by STOMP");
  await paste("SEND\ndestination:/queue/jobs\n\nhello");
  await expect(tally(page, "jobs")).toHaveText("1 unacked");
  await button(page, "Ack").click();
  await expect(panel(page).locator(".block")).toHaveText([/^→ ACK/, /^← MESSAGE.*hello$/s, /^→ SEND/, /^→ SUBSCRIBE/]);
  await paste("SEND\nhello");
  await expect(page.locator(".notice")).toContainText("line 2, column 1: a header needs a colon");
  await paste("SEND\ndestination:/exchange/none/k\n\nhello");
  await expect(panel(page).locator(".block").first()).toHaveText(/^← ERROR/);
  await expect(node(page, "web")).toContainText("not connected");
  await button(page, "Reconnect").click();
  await expect(node(page, "web")).toContainText("1 subscription");
});

test("keys alone build a system, send, step and skip, and it is saved", async ({ page }) => {
  await openBlank(page);
  await page.keyboard.type("psource\nb\nin\nb\n#\n\n");
  await page.keyboard.type("b\nworker\n");
  for (let left = 0; left < 6; left++) await page.keyboard.press("ArrowLeft");
  await expect(node(page, "source")).toHaveClass(/selected/);
  await page.keyboard.type(" s");
  await expect(tally(page, "source")).toHaveText("1 sent");
  await page.keyboard.type("]]]]]n");
  await expect(page.getByRole("timer")).toHaveText("0:01.0");
  await page.keyboard.press(".");
  await expect(tally(page, "worker")).toHaveText("1 received");
  await page.keyboard.press("Space");
  await page.keyboard.press("Shift+S");
  await expect(tally(page, "worker")).toHaveText("11 received");
  await page.keyboard.press("l");
  await expect(page.locator(".log")).toContainText("Acked by worker.");
  await expect(page.locator(".status")).toHaveText("saved");
  await open(page);
  await expect(page.locator(".node .name")).toHaveText(["in", "queue", "source", "worker"]);
  await expect(page.locator(".edge")).toHaveCount(3);
});

test("saving from a field on the canvas saves what was typed", async ({ page }) => {
  await openBlank(page);
  await button(page, "+ Consumer").click();
  await field(page).fill("half-typed");
  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("ControlOrMeta+s")]);
  const saved = JSON.parse(await readFile(await download.path(), "utf8"));
  expect(saved.hoplab.clients).toMatchObject([{ kind: "consumer", name: "half-typed" }]);
});

test.describe("on a phone", () => {
  test.use(PHONE);

  /** @param {import("@playwright/test").Page} page @param {import("@playwright/test").Locator} target */
  async function tap(page, target) {
    const { x, y } = await centre(target);
    await page.touchscreen.tap(x, y);
  }

  test("a finger sends from a producer and settles by hand", async ({ page }) => {
    await open(page, "queue jobs\nconsumer me jobs behaviour=manual");
    await setSpeed(page, "30");
    await button(page, "+ Producer").tap();
    await page.keyboard.type("source\n");
    await page.getByRole("tab", { name: "Inspect" }).tap();
    await setting(page, "Sends to").selectOption("jobs (queue)");
    await button(page, "Fit").tap();
    await tap(page, node(page, "source").locator(".send"));
    await expect(tally(page, "me")).toHaveText("1 received · 1 unacked");
    await tap(page, node(page, "me").locator(".name"));
    await button(page, "Requeue").tap();
    await expect(tally(page, "me")).toHaveText("2 received · 1 unacked");
    await button(page, "Ack").tap();
    await expect(tally(page, "me")).toHaveText("2 received");
  });

  test("a notice moves the diagram from under it", async ({ page }) => {
    const queues = Array.from({ length: 9 }, (_, at) => `queue q${at} transient\nbind in -> q${at}`);
    await open(page, `exchange in fanout\n${queues.join("\n")}`);
    await broker(page, "Restart broker");
    await expect(page.locator(".notice")).toContainText("Restarted.");
    await expect(() => expectAllInSight(page)).toPass();
  });
});
