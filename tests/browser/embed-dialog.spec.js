// The Embed dialog's preview and choices, and what its snippets do in a page.
import { dialog, fileMenu, outputText } from "./support/documents.js";
import { LOGS, expectTheme, expectToDeliver, html, test } from "./support/hosts.js";
import { PHONE, button, expect, lab, open } from "./support/page.js";

const previewOf = (page) => page.getByTitle("Preview").contentFrame().locator("hop-lab");

async function openDialog(page, text = LOGS) {
  await open(page, text);
  await fileMenu(page, "Embed");
}

test("the preview is live, and the choices reach it, the snippet and the iframe", async ({ page, host }) => {
  await openDialog(page);
  await expect(dialog(page)).toContainText("Readers cannot reach 127.0.0.1");
  await expectToDeliver(previewOf(page), "db.error", { all: 1, errors: 1 });
  const steps = await page.evaluate("history.length");
  await dialog(page).getByLabel("Theme").selectOption("Dark");
  await dialog(page).getByLabel("Height").selectOption("500 px");
  await expect(dialog(page).getByLabel("Height")).toHaveValue("500");
  await expect(previewOf(page)).toHaveCSS("height", "500px");
  await expectTheme(previewOf(page), "dark");
  await button(page, "Phone").click();
  await expect(page.getByTitle("Preview")).toHaveCSS("width", "390px");
  expect(await page.evaluate("history.length")).toBe(steps);

  const body = html((await outputText(page, "HTML snippet")) + (await outputText(page, "iframe")), "");
  await page.route("**/article.html", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto("./article.html");
  for (const shown of [lab(page), page.frameLocator("iframe").locator("hop-lab")]) {
    await shown.scrollIntoViewIfNeeded();
    await expectTheme(shown, "dark");
    await expect(shown).toHaveCSS("height", "500px");
  }

  await host.show(`<pre><code class="language-hoplab theme=dark height=500">${LOGS}</code></pre>`);
  await expectTheme(lab(page), "dark");
  await expect(lab(page)).toHaveCSS("height", "500px");
});

test("Escape in the preview closes what is open there, and then the dialog", async ({ page }) => {
  await openDialog(page);
  const why = previewOf(page).getByRole("button", { name: "Why?" });
  await why.press("Enter");
  await page.keyboard.press("Escape");
  await expect(why).toHaveAttribute("aria-expanded", "false");
  await page.keyboard.press("Escape");
  await expect(dialog(page)).toHaveCount(0);
});

test("with no script, a snippet shows its lines as they were written", async ({ page, host }) => {
  const lines = ["exchange x topic", "queue q", "bind x -> q *.a.*"];
  await openDialog(page, lines.join("\n"));
  const snippet = await outputText(page, "HTML snippet");
  await host.write({ "index.html": html(snippet.replace(/<script.*/, ""), "") });
  await page.goto(await host.serve({ "/": host.folder }));
  expect((await lab(page).innerText()).trim().split("\n")).toEqual(lines);
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("the preview fits, and the answer to Copy is in sight", async ({ page, context }) => {
    await context.grantPermissions(["clipboard-write"]);
    await openDialog(page);
    await expect(button(page, "Phone")).toHaveAttribute("aria-pressed", "true");
    await expectToDeliver(previewOf(page), "db.error", { all: 1, errors: 1 });
    expect(await page.locator(".dialog-body").evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
    await button(page, "Copy the HTML snippet").tap();
    await expect(dialog(page).locator(".note", { hasText: "Copied." })).toBeInViewport();
  });
});
