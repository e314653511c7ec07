// The rule by which a diagram can be read at a glance, measured on what the browser has drawn.
import { execFileSync } from "node:child_process";

/** A definitions file from tests/bench/shapes.py. @param {string} name @param {number} queues */
export const shape = (name, queues) =>
  execFileSync("python3", ["tests/bench/shapes.py", name, `${queues}`], { encoding: "utf8", maxBuffer: 1 << 26 });

/** Each text on screen that is under 11 px or lies on another text or node, and each node with no name.
 * @param {import("@playwright/test").Locator} lab @returns {Promise<string[]>} */
export const unreadable = (lab) =>
  lab.evaluate((lab) => {
    const canvas = /** @type {Element} */ (lab.shadowRoot?.querySelector(".canvas"));
    /** @param {DOMRect} a @param {DOMRect} b */
    const overlap = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 2 && b.top < a.bottom - 2;
    /** @param {string} selector */
    const onScreen = (selector) =>
      [.../** @type {NodeListOf<SVGGraphicsElement>} */ (canvas.querySelectorAll(selector))]
        .map((element) => ({ element, box: element.getBoundingClientRect() }))
        .filter(({ box }) => box.width > 0 && overlap(box, canvas.getBoundingClientRect()));
    const [texts, bodies] = [onScreen("text"), onScreen(".body")];
    const faults = bodies.length ? [] : ["no node is on screen"];
    for (const [at, { element, box }] of texts.entries()) {
      const size = parseFloat(getComputedStyle(element).fontSize) * (element.getScreenCTM()?.a ?? 0);
      if (size < 11) faults.push(`${element.textContent} is ${size.toFixed(1)} px`);
      const others = [...texts.slice(0, at), ...bodies.filter((body) => !body.element.parentNode?.contains(element))];
      for (const other of others.filter((it) => overlap(it.box, box))) {
        faults.push(`${element.textContent} lies on ${other.element.textContent || other.element.nextSibling?.textContent}`);
      }
    }
    for (const { element } of bodies) {
      if (!element.parentElement?.querySelector(".name")) faults.push("a node has no name");
    }
    return faults;
  });

/** The names of the nodes, and the keys, that are not wholly on the canvas or are under a toolbar.
 * @param {import("@playwright/test").Locator} lab @returns {Promise<string[]>} */
export const outOfSight = (lab) =>
  lab.evaluate((lab) => {
    const root = /** @type {ShadowRoot} */ (lab.shadowRoot);
    const canvas = /** @type {Element} */ (root.querySelector(".canvas")).getBoundingClientRect();
    const covers = [...root.querySelectorAll(".toolbar, .minimap, .notice")].map((it) => it.getBoundingClientRect());
    /** @param {Element} text */
    const isHidden = (text) => {
      const { left, top, right, bottom } = text.getBoundingClientRect();
      const isCovered = covers.some((it) => left < it.right && it.left < right && top < it.bottom && it.top < bottom);
      return isCovered || left < canvas.left || top < canvas.top || right > canvas.right || bottom > canvas.bottom;
    };
    return [...root.querySelectorAll(".canvas text")].filter(isHidden).map((it) => it.textContent ?? "");
  });
