// Just enough WebDriver to drive a stock Firefox, which Playwright cannot.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const QUIET = {
  "app.update.disabledForTesting": true,
  "app.normandy.enabled": false,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "toolkit.telemetry.enabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  // The settings above miss some of Firefox's own calls home.
  "network.dns.disabled": true,
  "network.proxy.type": 0,
};
const SCREENSHOTS = new URL("../../target/firefox/", import.meta.url);

export const ENTER = "\uE007";

/** @param {"light" | "dark"} scheme */
export async function launch(scheme) {
  const driver = spawn("geckodriver", ["--host", "127.0.0.1", "--port", "0", "--websocket-port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  process.on("exit", () => driver.kill());
  const [greeting] = await once(createInterface(driver.stdout), "line");
  let base = `http://127.0.0.1:${greeting.match(/:(\d+)$/)[1]}/session`;

  async function send(path, body, method = body ? "POST" : "GET") {
    const response = await fetch(base + path, { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.message}`);
    return value;
  }
  const prefs = { ...QUIET, "ui.systemUsesDarkTheme": Number(scheme === "dark") };
  const options = { binary: process.env.FIREFOX, args: ["--headless", "--width=1366", "--height=854"], prefs };
  const session = await send("", { capabilities: { alwaysMatch: { "moz:firefoxOptions": options } } }).catch((error) => {
    driver.kill();
    throw error;
  });
  base += `/${session.sessionId}`;

  const act = (type, actions) => send("/actions", { actions: [{ type, id: type, actions }] });
  const move = ({ x, y }) => ({ type: "pointerMove", x: Math.round(x), y: Math.round(y) });
  const [down, up] = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));

  return {
    goto: (url) => send("/url", { url }),
    enterFrame: () => send("/frame", { id: 0 }),
    click: (at) => act("pointer", [move(at), down, up]),
    drag: (from, to) => act("pointer", [move(from), down, { ...move(to), duration: 200 }, up]),
    type: (text) => act("key", [...text].flatMap((value) => [{ type: "keyDown", value }, { type: "keyUp", value }])),

    /** Runs `probe` in the page until it gives something. */
    async until(probe, ...args) {
      for (let tries = 0; tries < 300; tries++) {
        const value = await send("/execute/sync", { script: `return (${probe})(...arguments)`, args });
        if (value) return value;
        await sleep(100);
      }
      throw new Error(`Nothing came of ${probe} with ${JSON.stringify(args)}`);
    },

    async screenshot(name) {
      await mkdir(SCREENSHOTS, { recursive: true });
      await writeFile(new URL(`${name}-${scheme}.png`, SCREENSHOTS), await send("/screenshot"), "base64");
    },

    close: () => send("", undefined, "DELETE").finally(() => driver.kill()),
  };
}
