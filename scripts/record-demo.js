// Records the README's animation from the built site: `./dev demo`.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import config from "../playwright.config.js";
import { withBrowser } from "../tests/browser/support/with-browser.js";

const FRAMES = "target/demo";
const FRAME_MILLIS = 60;

await withBrowser(async (browser) => {
  rmSync(FRAMES, { recursive: true, force: true });
  const page = await browser.newPage({ baseURL: config.use.baseURL, viewport: { width: 1280, height: 680 } });
  await page.clock.install();
  await page.goto("./");
  await page.locator("hop-lab").evaluate((lab) => lab.ready);
  // The page's clock moves only between frames, so the film is even on any machine.
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.clock.runFor(3000);
  await page.locator(".canvas").press("Escape");
  await page.locator(".canvas").press("f");
  await page.getByLabel("Routing key").focus();

  let frame = 0;
  const film = async (millis) => {
    for (let passed = 0; passed < millis; passed += FRAME_MILLIS) {
      await page.clock.runFor(FRAME_MILLIS);
      await page.screenshot({ path: `${FRAMES}/${frame++}.png` });
    }
  };
  await film(900);
  for (const key of ["order.pay.success", "order.shipped", "refund.asked"]) {
    await page.getByLabel("Routing key").selectText();
    for (const letter of key) {
      await page.keyboard.type(letter);
      await film(FRAME_MILLIS);
    }
    await film(600);
    await page.keyboard.press("Enter");
    await film(2700);
  }
  const palette = "split[a][b];[a]palettegen=max_colors=96[p];[b][p]paletteuse=dither=none";
  execFileSync("ffmpeg", ["-v", "error", "-y", "-framerate", `1000/${FRAME_MILLIS}`, "-i", `${FRAMES}/%d.png`, "-vf", palette, "docs/demo.gif"]);
});
