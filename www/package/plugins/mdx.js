// The nodes that put HTML and imports into an MDX module.

/**
 * What the plugin reads and writes of a Markdown tree.
 * @typedef {object} Node
 * @property {string} type
 * @property {Node[]} [children]
 * @property {string} [value]
 * @property {string} [lang]
 * @property {string} [meta]
 * @property {string} [name]
 * @property {{ type: string, name?: string, value?: unknown }[]} [attributes]
 * @property {object} [data]
 * @property {Record<"start" | "end", { line: number, offset: number }>} [position]
 */

/** @param {object} statement */
const program = (statement) => ({ estree: { type: "Program", sourceType: "module", body: [statement] } });

/** @param {string} value */
export const literal = (value) => ({ type: "Literal", value });

/** @param {string} request @param {string} [name] For its default export. @returns {Node} */
export function importOf(request, name) {
  const specifiers = name ? [{ type: "ImportDefaultSpecifier", local: { type: "Identifier", name } }] : [];
  return { type: "mdxjsEsm", value: "", data: program({ type: "ImportDeclaration", specifiers, source: literal(request) }) };
}

/** React neither compares nor changes such HTML. Given the element itself, it would take `focus` for the
 * method of that name. @param {object} html An expression. @returns {Node} */
export function innerHtml(html) {
  const property = { type: "Property", kind: "init", key: literal("__html"), value: html };
  const data = program({ type: "ExpressionStatement", expression: { type: "ObjectExpression", properties: [property] } });
  const value = { type: "mdxJsxAttributeValueExpression", value: "", data };
  const attributes = [{ type: "mdxJsxAttribute", name: "dangerouslySetInnerHTML", value }];
  return { type: "mdxJsxFlowElement", name: "div", attributes, children: [] };
}

/** The same, for Astro's own JSX. @param {string} html @returns {Node} */
export function astroHtml(html) {
  return { type: "mdxJsxFlowElement", name: "div", attributes: [{ type: "mdxJsxAttribute", name: "set:html", value: html }], children: [] };
}
