// Names that mean something to XML, HTML, Markdown or Mermaid.
export const AWKWARD = [
  "say \"hi\" 'there'",
  "<img src=x onerror=f()>",
  "</text><script>",
  "&amp; #35; ]]>",
  "back\\slash \\n",
  "**b** _i_ `c`",
  "a_b_c d__e__",
  "[a](b) www.a.example",
  "1. one",
  "1) one",
  "- item",
  "# title",
  "a --> b|c|",
  "%% %%{init: {}}%%",
  "$$x^2$$",
  "fa:fa-car",
  "direction TB",
  "end",
  "style a fill:#f00;",
  "ﬂ°°60¶ß",
  "订单 🐇",
  "two\nlines",
  "bell\u0007",
];

/** Control characters are drawn as their pictures. @param {string} name */
export const drawn = (name) => name.replace("\n", "␊").replace("\u0007", "␇");

/** Each name is an exchange, a queue and the key between them. */
export const AWKWARD_DOCUMENT = JSON.stringify({
  exchanges: AWKWARD.map((name) => ({ name, type: "direct" })),
  queues: AWKWARD.map((name) => ({ name })),
  bindings: AWKWARD.map((name) => ({ source: name, destination: name, routing_key: name })),
});
