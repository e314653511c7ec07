// What greets an import, and the lists that open over the publish bar.
import axe from "axe-core";
import { expectNoViolations } from "./support/axe.js";
import { expectStatus, notice, pick } from "./support/documents.js";
import { inline, test } from "./support/hosts.js";
import { PHONE, button, counts, expect, node, open } from "./support/page.js";

const TEAMS = ["accounts", "billing", "catalog", "devices", "mail", "orders", "reports", "search", "stock", "tickets", "venues"];
const SERVICES = TEAMS.map((team) => `exchange ${team} topic
queue ${team}-work x-dead-letter-exchange=dead
bind ${team} -> ${team}-work ${team}.made
bind ${team} -> ${team}-work ${team}.*.gone`).join("\n") + "\nexchange dead fanout\nqueue parked\nbind dead -> parked";

const overview = (page) => page.getByRole("tabpanel", { name: "Overview" });
const field = (page, name) => page.getByRole("combobox", { name, exact: true });
const options = (page) => page.getByRole("listbox", { name: "Suggestions" }).getByRole("option");

async function openServices(page) {
  await open(page);
  await pick(page, "services.hoplab", SERVICES);
  await expect(notice(page)).toContainText("Opened services.hoplab");
}

test("an import opens on the overview, with a message that goes somewhere, also after a reload", async ({ page }) => {
  await page.addInitScript(axe.source);
  await openServices(page);
  await expect(overview(page)).toContainText("12 exchanges, 12 queues, 23 bindings");
  await expect(overview(page).getByRole("button", { name: "dead from 11 queues" })).toBeVisible();
  await expectNoViolations(page, "overview");
  await overview(page).getByRole("button", { name: "billing.made" }).click();
  await expect.poll(() => counts(page)).toMatchObject({ "billing-work": 1 });
  await expect(overview(page)).toBeVisible();
  await expectStatus(page, "saved");
  await page.reload();
  await expect(overview(page)).toBeVisible();
  await expect(page.locator("#forecast")).toHaveText("reaches 1 of 12 queues");
});

test("the outline filters and jumps by keys alone", async ({ page }) => {
  await openServices(page);
  await page.keyboard.press("v");
  await overview(page).getByLabel("Filter by name or key").pressSequentially("venues-w");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(node(page, "venues-work")).toBeInViewport();
  await expect(overview(page).getByRole("button", { name: "venues-work" })).toBeFocused();
  await page.getByRole("tab", { name: "Inspect" }).click();
  await expect(page.getByLabel("Name", { exact: true })).toHaveValue("venues-work");
});

test("an exchange is found by typing, and a key is taken from its bindings", async ({ page }) => {
  await page.addInitScript(axe.source);
  await openServices(page);
  await field(page, "To").click();
  await page.keyboard.type("sto");
  await expect(options(page)).toHaveText(["stocktopic"]);
  await expectNoViolations(page, "suggestions");
  await page.keyboard.press("Enter");
  await expect(field(page, "Routing key")).toBeFocused();
  await page.keyboard.type("gone");
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(field(page, "Routing key")).toHaveValue("stock.x.gone");
  await page.keyboard.press("Enter");
  await expect.poll(() => counts(page)).toMatchObject({ "stock-work": 1 });

  for (const key of ["Escape", "Tab", "Enter"]) {
    await field(page, "To").fill("no such");
    await expect(page.getByText("No exchange has that in its name.")).toBeVisible();
    await page.keyboard.press(key);
    await expect(field(page, "To")).toHaveValue("stock");
  }
});

test("the arrows scroll a long list to the marked line", async ({ page }) => {
  await openServices(page);
  await field(page, "To").click();
  await page.keyboard.press("ArrowUp");
  await expect(options(page).last()).toHaveAttribute("aria-selected", "true");
  await expect(options(page).last()).toBeInViewport({ ratio: 1 });
  await page.keyboard.press("ArrowDown");
  await expect(options(page).first()).toBeInViewport({ ratio: 1 });
});

test("a group opens from the outline, and the keyboard stays on it", async ({ page }) => {
  await open(page);
  await pick(page, "grouped.hoplab", `${SERVICES}\ngroup Failures dead parked closed`);
  const branch = overview(page).getByRole("button", { name: /^Failures/ });
  await expect(branch).toHaveAttribute("aria-expanded", "false");
  await branch.press("Enter");
  await expect(node(page, "parked")).toBeInViewport();
  await expect(branch).toBeFocused();
  await overview(page).getByRole("button", { name: "Close all" }).click();
  await expect(node(page, "parked")).toHaveCount(0);
});

test("a longer list puts the keyboard on its first new line", async ({ page }) => {
  await openServices(page);
  await overview(page).getByRole("button", { name: "More keys" }).press("Enter");
  await expect(overview(page).getByRole("button", { name: "mail.made" })).toBeFocused();
});

test("an embed of many exchanges has room for both fields and Publish", { tag: "@layout" }, async ({ page, host }) => {
  await host.show(inline("", SERVICES));
  for (const width of [1000, 690, 530, 320]) {
    await page.setViewportSize({ width, height: 900 });
    await expect(button(page, "Publish")).toBeInViewport({ ratio: 1 });
    for (const name of ["To", "Routing key"]) expect((await field(page, name).boundingBox()).width).toBeGreaterThan(70);
  }
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("the overview, an exchange and a key are each a tap away", async ({ page }) => {
    await openServices(page);
    await notice(page).getByRole("button", { name: "Show the overview" }).tap();
    await expect(overview(page)).toContainText("Messages enter at");
    await field(page, "To").tap();
    await options(page).filter({ hasText: "catalog" }).tap();
    await field(page, "Routing key").tap();
    await options(page).filter({ hasText: "catalog.x.gone" }).tap();
    await page.getByRole("button", { name: /^Publish/ }).tap();
    await expect.poll(() => counts(page)).toMatchObject({ "catalog-work": 1 });
  });
});
