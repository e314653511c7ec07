import { expect } from "../browser/support/page.js";
import { BAD_PAGE, DEFINITIONS } from "../browser/support/pages.js";
import { run } from "../browser/support/shell.js";
import {
  BLOCKS, BY_HAND, INSTALL, copyGenerator, expectDrawn, expectNoLeak, fromTheDialog, readBlocks, readByHand, readPasted,
  recipes, test,
} from "./sites.js";

const LAYOUT = `---
import { ClientRouter } from "astro:transitions";
---
<html lang="en"><head><meta charset="utf-8" /><ClientRouter /></head><body><slot /></body></html>`;
/** The title is there to show whether a processor counts bytes or characters. */
const laidOut = (text) => `---\nlayout: ../Layout.astro\n---\n\n# 路由 🐇\n\n${text}`;
const configWith = (processor) => `import { ${processor} } from "@astrojs/markdown-${processor === "unified" ? "remark" : processor}";
import mdx from "@astrojs/mdx";
${recipes("js")[2].replace("[hoplab()],", `[mdx(), hoplab()], base: "/site", markdown: { processor: ${processor}() },`)}`;

for (const processor of ["satteri", "unified"]) {
  test(`Astro with ${processor}: Markdown, MDX and a bad block`, async ({ page, browser, host, requests }) => {
    await copyGenerator(host, "astro");
    const pasted = await fromTheDialog(page, host);
    await host.write({
      "astro.config.mjs": configWith(processor),
      "src/Layout.astro": LAYOUT,
      "src/pages/index.md": laidOut("[To md](/site/routing-md/) [To mdx](/site/routing-mdx/)"),
      "src/pages/definitions.json": DEFINITIONS,
    });
    for (const form of ["md", "mdx"]) {
      await host.write({ [`src/pages/routing-${form}.${form}`]: laidOut(`${BLOCKS}\n${BY_HAND}`), [`src/pages/pasted-${form}.${form}`]: laidOut(pasted) });
    }
    await run(host, `${INSTALL}\nastro build`);
    await expectNoLeak(host, "dist");
    const site = `${await host.serve({ "/site/": `${host.folder}/dist` })}/site`;

    for (const form of ["md", "mdx"]) {
      await expectDrawn(browser, `${site}/routing-${form}/`);
      await page.goto(`${site}/pasted-${form}/`);
      await readPasted(page);
      requests.length = 0;
      await page.goto(`${site}/`);
      expect(requests.filter((it) => it.endsWith(".wasm"))).toEqual([]);
      await page.evaluate("window.isSamePage = true");
      await page.getByRole("link", { name: `To ${form}`, exact: true }).click();
      await readBlocks(page);
      await readByHand(page);
      expect(await page.evaluate("window.isSamePage")).toBe(true);
    }

    await host.write({ "src/pages/bad.md": BAD_PAGE });
    await expect(run(host, "astro build")).rejects.toThrow(/bad\.md:11:3: .*qeueu/);
  });
}
