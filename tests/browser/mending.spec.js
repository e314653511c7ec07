// An engineer's whole errand: from a broker's definitions with a slip in them to mended ones.
import { readFile } from "node:fs/promises";
import { button, counts, expect, lab, node, open, test } from "./support/page.js";

const [EVENTS, QUEUE] = ["warehouse.application.event.shipment.address.changed", "courier.function.shipment.address.changed.processing"];
const bind = (source, destination) => ({ source, destination, destination_type: "queue", routing_key: "all" });
const DEFINITIONS = JSON.stringify({
  exchanges: [{ name: EVENTS, type: "topic", durable: true }],
  queues: ["audit", `${QUEUE}g`].map((name) => ({ name, durable: true })),
  bindings: [bind(EVENTS, "audit"), bind(EVENTS, QUEUE), bind("retired", "audit")],
});

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

test("by keyboard: find a starved queue, mend it, add a retry loop, share and export", async ({ page, browser }) => {
  test.slow();
  const { keyboard } = page;
  const tabTo = async (target) => {
    await expect(target).toBeVisible();
    for (let tabs = 0; tabs < 12 && !(await target.evaluate((it) => it.matches(":focus"))); tabs++) await keyboard.press("Tab");
    await expect(target).toBeFocused();
  };
  const use = (name) => tabTo(button(page, name)).then(() => keyboard.press("Enter"));
  const panel = page.getByRole("tabpanel");

  const chooser = page.waitForEvent("filechooser");
  await open(page);
  await keyboard.press("Control+o");
  await (await chooser).setFiles({ name: "definitions.json", mimeType: "application/json", buffer: Buffer.from(DEFINITIONS) });
  await expect(button(page, "Show the problems")).toBeVisible();

  await keyboard.press("/");
  await keyboard.type("processingg\ni");
  await use("Why not here?");
  await use(`Rename it to ${QUEUE}`);
  await expect(panel).toContainText(`It does reach ${QUEUE}`);

  await keyboard.press("i");
  await use("Add a retry loop");
  await use("Build it");
  for (const part of ["retry", "wait", "again"]) await expect(node(page, `${QUEUE}.${part}`)).toBeInViewport({ ratio: 1 });

  await keyboard.press("x");
  await expect(page.getByRole("dialog")).toContainText("An import will fail");
  await use("Show the problems");
  await use("Remove the binding");
  await expect(panel).toContainText("No errors or warnings");

  await keyboard.press("Shift+L");
  await expect(page.getByRole("button", { name: "Copy the link" })).toBeEnabled();
  await use("Copy the link");
  await expect(page.getByRole("dialog")).toContainText("Copied");
  const colleague = await browser.newPage();
  await colleague.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await expect(node(colleague, `${QUEUE}.wait`)).toBeVisible();
  // Expiry stands in for a consumer that rejects.
  await lab(colleague).evaluate((it, exchange) => it.publish({ exchange, routing_key: "all", expiration: "0" }), EVENTS);
  await expect.poll(() => counts(colleague), { timeout: 20_000 }).toMatchObject({ [`${QUEUE}.wait`]: 1 });
  await colleague.close();

  await keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
  await keyboard.press("x");
  await expect(page.getByRole("dialog")).not.toContainText("An import will fail");
  await expect(page.getByRole("dialog")).toContainText("Importing only adds");
  const download = page.waitForEvent("download");
  await use("Download");
  const exported = JSON.parse(await readFile(await (await download).path(), "utf8"));
  expect(Object.fromEntries(exported.queues.map((it) => [it.name, it.arguments]))).toEqual({
    audit: {},
    [QUEUE]: { "x-dead-letter-exchange": `${QUEUE}.retry` },
    [`${QUEUE}.wait`]: { "x-message-ttl": 5000, "x-dead-letter-exchange": `${QUEUE}.again` },
    [`${QUEUE}.parked`]: {},
  });
  expect(exported.bindings.map((it) => [it.source, it.destination])).toEqual([
    [EVENTS, "audit"],
    [EVENTS, QUEUE],
    [`${QUEUE}.retry`, `${QUEUE}.wait`],
    [`${QUEUE}.again`, QUEUE],
  ]);
});

test("a button with a long name in it stays within the panel, and breaks at a dot", async ({ page }) => {
  await open(page, `exchange ${EVENTS} topic\nqueue idle`);
  await page.locator("#routing-key").fill("parcel");
  await button(page, "Why not…").click();
  const offer = button(page, `Bind it to ${EVENTS}`);
  await expect(offer).toBeInViewport({ ratio: 1 });
  const tops = await offer.evaluate((it) => {
    const [texts, range, tops] = [document.createTreeWalker(it, NodeFilter.SHOW_TEXT), new Range(), []];
    while (texts.nextNode()) {
      range.selectNode(texts.currentNode);
      tops.push([...range.getClientRects()].map((line) => line.top));
    }
    return tops;
  });
  expect(new Set(tops.flat()).size, "lines").toBeGreaterThan(1);
  expect(tops.filter((lines) => lines.length > 1), "words that are split").toEqual([]);
});

test("a connection made by keyboard names its keys, clear of the focus bar", async ({ page }) => {
  await open(page, `queue ${QUEUE}`);
  for (const key of ["ArrowRight", "o", "d"]) await page.keyboard.press(key);
  const [hint, bar] = [page.locator(".wire-hint"), page.getByRole("group", { name: "Focus" })];
  await expect(hint).toContainText("Enter confirms");
  const { y, height } = await bar.boundingBox();
  expect((await hint.boundingBox()).y).toBeGreaterThan(y + height);
});
