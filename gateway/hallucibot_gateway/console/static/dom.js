// Elements are built, never parsed from strings, so a record's text can only ever be text.

const SVG = new Set(["svg", "g", "rect", "line", "text", "title"]);

export function h(tag, attributes = {}, ...children) {
  const node = SVG.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export const number = (value) => (value == null ? "–" : value.toLocaleString("en"));
export const fixed = (value, digits = 2) => (value == null ? "–" : value.toFixed(digits));
export const percent = (part, whole) => (whole ? `${((100 * part) / whole).toFixed(1)}%` : "–");
export const sum = (values) => values.reduce((total, value) => total + (value ?? 0), 0);
export const clock = (time) => time.slice(0, 19).replace("T", " ");

export const badge = (kind, text = kind) => kind && h("span", { class: "badge", "data-kind": kind }, text);
export const empty = (text) => h("p", { class: "empty" }, text);
export const notice = (text) => h("p", { class: "notice", role: "alert" }, text);
export const card = (title, ...body) => h("section", { class: "card" }, h("h2", {}, title), body);
export const field = (label, control) => h("label", {}, h("span", {}, label), control);

export function select(name, options, chosen) {
  const option = ([value, text = value]) => h("option", { value, selected: value === chosen }, text);
  return h("select", { name }, options.map(option));
}

export function table(columns, rows) {
  const head = h("thead", {}, h("tr", {}, columns.map((name) => h("th", {}, name))));
  return h("div", { class: "scroll" }, h("table", {}, head, h("tbody", {}, rows)));
}

export const row = (cells, attributes = {}) => h("tr", attributes, cells.map((cell) => h("td", {}, cell)));

export function facts(pairs) {
  const known = pairs.filter(([, value]) => value != null && value !== "");
  return h("dl", {}, known.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));
}

export function meter(value) {
  return h("span", { class: "meter" }, h("meter", { value, low: 0.35, high: 0.6, optimum: 0 }), fixed(value));
}
