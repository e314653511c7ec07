// The plugins of the npm package, on plain remark, MDX and markdown-it. tests/generators/ has real sites.
import { pathToFileURL } from "node:url";
import { compile } from "@mdx-js/mdx";
import MarkdownIt from "markdown-it";
import rehypeStringify from "rehype-stringify";
import remarkParse from "remark-parse";
import remarkRehype from "remark-rehype";
import { unified } from "unified";
import { DIST } from "./support/file-server.js";
import { LOGS, countsOf, examples, expectToDeliver, html, test } from "./support/hosts.js";
import { button, expect, lab } from "./support/page.js";
import { AWKWARD, BAD_PAGE, DEFINITIONS, fence } from "./support/pages.js";
import { DOWNLOAD, run } from "./support/shell.js";

const plugin = async (name) => (await import(pathToFileURL(`${DIST}/plugins/${name}.js`).href)).default;
const RAW = { allowDangerousHtml: true };
/** As VitePress does, which is why a plugin cannot trust its line numbers. */
const withoutFrontMatter = (text) => text.replace(/^---\n.*?\n---\n/s, "");

const HOSTS = {
  async remark(value, path, options) {
    const processor = unified().use(remarkParse).use(await plugin("remark"), options).use(remarkRehype, RAW).use(rehypeStringify, RAW);
    return String(await processor.process({ value, path }));
  },
  async "markdown-it"(text, path, options) {
    return new MarkdownIt({ html: true }).use(await plugin("markdown-it"), options).render(withoutFrontMatter(text), { path });
  },
  async MDX(value, path) {
    return String(await compile({ value, path }, { format: "mdx", remarkPlugins: [await plugin("remark")] }));
  },
};

async function convert(name, host, text, options) {
  await host.write({ "deep/page.md": text, "deep/definitions.json": DEFINITIONS, "deep/bad.hoplab": "queue a\nqeueu b", "deep/latin1.hoplab": Buffer.from("queue café", "latin1") });
  return HOSTS[name](text, `${host.folder}/deep/page.md`, options);
}

const MISTAKES = [
  [BAD_PAGE, /page\.md:11:3: .*qeueu/],
  [`\uFEFF${BAD_PAGE.replaceAll("\n", "\r\n")}`, /page\.md:11:3: .*qeueu/],
  ["1. A\n\n   - B\n\n     ~~~hoplab\n     queue a\n\n       qeueu b\n     ~~~\n", /page\.md:8:8: .*qeueu/],
  [`\`\`\`\`markdown\n${fence("hoplab", "qeueu b")}\`\`\`\`\n\n${fence("hoplab", "qeueu b")}`, /page\.md:8:1: /],
  ["Text\n\n> <div><hop-lab>\n> queue a\n> qeueu b\n> </hop-lab></div>\n", /page\.md:5:3: .*qeueu/],
  ["Text\n\n<div><hop-lab><pre>\nqueue a\nqeueu b\n</pre></hop-lab></div>\n", /page\.md:5:1: .*qeueu/],
  ["Text\n\n<hop-lab>\nqueue caf&eacute;\n</hop-lab>\n", /page\.md:3: write the character itself in place of &eacute;/],
  [`Text\n\n${fence("hoplab fcous=a", "queue a")}`, /page\.md:3: .* no word `fcous`.*focus=/],
  [fence("hoplab,editable", "queue a"), /page\.md:1: .* no word `,editable`.*spaces between/],
  [fence("hoplab focus=nobody", "queue a"), /page\.md:1: .*nobody/],
  [fence("hoplab vhost=nowhere", "queue a"), /page\.md:1: .*nowhere/],
  [fence("hoplab theme=blue", "queue a"), /page\.md:1: .*blue/],
  [fence("hoplab height=tall", "queue a"), /page\.md:1: .*tall/],
  [fence("hoplab focus", "queue a"), /page\.md:1: `focus` needs a value/],
  [fence('hoplab focus="a', "queue a"), /page\.md:1: the quotes of `focus`/],
  [fence("hoplab focus=a focus=b", "queue a"), /page\.md:1: `focus` is given twice/],
  [fence("hoplab autoplay=false", "queue a"), /page\.md:1: `autoplay` takes no value/],
  [fence("hoplab", ""), /page\.md:1: the block is empty/],
  [fence("hoplab src=definitions.json", "queue a"), /page\.md:1: .* must be empty/],
  [fence("hoplab src=https://example.com/a.json", ""), /page\.md:1: .* not an address/],
  [fence("hoplab src=gone.json", ""), /page\.md:1: .*gone\.json: there is no such file/],
  [fence("hoplab src=latin1.hoplab", ""), /page\.md:1: .*latin1\.hoplab: this is not UTF-8/],
  [fence("hoplab src=bad.hoplab", ""), /page\.md:1: .*bad\.hoplab: line 2.*qeueu/],
];

for (const name of Object.keys(HOSTS)) {
  test(`${name}: a mistake names its file and its line there`, async ({ host }) => {
    for (const [text, error] of MISTAKES) await expect(convert(name, host, text), text).rejects.toThrow(error);
  });

  test(`${name}: a page with no diagram gets no script`, async ({ host }) => {
    const text = `${fence("hoplab-other", "a")}\n\`<hop-lab>\`\n\n\`\`\`\`markdown\n${fence("hoplab", "qeueu")}\`\`\`\`\n`;
    expect(await convert(name, host, text, { script: "/hoplab.js" })).not.toContain("hoplab.js");
  });

  test(`${name}: a part of a file holds no credentials, and nothing outside its focus`, async ({ host }) => {
    const output = await convert(name, host, fence("hoplab src=./definitions.json focus=billing", ""));
    expect(output).toContain("queue billing");
    expect(output).not.toMatch(/hunter2|payroll|wage|admin/);
  });
}

for (const name of ["remark", "markdown-it"]) {
  test(`${name}: blocks and elements come alive, with their words`, async ({ page, host }) => {
    const text = [
      examples("markdown", "docs/generators.md")[0],
      fence(`hoplab title="A b" {1,2} [A tab] showLineNumbers theme=dark vhost='/'`, AWKWARD),
      fence('hoplab editable autoplay focus="say \\"hi\\""', 'queue "say \\"hi\\""'),
      `<hop-lab id="own" class='a b'>${LOGS.replace("*.error", "*.error.*").replace("db.error", "db.error.&lt;")}</hop-lab>\n`,
    ];
    const body = await convert(name, host, text.join("\n"), { script: "/hoplab/hoplab.js", home: "/play/" });
    await host.show("", { "index.html": html(body, "") });
    await expect(page.locator("script")).toHaveCount(1);
    const [written, fromFile, awkward, editable] = await lab(page).all();
    await expectToDeliver(written, "eu.card.paid", { "paid orders": 1 });
    await expect(button(written, "Open in Hoplab")).toBeVisible();
    await fromFile.evaluate((it) => it.publish({ exchange: "orders", routing_key: "paid" }));
    expect(await countsOf(fromFile)).toEqual({ billing: 1 });
    await expectToDeliver(awkward, "a.b.c", { "{{ 1 + 1 }} <b>&amp;</b> $& </script>": 1 });
    await expect(awkward).toHaveAttribute("theme", "dark");
    await expect(page.locator("hop-lab[editable][autoplay]")).toHaveCount(1);
    await expect(editable).toHaveAttribute("focus", /say "hi"$/);
    await expectToDeliver(page.locator("#own.a.b"), "db.error.<", { all: 1, errors: 1 });
  });
}

test("an element that its host would spoil is refused, with what to write", async ({ host }) => {
  const vue = async (text) => new MarkdownIt({ html: true }).use(await plugin("markdown-it")).render(text, { sfcBlocks: { scripts: [] } });
  await expect(vue("See <hop-lab>queue a</hop-lab>")).rejects.toThrow(/:1: .*a line of its own/);
  await expect(vue('<hop-lab :height="tall">\nqueue a\n</hop-lab>')).rejects.toThrow(/Put `:height` on a <div>/);
  await expect(convert("MDX", host, "See <hop-lab>queue a</hop-lab>")).rejects.toThrow(/a line of its own/);
  await expect(convert("MDX", host, "<hop-lab height={400}>\nqueue a\n</hop-lab>")).rejects.toThrow(/height="400"/);
  await expect(convert("remark", host, "<hop-lab>\nqueue a\n\nqueue b\n</hop-lab>")).rejects.toThrow(/no blank line/);
  expect(await vue("<hop-lab>\nqueue a\n\nqueue b\n</hop-lab>")).toContain("queue b");
  expect(await convert("MDX", host, "<hop-lab height={400}>{`queue a`}</hop-lab>")).toMatch(/hoplab\.js.*height: 400/s);
  const dropping = unified().use(remarkParse).use(await plugin("remark")).use(remarkRehype);
  expect(() => dropping.freeze()).toThrow(/allowDangerousHtml/);
});

test("the plugins' declarations fit their hosts", async ({ host }) => {
  const modules = new URL("../../node_modules", import.meta.url).pathname;
  await host.write({
    "package.json": '{ "private": true, "type": "module" }',
    "main.ts": `import MarkdownIt from "markdown-it";
      import { unified } from "unified";
      import forMarkdownIt from "hoplab/markdown-it";
      import forRemark from "hoplab/remark";
      unified().use(forRemark, { home: "/" });
      new MarkdownIt().use(forMarkdownIt, { script: "/hoplab.js" });
      // @ts-expect-error There is no such option.
      forRemark({ hoem: "/" });`,
  });
  const install = `${DOWNLOAD}\n${examples("sh", "docs/generators.md")[0]}\nln -s "${modules}/markdown-it" "${modules}/unified" node_modules`;
  expect(await run(host, `${install}\ntsc --noEmit --strict --module nodenext main.ts && echo fits`)).toContain("fits");
});
