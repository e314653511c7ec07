import {
  dialog, drawn, expectStatus, fileMenu, notice, pick, sample, savedFile, shareLink, storage,
} from "./support/documents.js";
import { button, counts, expect, node, open, publish, test } from "./support/page.js";
import { inflateSync } from "node:zlib";

/** @typedef {import("@playwright/test").Page} Page */

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

/** @param {Page} page @param {string} text */
async function paste(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+v");
}

/** @type {Record<string, (page: Page, text: string) => Promise<void>>} */
const WAYS_IN = {
  "the file picker": (page, text) => pick(page, "depot.json", text),
  "a drop": async (page, text) => {
    const dataTransfer = await page.evaluateHandle((text) => {
      const data = new DataTransfer();
      data.items.add(new File([text], "depot.json"));
      return data;
    }, text);
    await page.locator(".canvas").dispatchEvent("drop", { dataTransfer });
  },
  "a paste": paste,
  "the Paste dialog": async (page, text) => {
    await fileMenu(page, "Paste a document…");
    await paste(page, text);
    await dialog(page).getByRole("button", { name: "Open" }).click();
  },
};

for (const [way, bringIn] of Object.entries(WAYS_IN)) {
  test(`${way} opens a broker's export without its secrets`, async ({ page }) => {
    await open(page);
    await bringIn(page, await sample("definitions/whole-broker.json"));
    await expect(notice(page)).toContainText("3 exchanges, 3 queues, 3 bindings, 3 policies, 1 shovel, 1 upstream.");
    await expect(page.getByRole("tabpanel", { name: "Overview" })).toContainText("the addresses of 1 federation upstream, 1 permission, 1 topic permission, 2 users.");
    await expect(node(page, "later")).toContainText("x-delayed-message · direct");
    await expectStatus(page, "saved");
    const file = await savedFile(page);
    expect(file).toContain('"x-home-made": 1.0');
    const link = inflateSync(Buffer.from((await shareLink(page)).split("doc=")[1], "base64url")).toString();
    for (const output of [file, link, JSON.stringify(await storage(page))]) {
      expect(output).toContain("One for each van");
      expect(output).not.toContain("SECRET");
    }
  });
}

test("a paste into a field stays in that field", async ({ page }) => {
  await open(page, "exchange x topic\nqueue mine");
  await page.locator("#routing-key").fill("");
  await paste(page, "queue other");
  await expect(page.locator("#routing-key")).toHaveValue("queue other");
  expect(await counts(page)).toEqual({ mine: 0 });
});

test("a byte-order mark, UTF-16 and CRLF change nothing", async ({ page }) => {
  await open(page);
  const clean = await sample("definitions/single-vhost.json");
  const windows = `\ufeff${clean.replaceAll("\n", "\r\n")}`;
  const files = new Set();
  for (const bytes of [clean, windows, Buffer.from(windows, "utf16le"), Buffer.from(windows, "utf16le").swap16()]) {
    await pick(page, "same.json", bytes);
    await expect(notice(page)).toContainText("Opened same.json: 2 exchanges, 3 queues");
    await button(page, "Dismiss").click();
    files.add(await savedFile(page));
  }
  expect(files.size).toBe(1);
});

test("a refusal names its cause, and leaves the open document alone", async ({ page }) => {
  await open(page, "queue mine");
  await expectStatus(page, "saved");
  const before = await storage(page);
  for (const [content, cause] of /** @type {[string | Buffer, string][]} */ ([
    [await sample("definitions/trailing-comma.json"), "line 4, column 3: not valid JSON: trailing comma"],
    ['{"queues": [{"na', "cut off"],
    ['{"name": "a-package"}', "no topology"],
    ["", "it is empty"],
    ['{"hoplab": {"format": 2}}', "newer Hoplab"],
    [Buffer.from('{"queues": [\n{"name": "café"}]}', "latin1"), "line 2: this is not UTF-8"],
    [JSON.stringify({ queues: Array(50_001).fill({}) }), "limit of 50000"],
  ])) {
    await pick(page, "bad.json", content);
    await expect(notice(page)).toContainText(new RegExp(`bad.json was not opened: .*${cause}`));
  }
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array((64 << 20) + 1)], "huge.json"));
    document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
  });
  await expect(notice(page)).toContainText("limit of 64 MB");
  expect(await counts(page)).toEqual({ mine: 0 });
  expect(await storage(page)).toEqual(before);
});

test("the Paste dialog keeps what needs mending", async ({ page }) => {
  await open(page);
  await WAYS_IN["the Paste dialog"](page, '{"queues": [{"name": "q"},]}');
  await expect(dialog(page)).toContainText("line 1, column 27");
  await expect(dialog(page).getByRole("textbox")).toHaveValue(/"q"/);
});

test("vhosts are kept apart, with a switcher", async ({ page }) => {
  await open(page, await sample("definitions/old-two-vhosts.json"));
  await button(page, "Step").click();
  await page.getByLabel("Virtual host").selectOption("/annex");
  expect(await drawn(page)).toEqual(["mail", "letters"]);
  await button(page, "Play").click();
  expect(await publish(page, { exchange: "mail", routing_key: "parcel.big" })).toMatchObject({ queues: ["letters"] });
});

test("a chain of 20,000 exchanges opens, and can be searched", async ({ page }) => {
  test.setTimeout(240_000);
  await open(page);
  const exchanges = Array.from({ length: 20_000 }, (_, at) => ({ name: `x${at}`, type: "fanout" }));
  const bindings = exchanges.slice(1).map(({ name }, at) => ({ source: `x${at}`, destination: name, destination_type: "exchange" }));
  await pick(page, "chain.json", JSON.stringify({ exchanges, bindings }));
  await expect(notice(page)).toContainText("20000 exchanges, 0 queues, 19999 bindings", { timeout: 120_000 });
  await button(page, "Find…").click();
  await dialog(page).getByLabel("Name or key").fill("x19999");
  await page.keyboard.press("Enter");
  await expect(node(page, "x19999")).toBeInViewport({ timeout: 60_000 });
});
