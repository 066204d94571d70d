// Elements are built, never parsed from strings, so a record's text can only ever be text.

const SVG = new Set(["svg", "polyline"]);

export function h(tag, attributes = {}, ...children) {
  const node = SVG.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (name === "style") Object.entries(value ?? {}).forEach((pair) => node.style.setProperty(...pair));
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

// Focus and open sections are found again by their link or their `data-key`.
export const keyOf = (node) => node?.dataset?.key ?? node?.getAttribute("href") ?? null;
export const withKey = (root, key) => key && [...root.querySelectorAll("[data-key], [href]")].find((node) => keyOf(node) === key);

export function refill(node, ...children) {
  const focused = node.contains(document.activeElement) && keyOf(document.activeElement);
  const open = [...node.querySelectorAll("details[open] > summary")].map(keyOf);
  fill(node, children);
  for (const key of open) withKey(node, key)?.parentElement?.setAttribute("open", "");
  if (focused) withKey(node, focused)?.focus({ preventScroll: true });
  return node;
}

export const number = (value) => (value == null ? "–" : value.toLocaleString("en"));
export const fixed = (value, digits = 2) => (value == null ? "–" : value.toFixed(digits));
export const sum = (values) => values.reduce((total, value) => total + (value ?? 0), 0);
export const clock = (time) => time.slice(0, 19).replace("T", " ");
export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;

export function percent(part, whole = 1) {
  if (!whole || part == null) return "–";
  return part > 0 && part / whole < 0.0005 ? "<0.1%" : `${((100 * part) / whole).toFixed(1)}%`;
}

export const empty = (...text) => h("p", { class: "empty" }, text);
export const hint = (...text) => h("p", { class: "hint" }, text);
export const code = (text) => h("code", {}, text);
export const note = (...text) => h("div", { class: "note" }, text);
export const failure = (...text) => h("div", { class: "note grave", role: "alert" }, text);
export const card = (title, ...body) => h("section", { class: "card" }, h("h2", {}, title), body);
export const field = (label, control, attributes = {}) => h("label", attributes, h("span", {}, label), control);
export const button = (text, click, more = {}) => h("button", { type: "button", "data-key": text, click, ...more }, text);

export function tile(name, value, ...remarks) {
  return h("section", { class: "card tile" }, h("h2", {}, name), h("strong", {}, value), remarks.map((each) => each && h("p", {}, each)));
}

export function select(name, options) {
  return h("select", { name }, options.map(([value, text = value]) => h("option", { value }, text)));
}

// On a phone each row becomes a block, and each cell bears its column's name.
export function table(columns, rows, attributes = () => ({})) {
  const head = h("thead", {}, h("tr", {}, columns.map((name) => h("th", { scope: "col" }, name))));
  const line = (cells, place) => h("tr", attributes(place), cells.map((cell, column) => h("td", { "data-column": columns[column] }, cell)));
  return h("table", {}, head, h("tbody", {}, rows.map(line)));
}

export function facts(pairs) {
  const known = pairs.filter(([, value]) => value != null && value !== "" && value !== false);
  return h("dl", {}, known.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));
}

export function quote(content, kind = "") {
  const node = h("div", { class: `quote ${kind}`, dir: "auto" }, content);
  // A long one scrolls, which the keyboard must be able to do.
  if (node.textContent.length > 500 || node.textContent.split("\n").length > 14) {
    node.classList.add("long");
    node.tabIndex = 0;
  }
  return node;
}

export function meter(value) {
  const level = value < 0.4 ? "low" : value < 0.7 ? "middle" : "high";
  return h("span", { class: "meter" }, h("i", { class: level, style: { "--share": `${100 * value}%` } }), fixed(value));
}
