// Reads and works the one <hop-lab> of a page. WebDriver's own selectors do not look into a shadow root.

import { ENTER } from "./webdriver.js";

/** In the page: the middle and the text of the first visible part that has this text. */
function part(selector, text) {
  const all = document.querySelector("hop-lab")?.shadowRoot?.querySelectorAll(selector) ?? [];
  const found = [...all].find((it) => it.textContent.includes(text) && it.getBoundingClientRect().width);
  const box = found?.getBoundingClientRect();
  return box && { x: box.x + box.width / 2, y: box.y + box.height / 2, text: found.textContent };
}

/** In the page. WebDriver has no log, so this hears only of what happens after the page has loaded. */
function keepErrors() {
  const errors = (window.errors = []);
  addEventListener("error", (event) => errors.push(event.message));
  addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
  console.error = (...words) => errors.push(words.join(" "));
}

export class User {
  /** Of the pages that were left. @type {string[]} */
  #errors = [];

  /** @param {Awaited<ReturnType<typeof import("./webdriver.js").drive>>} browser */
  constructor(browser) {
    this.browser = browser;
  }

  /** The errors that pages have had since the last call. */
  async errors() {
    return [...this.#errors.splice(0), ...(await this.browser.run(() => window.errors?.splice(0) ?? []))];
  }

  async #leave(navigate) {
    this.#errors = await this.errors();
    await navigate();
    await this.browser.run(keepErrors);
  }

  visit = (url) => this.#leave(() => this.browser.goto(url));
  reload = () => this.#leave(this.browser.reload);
  enterFrame = () => this.#leave(this.browser.enterFrame);
  find = (selector, text = "") => this.browser.until(part, selector, text);
  press = async (selector, text) => this.browser.click(await this.find(selector, text));

  async fileMenu(item) {
    await this.press("button", "File");
    await this.press(".menu button", item);
  }

  /** Types a key over the one in the field, and gives the counts once a message has landed. @param {string} key */
  async publish(key) {
    await this.press("#routing-key");
    await this.browser.run(() => document.querySelector("hop-lab").shadowRoot.activeElement.select());
    await this.browser.type(key + ENTER);
    return this.browser.until(() => {
      const counts = document.querySelector("hop-lab").counts();
      return Object.values(counts).some(Boolean) && counts;
    });
  }
}
