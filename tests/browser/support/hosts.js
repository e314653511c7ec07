// Other people's sites, with Hoplab in them, and the examples of the manual.
import { readFileSync } from "node:fs";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { DIST, serve } from "./file-server.js";
import { test as base, expect } from "./page.js";

/** @typedef {import("@playwright/test").Locator} Locator */

const read = (page) => readFileSync(new URL(`../../../${page}`, import.meta.url), "utf8");

export const MANUAL = read("docs/embedding.md");

/** A page's code blocks in one language. @param {string} language @param {string} page */
export const examples = (language, page = "docs/embedding.md") =>
  [...read(page).matchAll(/^(`{3,})(\w+)\n(.*?)^\1$/gms)].filter((it) => it[2] === language).map((it) => it[3]);

/** What an example says that it logs. @param {string} code */
export const promisedBy = (code) => [...code.matchAll(/console\.log.*\/\/ (.*)/g)].map((it) => it[1]);

/** Fills with what the page logs, as an example's comments write it. @param {import("@playwright/test").Page} page */
export async function logOf(page) {
  const lines = [];
  await page.exposeFunction("logged", (line) => lines.push(line));
  await page.addInitScript("console.log = (it) => logged(typeof it === 'string' ? it : JSON.stringify(it))");
  return lines;
}

export const SCRIPT = examples("html")[0].split("\n")[0];
export const LOGS = "exchange logs topic\nqueue all\nqueue errors\nbind logs -> all #\nbind logs -> errors *.error\npublish logs db.error";
export const inline = (attributes = "", text = LOGS) => `<hop-lab ${attributes}>${text}</hop-lab>`;
export const html = (body, head = SCRIPT) =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Host</title>${head}<body>${body}`;

/** `host` is a folder outside the checkout, and servers that end with the test. */
export const test = base.extend({
  host: async ({ page }, use) => {
    const [folder, servers] = [await mkdtemp(path.join(tmpdir(), "hoplab-host-")), []];
    const host = {
      folder,
      async write(files) {
        for (const [name, text] of Object.entries(files)) {
          await mkdir(path.dirname(path.join(folder, name)), { recursive: true });
          await writeFile(path.join(folder, name), text);
        }
      },
      async serve(folders, headers) {
        servers.push(await serve(folders, { headers }));
        return servers.at(-1).origin;
      },
      /** Opens a page that has the script. */
      async show(body, files = {}) {
        await host.write({ "index.html": html(body), ...files });
        await page.goto(await host.serve({ "/hoplab/": DIST, "/": folder }));
      },
    };
    await use(host);
    servers.forEach((it) => it.close());
    await rm(folder, { recursive: true });
  },
});

/** @param {Locator} lab */
export const ready = (lab) => lab.evaluate((it) => it.ready);

/** @param {Locator} lab */
export const countsOf = (lab) => lab.evaluate((it) => it.counts());

/** Presses one of the author's messages. @param {Locator} lab @param {string} name @param {object} expected */
export async function expectToDeliver(lab, name, expected) {
  await lab.scrollIntoViewIfNeeded();
  await ready(lab);
  await lab.getByRole("button", { name, exact: true }).click();
  await expect.poll(() => countsOf(lab)).toEqual(expected);
}

/** @param {Locator} lab @param {"light" | "dark"} theme */
export const expectTheme = (lab, theme) =>
  expect(lab.locator(".app")).toHaveCSS("background-color", theme === "dark" ? "rgb(28, 31, 38)" : "rgb(255, 255, 255)");

/** Every name and key is within the canvas, and drawn at 9.5 px or more. @param {Locator} lab */
export async function expectReadable(lab) {
  const faults = () =>
    lab.locator(".canvas").evaluate((canvas) => {
      const room = canvas.getBoundingClientRect();
      return [...canvas.querySelectorAll(".name, .key")].flatMap((text) => {
        const [box, size] = [text.getBoundingClientRect(), parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a];
        const isWithin = box.left >= room.left && box.right <= room.right && box.top >= room.top && box.bottom <= room.bottom;
        return isWithin && size >= 9.5 ? [] : [`${text.textContent}: ${size} px at ${box.x}, ${box.y}`];
      });
    });
  await expect(lab.locator(".name").first()).toBeVisible();
  await expect.poll(faults).toEqual([]);
}
