import { once } from "node:events";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { testFlows } from "./flows.js";
import { drive, start } from "./webdriver.js";

// WebKitGTK has no headless mode, so it gets a screen of its own. Xvfb picks a free one, and prints its number.
const screen = start("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1600x1000x24"], { stdio: ["ignore", "pipe", "ignore"] });
const [display] = await once(createInterface(screen.stdout), "line");
after(() => screen.kill());

testFlows("webkit", (scheme, downloads) => {
  // It downloads to the home folder.
  const env = { ...process.env, HOME: downloads, XDG_CONFIG_HOME: downloads, DISPLAY: `:${display}`, GDK_BACKEND: "x11", GTK_THEME: `Adwaita:${scheme}` };
  return drive((port) => start("WebKitWebDriver", ["--host=127.0.0.1", `--port=${port}`], { env }), {});
});
