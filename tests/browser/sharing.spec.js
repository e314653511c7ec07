// What links, embeds and downloads give away, and what they say of it.
import { inflateSync } from "node:zlib";
import { card, dialog, expectStatus, fileMenu, notice, outputText, pick, shareLink, storage } from "./support/documents.js";
import { button, counts, expect, node, open, startNew, test } from "./support/page.js";

const TWO_VHOSTS = "queue public\nvhost customer\nqueue payroll x-password=hunter2";
const WITH_USERS = JSON.stringify({ users: [{ name: "ann" }], queues: [{ name: "jobs" }] });

const contentOf = (link) => inflateSync(Buffer.from(/doc=([\w-]+)/.exec(link)[1], "base64url")).toString();
async function nameOfDownload(page, deed) {
  const [file] = await Promise.all([page.waitForEvent("download"), deed()]);
  return file.suggestedFilename();
}

async function showInPage(page, html) {
  await page.route("**/article.html", (route) => route.fulfill({ contentType: "text/html", body: `<!doctype html>${html}` }));
  await page.goto("./article.html");
}

test("a link holds the vhost on show until all are asked for, and never a credential", async ({ page }) => {
  await open(page, TWO_VHOSTS);
  expect(contentOf(await shareLink(page))).not.toMatch(/customer|payroll/);
  await expect(dialog(page)).toContainText("This holds only the vhost “/”: 0 exchanges, 1 queue");

  await dialog(page).getByLabel("Include all vhosts").press("Space");
  await expect(dialog(page).locator(".facts")).toHaveText("x-passwordQueue “payroll”");
  await expect(dialog(page).getByLabel("Include all vhosts")).toBeFocused();
  await expect(button(page, "Copy the link")).toBeVisible();
  const content = contentOf(await outputText(page, "link"));
  expect(content).toContain("payroll");
  expect(content).not.toContain("hunter2");
});

for (const isAll of [false, true]) {
  test(`an iframe and a snippet of ${isAll ? "all vhosts" : "one vhost"} show the vhost that was on show`, async ({ page }) => {
    await open(page, TWO_VHOSTS);
    await page.getByLabel("Virtual host").selectOption("customer");
    await button(page, "Embed").click();
    await dialog(page).getByLabel("Include all vhosts").setChecked(isAll);
    const [iframe, snippet] = [await outputText(page, "iframe"), await outputText(page, "HTML snippet")];
    for (const content of [contentOf(iframe), snippet]) {
      expect([content.includes("public"), content.includes("hunter2")]).toEqual([isAll, false]);
    }
    await showInPage(page, snippet + iframe);
    await expect(node(page, "payroll")).toBeVisible();
    await expect(node(page.frameLocator("iframe"), "payroll")).toBeVisible();
  });
}

test("the vhost attribute can be changed, and names a vhost that is not there", async ({ page }) => {
  await showInPage(page, `<script type="module" src="hoplab.js"></script><hop-lab>${TWO_VHOSTS}</hop-lab>`);
  const choose = (name) => page.locator("hop-lab").evaluate((lab, name) => lab.setAttribute("vhost", name), name);
  await expect(node(page, "public")).toBeVisible();
  await choose("customer");
  await expect.poll(() => counts(page)).toEqual({ payroll: 0 });
  await choose("shop");
  await expect(page.getByText("there is no vhost “shop”")).toBeVisible();
});

test("a download that lacks part of its file has another name, also after a reload", async ({ page }) => {
  await open(page);
  await pick(page, "definitions.json", WITH_USERS);
  await expect(node(page, "jobs")).toBeVisible();
  await expectStatus(page, "saved");
  await page.reload();
  await expect(node(page, "jobs")).toBeVisible();
  expect(await nameOfDownload(page, () => page.keyboard.press("Control+s"))).toBe("definitions-hoplab.json");
  await expect(notice(page)).toContainText("It lacks part of definitions.json: 1 user.");

  await startNew(page);
  await fileMenu(page, "My diagrams…");
  await card(page, "definitions").getByRole("button", { name: "Open" }).click();
  await fileMenu(page, "Export…");
  await expect(dialog(page)).toContainText("lacks part of definitions.json: 1 user.");
  expect(await nameOfDownload(page, () => button(page, "Download").click())).toBe("definitions-export.json");
});

test("a diagram that is deleted for good leaves nothing of its file in storage", async ({ page }) => {
  await open(page);
  await pick(page, "payroll.json", WITH_USERS);
  await expect(node(page, "jobs")).toBeVisible();
  await startNew(page);
  await fileMenu(page, "My diagrams…");
  await card(page, "payroll").getByRole("button", { name: "Delete" }).click();
  await page.keyboard.press("Escape");
  await fileMenu(page, "My diagrams…");
  await page.getByText("Recently deleted").click();
  await button(page, "Delete for good").click();
  await expect.poll(async () => JSON.stringify(await storage(page))).not.toContain("payroll");
});
