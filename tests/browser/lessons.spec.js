import { box } from "./support/diagram.js";
import { PHONE, button, centre, counts, drag, expect, lab, load, node, open, swipe, test } from "./support/page.js";

/** @typedef {import("@playwright/test").Page} Page @typedef {(page: Page) => Promise<unknown>} Deed */

test.use({ contextOptions: { reducedMotion: "reduce" } });

/** @param {Page} page */
const card = (page) => page.getByRole("region", { name: "Lesson" });
/** @param {Page} page */
const reply = (page) => card(page).locator(".reply .note");
/** @param {Page} page */
const hasTouch = (page) => page.viewportSize()?.width === PHONE.viewport.width;
/** @param {import("@playwright/test").Locator} target */
const touch = (target) => (hasTouch(target.page()) ? target.tap() : target.click());

/** Buttons of the card. @param {string[]} labels @returns {Deed} */
const press = (...labels) => async (page) => {
  for (const name of labels) await touch(card(page).getByRole("button", { name, exact: true }));
};
/** @param {string[]} queues */
const predict = (...queues) => press(...queues, "Publish and check");
/** @param {string} key @returns {Deed} */
const send = (key) => async (page) => {
  await page.locator("#routing-key").fill(key);
  await touch(button(page, "Publish"));
};
/** @param {Deed} change @returns {Deed} */
const sendChanged = (change) => async (page) => {
  await touch(page.getByRole("button", { name: "Body, headers" }));
  await change(page);
  await touch(button(page, "Publish"));
};
/** @param {string} from @param {string} to @returns {Deed} */
const bind = (from, to) => async (page) => {
  const [start, end] = [await centre(node(page, from).locator(".handle")), await centre(node(page, to))];
  await (hasTouch(page) ? swipe(page, [start, end]) : drag(page, start, end));
  // Chromium takes a tap right after a swipe as stopping its fling.
  if (hasTouch(page)) await card(page).getByRole("heading").tap();
};
/** @param {Page} page */
async function removeHeaders(page) {
  for (let left = 2; left > 0; left--) await touch(page.getByRole("button", { name: /^Remove/ }).first());
}

/** @param {Page} page */
async function rejectTwice(page) {
  for (const count of [1, 2]) {
    await expect(node(page, "worker").locator(".tally")).toContainText(`${count} received`, { timeout: 20_000 });
    await press("Reject")(page);
  }
}

/** What a reader does at each step. @type {Record<string, Deed[]>} */
const LESSONS = {
  queue: [press("Send one", "Send one", "Send one"), press("The oldest"), press("Connect worker"), predict(), send("tasks")],
  "work-queue": [press("Three"), press("Send six"), press("Send six"), press("Two consumers can finish in any order"), press("Disconnect slow")],
  fanout: [predict("warehouse", "notification"), bind("orders", "points"), send("order.created"), predict("warehouse", "notification", "points")],
  direct: [predict("east"), send("south"), predict("east", "west"), predict()],
  topic: [predict("billing", "audit", "stats"), predict("audit"), send("a.success"), predict("hangzhou"), send("files.cn.hz.store"), press("#"), predict()],
  headers: [predict("both", "either"), predict("either"), predict("both", "either"), sendChanged(removeHeaders), press("No")],
  choosing: [predict("exact", "pattern", "all"), predict("pattern", "all"), predict("urgent", "all"), press("fanout"), press("direct"), press("topic")],
  unroutable: [press("It is dropped, and nobody is told"), sendChanged((page) => page.getByLabel("Mandatory").check()), predict("lost"), predict("billing"), press("Try it", "No")],
  "dead-letters": [press("Reject"), press("Reject"), press("Reject", "Skip the minute"), press("Never")],
  "retry-limit": [rejectTwice, press("2"), press("Send a job"), press("It published a copy there, and then acked"), press("Send a job")],
  "request-reply": [press("Send a request"), press("Send a request"), press("Through the default exchange, with replies as its key"), press("By the correlation-id"), press("Try it", "It is dropped, and the request is acked")],
  sharding: [press("Send for ann", "Send for bob"), predict("shard-1"), bind("orders", "shard-3"), press("About a third"), predict("shard-3"), press("Half of the keys")],
  restart: [press("One"), press("Restart"), press("Restart", "Reconnect"), press("The message is lost")],
  stomp: [press("Send one", "Send one"), press("Send one"), press("Send one"), press("Send one"), press("Try it", "The message is lost, with no error"), press("Send one")],
  myths: [send("order"), send(""), send("new york.snow"), predict(), send("order*")],
};

/** @param {Page} page @param {string} address */
async function visit(page, address) {
  await page.goto(address);
  await lab(page).evaluate((/** @type {any} */ lab) => lab.ready);
}

/** @param {Page} page */
const nameHeight = (page) =>
  // In one call, since a redraw may replace the element between finding and measuring it.
  lab(page).evaluate((lab) => lab.shadowRoot.querySelector(".node .name")?.getBoundingClientRect().height ?? 0);

/** @param {Page} page @param {string} name */
async function play(page, name) {
  const steps = LESSONS[name];
  for (const [at, deed] of steps.entries()) {
    await expect(card(page)).toContainText(`Step ${at + 1} of ${steps.length}`);
    await expect(button(page, "Skip")).toBeVisible();
    for (const it of await page.locator(".node").all()) await expect(it).toBeInViewport({ ratio: 1 });
    await expect.poll(() => nameHeight(page), "names can be read").toBeGreaterThan(9);
    const before = await box(card(page));
    await deed(page);
    await expect(reply(page)).toHaveText(/^(Right|Done)/, { timeout: 20_000 });
    await expect(reply(page)).toBeInViewport({ ratio: 1 });
    expect(await box(card(page)), "the card keeps its size").toEqual(before);
    await press("Next")(page);
  }
  await expect(card(page)).toContainText(`you did ${steps.length} of ${steps.length}`);
}

for (const name of Object.keys(LESSONS).slice(5)) {
  test(`the lesson ${name} is played through from its link`, name === "choosing" ? { tag: "@layout" } : {}, async ({ page }) => {
    await visit(page, `./#lesson=${name}`);
    await play(page, name);
  });
}

test.describe("on a phone", () => {
  test.use(PHONE);

  for (const [at, name] of Object.keys(LESSONS).slice(0, 5).entries()) {
    test(`the lesson ${name} is played through from the list, and leads to the next`, name === "topic" ? { tag: "@layout" } : {}, async ({ page }) => {
      test.slow();
      await open(page);
      await button(page, "Lessons").tap();
      await page.getByRole("button", { name: new RegExp(`^${at + 1}\\. `) }).tap();
      await play(page, name);
      await page.getByRole("button", { name: /^Next: / }).tap();
      await expect(page).toHaveURL(new RegExp(`#lesson=${Object.keys(LESSONS)[at + 1]}$`));
      await button(page, "Lessons").tap();
      await expect(page.getByRole("dialog").getByRole("button", { name: "✓" })).toHaveText([new RegExp(`^${at + 1}\\. `)]);
    });
  }

  test("the list shows all fifteen", async ({ page }) => {
    await open(page);
    await button(page, "Lessons").tap();
    await expect(button(page, "15. Myths")).toBeInViewport({ ratio: 1 });
  });

  test("the bar comes, empty, when a key is asked for, and a keyboard leaves the bindings in sight", async ({ page }) => {
    await visit(page, "./#lesson=topic");
    await expect(page.locator("#routing-key")).toBeHidden();
    await predict("audit")(page);
    await press("Next", "Skip")(page);
    await expect(page.locator("#routing-key")).toHaveValue("");
    await page.locator("#routing-key").tap();
    await page.setViewportSize({ width: 390, height: 520 });
    await expect(page.locator(".clock")).toBeHidden();
    await expect(page.locator(".label").filter({ hasText: "#.success" })).toBeInViewport({ ratio: 1 });
  });
});

test("a wrong answer gets its reason, and does not count", async ({ page }) => {
  await visit(page, "./#lesson=direct");
  await predict("west")(page);
  await expect(reply(page)).toContainText("Not quite: it reaches east");
  await expect(reply(page)).toContainText("Change your pick to try again.");
  await press("Next")(page);
  await send("north")(page);
  await expect(reply(page)).toContainText("Not yet: that one reaches north");
  await press("Show me", "Next", "Skip", "Skip")(page);
  await expect(card(page)).toContainText("you did 1 of 4");
  await press("Try step 1 again")(page);
  await predict("east")(page);
  await expect(card(page).locator(".pips .done")).toHaveCount(2);
});

test("the chosen answer is marked, and a button to try is not among the answers", async ({ page }) => {
  await open(page, 'queue q\nstep "Well?"\nbutton "Try it" publish "" q\nchoice "Yes" right\nchoice "No" "Try it."');
  await press("No", "Yes")(page);
  await expect(card(page).getByRole("button", { pressed: true })).toHaveText(["Yes"]);
  await expect(card(page).locator(".lesson-body button")).toHaveText(["Yes", "No"]);
});

test("a lesson is played by keyboard, and leaving it brings one's own diagram back", async ({ page }) => {
  await open(page, "queue mine");
  await button(page, "Lessons").press("Enter");
  await button(page, "4. Direct exchanges").press("Enter");
  await button(page, "east").press("Space");
  await button(page, "Publish and check").press("Enter");
  await expect(button(page, "Next")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(card(page)).toBeFocused();
  await button(page, "Leave the lesson").press("Enter");
  expect(await counts(page)).toEqual({ mine: 0 });
  expect(page.url()).not.toContain("lesson");
});

test("a link to no lesson says so", async ({ page, pageErrors }) => {
  await visit(page, "./#lesson=nonsense");
  await expect(page.locator(".notice")).toContainText("there is no lesson “nonsense”");
  expect(pageErrors.splice(0).join()).toContain("404");
});

for (const [name, width] of Object.entries({ fanout: 720, queue: 360 })) {
  test(`a lesson embedded ${width} px wide is played through, and leaves the address and storage alone`, async ({ page }) => {
    const body = `<!doctype html><script type="module" src="hoplab.js"></script><hop-lab lesson="${name}" style="width: ${width}px"></hop-lab>`;
    await page.route("**/article.html", (route) => route.fulfill({ contentType: "text/html", body }));
    await visit(page, "./article.html");
    await play(page, name);
    await expect(button(page, "Leave the lesson")).toHaveCount(0);
    expect(await page.evaluate(() => [location.hash, localStorage.length])).toEqual(["", 0]);
  });
}

test("a lesson's own words stay text", async ({ page }) => {
  await open(page);
  await load(page, 'queue q\nstep "<b>Look</b> at `<i>q</i>`"');
  await expect(card(page).locator("code")).toHaveText("<i>q</i>");
  await expect(card(page)).toContainText("<b>Look</b>");
});

test("a lesson's link shows no other diagram while the lesson is fetched", async ({ page }) => {
  const asked = new Promise((resolve) => page.route("**/topic.hoplab", resolve));
  await page.goto("./#lesson=topic");
  const request = await asked;
  await expect(page.locator(".workspace")).toHaveCSS("opacity", "0");
  await request.continue();
  await expect(card(page)).toBeVisible();
  await expect(page.locator(".workspace")).toHaveCSS("opacity", "1");
});
