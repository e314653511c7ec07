// Markdown and files for the tests of the plugins.

export const fence = (info, text) => `\`\`\`${info}\n${text ? `${text}\n` : ""}\`\`\`\n`;

/** What Vue, MDX, HTML, Markdown and `replace` would each take for their own. */
export const AWKWARD = `exchange e topic
queue "{{ 1 + 1 }} <b>&amp;</b> $& </script>"

bind e -> "{{ 1 + 1 }} <b>&amp;</b> $& </script>" *.b.*
publish e a.b.c`;

/** Readers of the focus on `billing` must get neither `hunter2` nor `payroll`. */
export const DEFINITIONS = JSON.stringify({
  users: [{ name: "admin", password_hash: "hunter2" }],
  vhosts: [{ name: "/" }, { name: "payroll" }],
  exchanges: [{ vhost: "/", name: "orders", type: "direct", durable: true }],
  queues: [
    { vhost: "/", name: "billing", durable: true, arguments: { "x-password": "hunter2" } },
    { vhost: "/", name: "payroll", durable: true },
    { vhost: "payroll", name: "wages", durable: true },
  ],
  bindings: [
    { vhost: "/", source: "orders", destination: "billing", destination_type: "queue", routing_key: "paid" },
    { vhost: "/", source: "orders", destination: "payroll", destination_type: "queue", routing_key: "wage" },
  ],
});

/** Its mistake is on line 11, in a quote, after front matter and a good block. */
export const BAD_PAGE = `---\ntitle: Bad\n---\n\n${fence("hoplab", "queue a")}\n> \`\`\`hoplab\n> queue a\n> qeueu b\n> \`\`\`\n`;
