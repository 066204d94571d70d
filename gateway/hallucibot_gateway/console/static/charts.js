// Charts are laid out by CSS, so their words keep their size on a narrow screen.

import { h, number, sum } from "./dom.js";
import { nameOf, paint } from "./words.js";

const TICKS = 6;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 2 });
const share = (value) => `${100 * value}%`;

// The middle gridline then falls on a round number.
function ceiling(most) {
  const power = 10 ** Math.floor(Math.log10(most || 1));
  return [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10].map((each) => each * power).find((each) => each >= most);
}

// `ticks` are [share of the width, text].
export function frame(name, heights, ticks, ...marks) {
  return h("div", { class: "chart", role: "img", "aria-label": name },
    h("div", { class: "heights" }, heights.map((text) => h("span", {}, text))),
    h("div", { class: "plot" }, marks),
    h("div", { class: "ticks" }, ticks.map(([at, text]) => h("span", { style: { left: share(at) } }, text))));
}

function ticksOf(labels) {
  const all = labels.map((text, place) => [(place + 0.5) / labels.length, text]).filter(([, text], place) => text !== labels[place - 1]);
  return all.filter(([at], place) => place % Math.ceil(all.length / TICKS) === (all.length > TICKS ? 1 : 0) && (at < 0.96 || place === 0));
}

// Each column is a list of [kind, value], stacked from the bottom.
export function bars(name, labels, columns, { isWould, fractions, word = nameOf, ticks = ticksOf(labels) } = {}) {
  const most = Math.max(...columns.map((parts) => sum(parts.map(([, value]) => Math.max(value ?? 0, 0)))));
  const top = fractions ? ceiling(most) : 2 * Math.ceil(ceiling(most) / 2);
  const part = (place) => ([kind, value]) => {
    const painted = paint(kind), title = `${labels[place]}, ${kind === "measure" ? name : word(kind)}: ${number(value)}`;
    return value > 0 && h("i", { ...painted, class: isWould && "would", title, style: { ...painted.style, height: share(value / top) } });
  };
  const heights = [top, top / 2, 0].map(compact.format);
  return frame(name, heights, ticks, columns.map((parts, place) => h("div", { class: "column" }, parts.map(part(place)))));
}

export const tenth = (bin) => `${bin / 10}–${(bin + 1) / 10}`;
export const SCALE = [0, 0.25, 0.5, 0.75, 1].map((at) => [at, String(at)]);

// Shades are shares of their own column, so a quiet hour reads as well as a busy one.
export function heat(name, labels, columns) {
  const column = (bins, place) => h("div", { class: "column heat" }, bins.map((value, bin) => h("i", {
    "data-kind": "measure", title: `${labels[place]}, risk ${tenth(bin)}: ${number(value)}`,
    style: { opacity: 0.05 + (value && Math.min(0.95, (2.4 * value) / sum(bins))) },
  })));
  return frame(name, ["1", "0.5", "0"], ticksOf(labels), columns.map(column));
}

// Points are [x, y], both from 0 to 1.
export function line(kind, points, isDashed) {
  const path = points.filter(([, y]) => y != null).map(([x, y]) => `${100 * x},${100 - 100 * y}`).join(" ");
  return h("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, h("polyline", { points: path, "data-kind": kind, class: isDashed && "dashed" }));
}

// Items are [kind, text, value, address].
export function legend(items, isWould) {
  const item = ([kind, text, value, href]) => value !== 0 &&
    h("li", { ...paint(kind), class: isWould && "would" }, href ? h("a", { href }, text) : text, value && h("b", {}, number(value)));
  return h("ul", { class: "legend" }, items.map(item));
}
