// Build elements. Strings become text nodes, so no document, name or query is ever markup.

export const SVG = "http://www.w3.org/2000/svg";
const SHAPES = new Set(["svg", "g", "path", "rect", "text", "image"]);

/** `h("a.button", {href, onclick}, ...children)`. Attributes and children that are absent are skipped. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = SHAPES.has(tag)
    ? document.createElementNS(SVG, tag)
    : document.createElement(tag || "div");
  if (classes.length) node.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity))
    if (child != null && child !== false) node.append(child);
  return node;
}

const NUMBERS = new Intl.NumberFormat("en");
export const number = (value) => NUMBERS.format(value);
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function percent(part, whole) {
  const share = whole ? (100 * part) / whole : 0;
  return share > 0 && share < 9.95 ? `${Number(share.toPrecision(2))}%` : `${Math.round(share)}%`;
}

// The palette in base.css. A cluster's colour follows its id, so edits leave it as it was.
export const COLOURS = 10;
export const colour = (id) => (id == null ? "var(--accent)" : `var(--colour-${id % COLOURS})`);
export const dot = (id) => h("span.dot", { "--colour": colour(id) });
