// How long a reader on a slow line waits for one small diagram, with Hoplab and with Mermaid.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { DIST, serve } from "../browser/support/file-server.js";
import { median, table } from "./support.js";

const RUNS = 5;
const SLOW = { offline: false, latency: 150, downloadThroughput: 1.6e6 / 8, uploadThroughput: 750e3 / 8 };

const TEXT = `exchange orders topic
queue billing
queue audit
bind orders -> billing order.*.success
bind orders -> audit order.#
publish orders order.pay.success`;

const MERMAID = `<script type="module">
  import mermaid from "/mermaid/mermaid.esm.min.mjs";
  mermaid.run();
</script>
<pre class="mermaid">flowchart LR
  orders{{orders}} -->|"order.*.success"| billing[billing]
  orders -->|"order.#"| audit[audit]</pre>`;

const SCRIPT = '<script type="module" src="/hoplab/hoplab.js"></script>';

/** Runs in the page. It looks in each frame, and notes the time once that frame has been painted. */
function watch() {
  const when = (isThere) =>
    new Promise((seen) => {
      const look = () => (isThere() ? setTimeout(() => seen(performance.now())) : requestAnimationFrame(look));
      requestAnimationFrame(look);
    });
  const shows = (root, selector) =>
    [...(root?.querySelectorAll(selector) ?? [])].some((it) => it.checkVisibility({ opacityProperty: true }) && it.getBoundingClientRect().width > 0);
  const live = () => document.querySelector("hop-lab")?.shadowRoot;
  window.picture = when(() => shows(document, "hop-lab svg text, .mermaid > svg .node") || shows(live(), ".node"));
  window.usable = when(() => shows(live(), ".offers button"));
}

/** One visit, with an empty cache. */
async function visit(browser, url, isLive) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  const devtools = await page.context().newCDPSession(page);
  let bytes = 0;
  devtools.on("Network.loadingFinished", (event) => (bytes += event.encodedDataLength));
  await devtools.send("Network.enable");
  await devtools.send("Network.emulateNetworkConditions", SLOW);
  await page.addInitScript(watch);
  await page.goto(url, { waitUntil: "commit" });
  const picture = await page.evaluate("picture");
  const ready = isLive ? await page.evaluate("usable") : picture;
  if (isLive) {
    await page.getByRole("button", { name: "order.pay.success", exact: true }).click();
    await page.waitForFunction(() => document.querySelector("hop-lab").counts().billing === 1);
  }
  await page.close();
  return { picture, ready, bytes };
}

export async function embedding(browser) {
  const { render } = await import(pathToFileURL(path.join(DIST, "render.js")));
  const pages = [
    { name: "Mermaid", body: MERMAID, isLive: false },
    { name: "`<hop-lab>`, drawn ahead", body: SCRIPT + render(TEXT), isLive: true },
    { name: "`<hop-lab>`, plain", body: `${SCRIPT}<hop-lab>${TEXT}</hop-lab>`, isLive: true },
  ];
  const folder = await mkdtemp(path.join(tmpdir(), "hoplab-bench-"));
  const server = await serve({ "/hoplab/": DIST, "/mermaid/": path.resolve("node_modules/mermaid/dist"), "/": folder }, { gzips: true });
  const visits = pages.map(() => []);
  try {
    const head = '<!doctype html><meta charset="utf-8"><title>Docs</title><body style="max-width:690px;margin:auto"><h1>Orders</h1>';
    for (const [at, { body }] of pages.entries()) await writeFile(path.join(folder, `${at}.html`), head + body);
    // The first round is not counted, since the server compresses each file then.
    for (let round = 0; round <= RUNS; round++) {
      for (const [at, { isLive }] of pages.entries()) {
        const times = await visit(browser, `${server.origin}/${at}.html`, isLive);
        if (round > 0) visits[at].push(times);
      }
    }
  } finally {
    server.close();
    await rm(folder, { recursive: true });
  }

  const usual = (at, what) => median(visits[at].map((it) => it[what]));
  const cells = (millis) => [(millis / 1000).toFixed(2), `${(millis / usual(0, "picture")).toFixed(2)}×`];
  table(
    ["Page", "Fetched, kB", "First picture, s", "Of Mermaid's", "Ready to publish, s", "Of Mermaid's"],
    pages.map(({ name, isLive }, at) => [
      name,
      (usual(at, "bytes") / 1000).toFixed(0),
      ...cells(usual(at, "picture")),
      ...(isLive ? cells(usual(at, "ready")) : ["", ""]),
    ]),
  );
}
