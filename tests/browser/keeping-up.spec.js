import { add, connect, openBlank, panel, select, set, setSpeed, sprout, tally } from "./support/building.js";
import { button, expect, load, node, test } from "./support/page.js";

const fact = (page, name) => panel(page).locator(`dt:text-is("${name}") + dd`);

test("a designer sees whether three workers keep up", async ({ page }) => {
  await openBlank(page);
  await add(page, "Queue", "jobs", { x: 450, y: 300 });
  await sprout(page, "jobs", "worker", { x: 760, y: 300 });
  await select(page, "worker");
  await set(page, "How many", "3");
  await set(page, "Prefetch", "1");
  await set(page, "Working time (ms)", "500");
  await expect(node(page, "worker").locator(".name")).toHaveText("worker ×3");
  await add(page, "Producer", "orders", { x: 150, y: 450 });
  await connect(page, "orders", "jobs");
  await select(page, "jobs");
  await expect(panel(page)).not.toContainText("Does it keep up?");

  await select(page, "orders");
  await set(page, "Every (ms)", "100");
  await setSpeed(page, "4");
  await expect(tally(page, "jobs")).toContainText("growing, needs 5", { timeout: 30_000 });
  await select(page, "jobs");
  await expect(panel(page)).toContainText("It only grows. It needs 5 consumers, and has 3.");
  await expect(fact(page, "In")).toHaveText("10/s");
  await expect(fact(page, "Out")).toHaveText("6/s", { timeout: 30_000 });
  await expect(tally(page, "worker")).toContainText("100% busy", { timeout: 30_000 });

  await button(page, "Make it worker ×5").click();
  await expect(node(page, "worker").locator(".name")).toHaveText("worker ×5");
  await expect(panel(page)).toContainText("nothing to spare", { timeout: 30_000 });
  await expect(tally(page, "jobs")).toContainText("10/s");

  await select(page, "worker");
  await set(page, "How many", "10");
  await set(page, "Varies by (ms)", "200");
  await set(page, "Seed", "7");
  await expect(panel(page)).toContainText("jobs: It keeps up.", { timeout: 60_000 });
  await page.reload();
  await expect(node(page, "worker")).toContainText("500 ms ± 200 ms each");
  await page.getByRole("tab", { name: "Text" }).click();
  await expect(page.getByLabel("The diagram as text")).toHaveValue(/vary=200 seed=7 count=10/);
});

test("an embed says that a queue grows", async ({ page }) => {
  await page.goto("./embed.html");
  await load(page, `queue jobs
queue idle
producer orders -> jobs every=100ms
consumer worker jobs work=500ms count=3`);
  await button(page, "Play").click();
  await expect(tally(page, "jobs")).toContainText("growing, needs 5", { timeout: 30_000 });
  await expect(node(page, "jobs").locator("title")).toContainText("It needs 5 consumers, and has 3.");
  await expect(tally(page, "idle")).toHaveCount(0);
});
