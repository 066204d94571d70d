import { h, number, sum } from "./dom.js";

const LEFT = 46, TOP = 8, BOTTOM = 22;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 2 });

// Four gridlines then fall on round numbers.
function ceiling(most) {
  const power = 10 ** Math.floor(Math.log10(most || 1));
  return [2, 4, 8, 12].map((each) => each * power).find((each) => each >= most);
}

function frame(name, labels, { width = 560, height = 190 }, draw) {
  const step = (width - LEFT) / labels.length, plot = height - TOP - BOTTOM;
  const every = Math.ceil((7 * labels.at(-1).length + 3) / step + (step < 40)), x = (place) => LEFT + place * step;
  const ticks = labels.map((label, place) =>
    place % every === 0 && x(place + 0.5) < width - 3.5 * label.length &&
    h("text", { x: x(place + 0.5), y: height - 5, "text-anchor": "middle" }, label));
  const y = (share) => TOP + plot * (1 - share);
  const side = (share, text) => h("text", { x: LEFT - 8, y: y(share) + 4, "text-anchor": "end" }, text);
  const attributes = { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": name };
  return h("svg", attributes, draw({ x, y, step, plot, side, width }), ticks);
}

// Each column is a list of [kind, value], stacked from the bottom.
export function bars(name, labels, columns, size = {}) {
  const most = Math.max(...columns.map((parts) => sum(parts.map(([, value]) => value))));
  const top = size.fractions ? ceiling(most) : Math.max(4, ceiling(most));
  return frame(name, labels, size, ({ x, y, step, plot, side, width }) => [
    [0, 0.25, 0.5, 0.75, 1].map((share) => [
      h("line", { x1: LEFT, x2: width, y1: y(share), y2: y(share) }),
      side(share, compact.format(top * share)),
    ]),
    columns.map((parts, place) => {
      let below = 0;
      return parts.filter(([, value]) => value > 0).map(([kind, value]) => {
        below += value;
        const box = { x: x(place + 0.12), y: y(below / top), width: step * 0.76, height: (plot * value) / top };
        return h("rect", { ...box, rx: 1, "data-kind": kind }, h("title", {}, `${labels[place]}, ${kind}: ${number(value)}`));
      });
    }),
  ]);
}

export const tenth = (bin) => `${bin / 10}–${(bin + 1) / 10}`;

// Shades are shares of their own column, so a quiet hour reads as well as a busy one.
export function heat(name, labels, columns) {
  return frame(name, labels, {}, ({ x, y, step, plot, side }) => [
    [0, 0.5, 1].map((share) => side(share, String(share))),
    columns.map((bins, place) => bins.map((count, bin) => {
      const box = { x: x(place), y: y((bin + 1) / 10), width: step - 1, height: plot / 10 - 1 };
      const opacity = 0.04 + (count && Math.min(0.96, (2.4 * count) / sum(bins)));
      const title = h("title", {}, `${labels[place]}, risk ${tenth(bin)}: ${number(count)}`);
      return h("rect", { ...box, opacity, "data-kind": "requests" }, title);
    })),
  ]);
}

export function spark(bins) {
  const most = Math.max(1, ...bins);
  const bar = (count, bin) => {
    const height = 1 + (21 * count) / most;
    return h("rect", { x: bin * 9, y: 22 - height, width: 7, height, "data-kind": "requests" });
  };
  return h("svg", { class: "spark", viewBox: "0 0 90 22", role: "img", "aria-label": "Risk from 0 to 1" }, bins.map(bar));
}

export function legend(kinds, counts) {
  const item = (kind) => counts[kind] > 0 && h("li", { "data-kind": kind }, `${kind} `, h("b", {}, number(counts[kind])));
  return h("ul", { class: "legend" }, kinds.map(item));
}
