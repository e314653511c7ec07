// `./dev bench`: prints Markdown tables. docs/performance.md says what each figure means.
import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import { withBrowser } from "../browser/support/with-browser.js";
import { edits } from "./edits.js";
import { embedding } from "./embedding.js";
import { frames } from "./frames.js";
import { memory } from "./memory.js";
import { opening } from "./opening.js";
import { routing } from "./routing.js";
import { runaways } from "./runaways.js";
import { size } from "./size.js";

const indexes = () => execFileSync("cargo", ["bench", "--quiet", "--bench", "indexes"], { stdio: "inherit" });

/** Runs a benchmark of the command line. */
function commandLine(program) {
  execFileSync("cargo", ["build", "--quiet", "--release", "--bin", "hoplab"], { stdio: "inherit" });
  const hoplab = `${process.env.CARGO_TARGET_DIR ?? "target"}/release/hoplab`;
  execFileSync("python3", [`tests/bench/${program}`, hoplab], { stdio: "inherit" });
}

const growth = () => commandLine("growth.py");
const diffs = () => commandLine("diffs.py");

const PARTS = { routing, indexes, opening, edits, frames, memory, runaways, size, embedding, growth, diffs };

const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = asked.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${Object.keys(PARTS).join(", ")}.`);
  process.exit(2);
}

await withBrowser(async (browser) => {
  console.log(`${cpus().length} × ${cpus()[0].model}, Chromium ${browser.version()}`);
  for (const name of asked) {
    console.log();
    await PARTS[name](browser);
  }
});
