// Whole systems, built from a blank canvas with the mouse.
import {
  add, broker, chips, connect, expectLogged, openBlank, panel, ready, select, set, setSpeed, setting, sprout, tally, unfold,
} from "./support/building.js";
import { keys } from "./support/diagram.js";
import { button, click, counts, expect, node, test } from "./support/page.js";

/** @param {import("@playwright/test").Page} page @param {string} name */
const send = (page, name) => click(page, node(page, name).locator(".send"));

test.beforeEach(async ({ page }) => {
  test.slow();
  await openBlank(page);
});

test("a slow and a fast worker: round robin, then fair dispatch", async ({ page }) => {
  await add(page, "Producer", "boss", { x: 110, y: 350 });
  await add(page, "Queue", "tasks", { x: 560, y: 350 });
  await connect(page, "boss", "tasks");
  await sprout(page, "tasks", "slow", { x: 760, y: 250 });
  await set(page, "Working time (ms)", "4500");
  await sprout(page, "tasks", "fast", { x: 760, y: 450 });
  await setSpeed(page, "30");
  await select(page, "boss");
  await button(page, "Send 10").click();
  await expect(tally(page, "slow")).toHaveText("5 received");
  await expect(chips(page, "slow")).toHaveText(["1", "3", "5", "7", "9"]);
  await expect(chips(page, "fast")).toHaveText(["2", "4", "6", "8", "10"]);

  for (const name of ["slow", "fast"]) {
    await select(page, name);
    await set(page, "Prefetch", "1");
  }
  await button(page, "Reset").click();
  await select(page, "boss");
  await button(page, "Send 10").click();
  await expect(tally(page, "fast")).toHaveText("8 received");
  await expect(tally(page, "slow")).toHaveText("2 received");
  await expect(chips(page, "slow")).toHaveText(["1", "7"]);
  await expect(tally(page, "boss")).toHaveText("10 sent");
  await expect(ready(page, "tasks")).toHaveText("0");
});

test("a retry loop: reject, an hour in a wait queue, back to work", async ({ page }) => {
  await add(page, "Producer", "shop", { x: 110, y: 220 });
  await add(page, "Queue", "work", { x: 600, y: 220 });
  await add(page, "Queue", "wait", { x: 600, y: 520 });
  await unfold(page, "Limits");
  await set(page, "Message TTL (ms)", "3600000");
  await connect(page, "shop", "work");
  await connect(page, "wait", "work", ".side-handle");
  await connect(page, "work", "wait", ".side-handle");
  await expect(page.locator(".edge.dashed")).toHaveCount(2);
  await sprout(page, "work", "worker", { x: 780, y: 220 });
  await setting(page, "Behaviour").selectOption("Work, then reject");
  await setSpeed(page, "10");
  await send(page, "shop");
  await expect(ready(page, "wait")).toHaveText("1");
  await select(page, "wait");
  await expect(panel(page)).toContainText("rejected in work, count 1");
  await expect(panel(page)).toContainText(/time left59/);

  await select(page, "worker");
  await setting(page, "Behaviour").selectOption("Wait for me");
  await button(page, "Skip to the next deadline").click();
  await expect(tally(page, "work")).toHaveText("1 unacked");
  await expect(page.getByRole("timer")).toHaveText(/^1:00:/);
  await expect(panel(page)).toContainText("expired in wait, count 1");
  await button(page, "Ack").click();
  await expect(tally(page, "worker")).toHaveText("2 received");
  expect(await counts(page)).toEqual({ work: 0, wait: 0 });
  await expectLogged(page, "Expired in wait.");
});

test("a full queue dead-letters its oldest, or nacks the newest", async ({ page }) => {
  await add(page, "Producer", "sensor", { x: 110, y: 220 });
  await add(page, "Queue", "latest", { x: 560, y: 220 });
  await unfold(page, "Limits");
  await set(page, "Maximum length", "3");
  await connect(page, "sensor", "latest");
  await sprout(page, "latest", "dlx", { x: 560, y: 420 }, ".side-handle");
  await sprout(page, "dlx", "dead", { x: 760, y: 420 });
  await setSpeed(page, "30");
  await select(page, "sensor");
  await button(page, "Send 10").click();
  await expect.poll(() => counts(page)).toEqual({ latest: 3, dead: 7 });
  await expect(node(page, "latest").locator(".slot")).toHaveCount(3);
  await select(page, "dead");
  await expect(panel(page).locator(".cards .badge")).toHaveText(["1", "2", "3", "4", "5", "6", "7"]);
  await expect(panel(page)).toContainText("maxlen in latest, count 1");
  await expect(panel(page)).toContainText("at most 7");
  await expectLogged(page, "Pushed out of latest");

  await select(page, "latest");
  await unfold(page, "Limits");
  await setting(page, "When full").selectOption("reject-publish");
  await expect(page.locator(".notice")).toContainText("latest lost 3 messages");
  await select(page, "sensor");
  await button(page, "Send 10").click();
  await expectLogged(page, "Refused by latest, which is full");
  await expect.poll(() => counts(page)).toEqual({ latest: 3, dead: 7 });
});

test("a restart keeps persistent messages in durable queues, and nothing else", async ({ page }) => {
  await add(page, "Producer", "app", { x: 110, y: 350 });
  await unfold(page, "Message 1");
  await button(page, "Add a message").click();
  await setting(page, "Persistent").first().check();
  await sprout(page, "app", "events", { x: 260, y: 350 });
  await setting(page, "Type").selectOption("fanout");
  await sprout(page, "events", "kept", { x: 540, y: 250 });
  await sprout(page, "events", "fleeting", { x: 540, y: 450 });
  await unfold(page, "More settings");
  await setting(page, "Durable").uncheck();
  await sprout(page, "kept", "reader", { x: 790, y: 250 });
  await setting(page, "Behaviour").selectOption("Wait for me");
  await setSpeed(page, "30");
  await select(page, "app");
  await button(page, "Send 10").click();
  await expect(tally(page, "kept")).toHaveText("10 unacked");

  await broker(page, "Restart broker");
  await expect(page.locator(".notice")).toContainText("5 messages survived, and 15 did not. Gone: fleeting.");
  await expect.poll(() => counts(page)).toEqual({ kept: 5 });
  await expect(node(page, "fleeting")).toHaveClass(/ghost/);
  await expect(node(page, "reader")).toContainText("not connected");
  await button(page, "Reconnect clients").click();
  await expect(tally(page, "kept")).toHaveText("5 unacked");
  await select(page, "fleeting");
  await button(page, "Declare it").click();
  await expect.poll(() => counts(page)).toEqual({ kept: 0, fleeting: 0 });
});

test("two STOMP subscribers on one topic each get a queue and a copy", async ({ page }) => {
  for (const [name, y] of Object.entries({ ann: 250, bob: 450 })) {
    await add(page, "STOMP", name, { x: 880, y });
    await setting(page, "Subscribe to").fill("/topic/news.#");
    await expect(panel(page)).toContainText("bound to amq.topic with the key “news.#”");
    await page.keyboard.press("Enter");
  }
  await expect(page.locator(".node.temporary")).toHaveCount(2);
  await expect(keys(page)).toHaveText(["news.#", "news.#"]);
  await add(page, "STOMP", "desk", { x: 110, y: 560 });
  await set(page, "Send to", "/topic/news.sport");
  await set(page, "Body", "<b>2:1</b>");
  await setSpeed(page, "30");
  await send(page, "desk");
  await expect(tally(page, "ann")).toHaveText("1 received");
  await expect(tally(page, "bob")).toHaveText("1 received");

  await select(page, "bob");
  await expect(panel(page).locator(".block").first()).toHaveText(/^← MESSAGE.*destination:\/topic\/news.sport.*<b>2:1<\/b>$/s);
  await button(page, "Unsubscribe").click();
  await expect(page.locator(".node.temporary")).toHaveCount(1);
  await send(page, "desk");
  await expect(tally(page, "ann")).toHaveText("2 received");
  await expect(tally(page, "bob")).toHaveText("1 received");
  await select(page, "ann");
  await setting(page, "Connected").uncheck();
  await expect(page.locator(".node.temporary")).toHaveCount(0);
});
