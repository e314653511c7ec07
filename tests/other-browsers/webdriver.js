// Just enough WebDriver to drive a stock Firefox or WebKit, which Playwright cannot.

import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { serve } from "../browser/support/file-server.js";

export const ENTER = "\uE007";

/** Calls `probe` until it gives something. @param {string} what @param {() => Promise<unknown>} probe */
export async function eventually(what, probe) {
  for (let tries = 0; tries < 300; tries++) {
    const value = await probe();
    if (value) return value;
    await sleep(100);
  }
  throw new Error(`Nothing came of ${what}`);
}

/** Starts a program that ends with the tests at the latest. */
export function start(program, args, options) {
  const child = spawn(program, args, { stdio: "ignore", ...options });
  process.on("exit", () => child.kill());
  return child;
}

/** Starts a driver on a free port, and a browser through it.
 * @param {(port: string) => import("node:child_process").ChildProcess} startDriver @param {object} capabilities */
export async function drive(startDriver, capabilities) {
  const { origin, close } = await serve({});
  close();
  const driver = startDriver(new URL(origin).port);
  let base = `${origin}/session`;

  async function send(path, body, method = body ? "POST" : "GET") {
    const response = await fetch(base + path, { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  }
  const session = await eventually(`waiting for ${driver.spawnfile}`, () => fetch(`${origin}/status`).catch(() => {}))
    .then(() => send("", { capabilities: { alwaysMatch: capabilities } }))
    .catch((error) => {
      driver.kill();
      throw error;
    });
  base += `/${session.sessionId}`;

  const act = (type, actions) => send("/actions", { actions: [{ type, id: type, actions }] });
  const move = ({ x, y }) => ({ type: "pointerMove", x: Math.round(x), y: Math.round(y) });
  const [down, up] = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
  const run = (probe, ...args) => send("/execute/sync", { script: `return (${probe})(...arguments)`, args });

  return {
    version: `${session.capabilities.browserName} ${session.capabilities.browserVersion}`,
    goto: (url) => send("/url", { url }),
    reload: () => send("/refresh", {}),
    enterFrame: () => send("/frame", { id: 0 }),
    click: (at) => act("pointer", [move(at), down, up]),
    drag: (from, to) => act("pointer", [move(from), down, move({ x: (from.x + to.x) / 2, y: to.y }), move(to), up]),
    type: (text) => act("key", [...text].flatMap((value) => [{ type: "keyDown", value }, { type: "keyUp", value }])),
    /** Runs a function in the page. */
    run,
    /** Runs `probe` in the page until it gives something. */
    until: (probe, ...args) => eventually(`${probe} with ${JSON.stringify(args)}`, () => run(probe, ...args)),
    screenshot: async () => Buffer.from(await send("/screenshot"), "base64"),

    /** Sizes the window so that the page has this much room. */
    async resize(width, height) {
      const frame = await run(() => [outerWidth - innerWidth, outerHeight - innerHeight]);
      await send("/window/rect", { width: width + frame[0], height: height + frame[1] });
    },

    close: () => send("", undefined, "DELETE").finally(() => driver.kill()),
  };
}
