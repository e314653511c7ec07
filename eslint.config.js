import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

export default defineConfig(
  globalIgnores(["dist/", "target/"]),
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["*.js", "scripts/**/*.js", "www/package/plugins/*.js", "tests/**/*.js"], languageOptions: { globals: globals.node } },
  // A spec also holds functions that run in the page.
  { files: ["www/**/*.js", "tests/{bench,browser,other-browsers}/**/*.js"], languageOptions: { globals: globals.browser } },
);
