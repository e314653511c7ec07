// The page holds up in whatever font a reader has. Tests tagged @layout run in a wide and a narrow one.
import { button, expect, lab, load, open, test } from "./support/page.js";

const NAMES = ["notifications.unconfirmed.pending", "CUSTOMER_ORDERS_DEAD_LETTER", "shard-0123456789-0123456789", "q"];
const DIAGRAM = NAMES.map(
  (name) => `exchange x${name} topic\nqueue ${name} x-queue-type=quorum x-message-ttl=30000 x-max-length=1000
    consumer c.${name} ${name}\nproducer p.${name} -> x${name}\nbind x${name} -> ${name} ${name}.#`,
).join("\n");

/** The texts that leave their node or label, or that run into a queue's count. */
const misfits = (page) =>
  lab(page).evaluate((lab) => {
    const texts = [...lab.shadowRoot.querySelectorAll(".node :is(.name, .caption:not(.tally)), .label .key")];
    if (texts.length < 20) return ["too little is drawn"];
    const isMisfit = (text) => {
      const [own, room] = [text.getBBox(), text.parentNode.querySelector(".body, rect").getBBox()];
      const count = text.matches(".name") && text.parentNode.querySelector(".count");
      // A count may have four digits.
      const right = room.x + room.width - (count ? 46 : 6);
      return own.x < room.x + 6 || own.x + own.width > right;
    };
    return texts.filter(isMisfit).map((it) => it.textContent);
  });

test("the tests see only the fonts that they ask for", { tag: "@layout" }, async ({ page }, { project }) => {
  test.skip(process.platform !== "linux", "Only on Linux does Chromium use fontconfig.");
  await open(page);
  const cdp = await page.context().newCDPSession(page);
  await page.setContent('<p style="font-family: Inter, system-ui">a<code style="font-family: monospace">b</code></p>');
  await cdp.send("DOM.enable");
  await cdp.send("CSS.enable");
  const { root } = await cdp.send("DOM.getDocument");
  const { nodeId } = await cdp.send("DOM.querySelector", { nodeId: root.nodeId, selector: "p" });
  const { fonts } = await cdp.send("CSS.getPlatformFontsForNode", { nodeId });
  const wanted = { wide: ["DejaVu Sans", "DejaVu Sans Mono"], narrow: ["Liberation Mono", "Liberation Sans"] };
  expect(fonts.map((it) => it.familyName).sort()).toEqual(wanted[project.name]);
});

for (const font of ["system-ui", "monospace"]) {
  test(`text stays inside its node or label, in ${font}`, { tag: "@layout" }, async ({ page }) => {
    const body = `<!doctype html><script type="module" src="hoplab.js"></script>
      <hop-lab height="700" style="--hoplab-font: ${font}">${DIAGRAM}</hop-lab>`;
    await page.route("**/article.html", (route) => route.fulfill({ contentType: "text/html", body }));
    await page.goto("./article.html");
    await lab(page).evaluate((lab) => lab.ready);
    await expect.poll(() => misfits(page)).toEqual([]);
  });
}

test("no control leaves the window or lies over another, at any width", { tag: "@layout" }, async ({ page }) => {
  await open(page);
  await load(page, "title Orders\nexchange orders topic\nqueue a\npublish orders a.b\nvhost other\nqueue b");
  await expect(button(page, "Again")).toBeVisible();
  for (const width of [360, 390, 519, 520, 600, 679, 680, 759, 760, 860, 1000, 1100, 1229, 1230, 1280, 1340, 1366]) {
    await page.setViewportSize({ width, height: 768 });
    const faults = await lab(page).evaluate((lab) => {
      const all = lab.shadowRoot.querySelectorAll(":is(.header, .toolbar, .publish, [role=tablist]) :is(button, select, input)");
      const controls = [...all].filter((it) => it.checkVisibility()).map((it) => ({ it, box: it.getBoundingClientRect() }));
      const overlap = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
      const isFaulty = ({ it, box }) =>
        box.left < 0 ||
        box.right > innerWidth ||
        (it.matches("button") && it.scrollWidth > it.clientWidth + 1) ||
        controls.some((other) => other.it !== it && overlap(box, other.box));
      return controls.filter(isFaulty).map(({ it }) => it.ariaLabel || it.textContent || it.id);
    });
    expect.soft(faults, `at ${width} px`).toEqual([]);
  }
});
