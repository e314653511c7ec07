import { fileURLToPath } from "node:url";
import { defineConfig } from "@playwright/test";

const port = process.env.HOPLAB_TEST_PORT || "8137";

/** A browser that sees only the fonts of one file in tests/browser/fonts, whatever the machine has.
 * @param {string} fonts */
const browserWith = (fonts) => ({
  executablePath: process.env.CHROMIUM,
  env: {
    ...process.env,
    FONTCONFIG_FILE: fileURLToPath(new URL(`tests/browser/fonts/${fonts}.conf`, import.meta.url)),
  },
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-first-run",
    "--no-pings",
    // The flags above miss some of Chromium's own calls home.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
  ],
});

export default defineConfig({
  testDir: "tests/browser",
  // Playwright empties this folder at the start, so runs side by side each need their own.
  outputDir: `target/playwright/${port}`,
  fullyParallel: true,
  workers: 2,
  retries: 0,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    // Go to "./" for the site: "/" would leave the sub-path.
    baseURL: `http://127.0.0.1:${port}/some/where/`,
    viewport: { width: 1366, height: 768 },
    screenshot: "only-on-failure",
  },
  projects: [
    { name: "wide", use: { launchOptions: browserWith("wide") } },
    { name: "narrow", use: { launchOptions: browserWith("narrow") }, grep: /@layout/ },
  ],
  webServer: {
    command: "node tests/browser/support/serve-site.js",
    env: { HOPLAB_TEST_PORT: port },
    wait: { stdout: /Serving/ },
  },
});
