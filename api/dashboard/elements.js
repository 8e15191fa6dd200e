// Everything from the miner goes into the page as text nodes, never as markup.

const SVG_TAGS = ["svg", "line", "path", "rect", "text"];

export const ABSENT = "–";
export const byId = (id) => document.getElementById(id);

// Children that are null, false or empty are left out.
export function element(tag, attributes, ...children) {
  const node = SVG_TAGS.includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter(Boolean));
  return node;
}

function update(node, wanted) {
  if (node.nodeName !== wanted.nodeName) return node.replaceWith(wanted);
  if (node.nodeType === Node.TEXT_NODE) {
    if (node.data !== wanted.data) node.data = wanted.data;
    return;
  }
  for (const name of node.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) node.setAttribute(name, value);
  fill(node, [...wanted.childNodes]);
}

// Gives `parent` these children, but keeps the nodes that it has, which the user may be pointing at.
export function fill(parent, children) {
  const wanted = children.filter(Boolean);
  const present = [...parent.childNodes];
  wanted.forEach((child, index) =>
    index < present.length ? update(present[index], child) : parent.append(child));
  for (const node of present.slice(wanted.length)) node.remove();
}

export function number(value, digits = 0, unit = "") {
  return value == null ? ABSENT : value.toFixed(digits) + unit;
}

const compactFormat = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
export const compact = (value) => compactFormat.format(value);

export function duration(seconds) {
  if (seconds < 120) return `${seconds.toFixed(seconds < 1 ? 1 : 0)} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  if (seconds < 172800) return `${(seconds / 3600).toFixed(1)} h`;
  return `${(seconds / 86400).toFixed(1)} days`;
}
