// For the scripts that drive the built site outside the test runner.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chromium } from "@playwright/test";
import config from "../../../playwright.config.js";

/** Serves dist/ and keeps Chromium open while `work` runs.
 * @param {(browser: import("@playwright/test").Browser) => Promise<void>} work */
export async function withBrowser(work) {
  const server = spawn("node", ["tests/browser/support/serve-site.js"], { stdio: ["ignore", "pipe", "inherit"] });
  let browser;
  try {
    await once(server.stdout, "data");
    browser = await chromium.launch(config.projects?.[0].use?.launchOptions);
    await work(browser);
  } finally {
    await browser?.close();
    server.kill();
  }
}
