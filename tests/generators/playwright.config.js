import { defineConfig } from "@playwright/test";
import browser from "../../playwright.config.js";

export default defineConfig({
  ...browser,
  testDir: ".",
  outputDir: `../../${browser.outputDir}`,
  // A test installs a generator and builds with it several times.
  timeout: 900_000,
  expect: { timeout: 20_000 },
  use: { ...browser.use, actionTimeout: 60_000 },
  projects: browser.projects.slice(0, 1),
  webServer: undefined,
});
