import { api, link } from "./api.js";
import { SCALE, frame, legend, line } from "./charts.js";
import { button, card, clock, code, count, empty, field, fill, fixed, h, hint, note, number, percent, refill, select, sum, table, tile } from "./dom.js";
import { filters, scopeOf, scopeQuery, teamField, timeFields } from "./filters.js";
import { verbOf } from "./words.js";

const SCORES = { risk: "the question’s risk", retrieval: "how well the documents match" }, EXAMPLES = 8;
const scoreName = (knob) => SCORES[knob.score] ?? `the check by ${knob.score}`;
const knobName = (knob) => `${knob.rule ?? "A new rule"}: ${scoreName(knob)}`;

export const title = "Tune";
export const lead = "Drag a threshold, and see what would have changed. Nothing is applied until you edit the policy.";
export const defaults = (session) => ({ range: "30d", team: session.teams[0] });

export function controls(session) {
  const threshold = select("threshold", [["", ""]]), team = teamField(session, false);
  team.addEventListener("change", () => (threshold.value = ""));
  return filters("tune", { class: "card filters" }, team, field("Threshold", threshold, { class: "grow" }), timeFields());
}

export async function draw(values, { signal, form }) {
  const found = await api(`tune?${scopeQuery(values, { threshold: values.threshold })}`, { signal });
  const { knob, points, records } = found;
  fill(form.elements.threshold, found.knobs.map((each) => h("option", { value: each.key, selected: each.key === knob.key }, knobName(each))));
  if (points.length === 0) return card("Nothing to tune on", empty(`No record of this team and time has a score for ${scoreName(knob)}.`));

  const nearest = (value) => points.reduce((best, each) => (Math.abs(each.threshold - value) < Math.abs(best.threshold - value) ? each : best));
  const labels = sum(Object.values(found.labels)), now = knob.now != null && nearest(knob.now);
  const [marker, readout, outcome] = [h("div", { class: "marker" }), h("output"), h("div", { class: "stack" })];
  const slider = h("input", { type: "range", min: 0, max: 1, step: 0.01, "aria-label": "New threshold", "data-key": "slider", input: () => move(+slider.value), change: remember });
  let point;
  function move(value) {
    point = nearest(value);
    slider.value = readout.value = point.threshold;
    marker.style.left = `${100 * point.threshold}%`;
    refill(outcome, tiles(point, now, found, labels), h("div", { class: "pair" }, changes(point, knob, records), yaml(point, found)));
  }
  function remember() {
    history.replaceState(null, "", link("tune", { ...values, threshold: knob.key, at: point.threshold }));
  }

  const curve = (name) => points.map((each) => [each.threshold, each[name]]);
  const chart = frame("What each threshold flags, and lets through wrong", ["100%", "50%", "0"], SCALE,
    line("measure", curve("flagged")), line("wrong", curve("wrong")), line("wrong", curve("bound"), true),
    now && h("div", { class: "marker now", style: { left: `${100 * knob.now}%` } }, h("span", {}, "now")), marker);
  const plot = chart.querySelector(".plot");
  const drag = (event) => event.buttons && move((event.clientX - plot.getBoundingClientRect().left) / plot.clientWidth);
  plot.addEventListener("pointerdown", (event) => (plot.setPointerCapture(event.pointerId), drag(event)));
  plot.addEventListener("pointermove", drag);
  plot.addEventListener("pointerup", remember);
  move(parseFloat(values.at) || knob.now || 0.7);
  const chosen = (found.labels.console ?? 0) + (found.labels.feedback ?? 0);
  return [
    h("section", { class: "card tuning" },
      h("h2", {}, `Flag ${knob.side === "below" ? "under" : "from"} `, readout, ` on ${scoreName(knob)}`),
      hint(`From the latest ${number(found.requests)} ${found.counted}, since ${clock(found.since)} UTC, and ${count(labels, "label")}.`),
      legend([["measure", "Flagged"], ...(labels ? [["wrong", "Wrong among those that pass (dashed: at most)"]] : [])]), chart, slider),
    labels === 0 && note("Without labels, only the amount of traffic can be shown. ", h("a", { href: link("review", scopeOf(values)) }, "Review some answers"), " to see how many wrong ones a threshold lets through."),
    chosen > 0 && note(`${count(chosen, "label was", "labels were")} picked by people. The upper limit holds only for a random sample, such as Review draws.`),
    outcome, found.notes.map((text) => hint(text)),
  ];
}

function tiles(point, now, { counted, knob }, labels) {
  const was = (text) => now && now !== point && `now ${text}`;
  return h("div", { class: "tiles" },
    tile("Flagged", percent(point.flagged), `of the ${counted}${knob.then && knob.then !== "pass" ? `, to ${verbOf(knob.then)}` : ""}`, was(percent(now.flagged))),
    labels > 0 && [
      tile("Wrong among those that pass", percent(point.wrong), point.bound == null ? "no label speaks for them" : `at most ${percent(point.bound)}, with 95% confidence`, was(percent(now.wrong))),
      tile("Wrong answers flagged", number(point.caught), "among those with labels", was(number(now.caught))),
      tile("Good answers flagged", number(point.disturbed), "among those with labels", was(number(now.disturbed)))]);
}

function changes({ threshold }, knob, records) {
  const flags = (limit) => (each) => limit != null && (knob.side === "below" ? each.score < limit : each.score >= limit);
  const changed = records.filter((each) => flags(threshold)(each) !== flags(knob.now)(each));
  if (changed.length === 0) return card("What would change", empty("No request would fare differently."));
  const row = (each) => [h("a", { href: link("record", { id: each.id }) }, h("bdi", { class: "wide" }, each.question || "Text not kept")), fixed(each.score)];
  return card("What would change", h("p", {}, `${count(changed.length, "request")} would ${flags(threshold)(changed[0]) ? "newly" : "no longer"} be flagged. The latest:`),
    table(["Question", "Score"], changed.slice(0, EXAMPLES).map(row)));
}

function yaml({ threshold }, { yaml: around, policy, knob }) {
  const text = h("pre", { tabindex: 0 }, around.join(threshold)), said = h("span", { class: "hint", role: "status" });
  async function copy() {
    try {
      await navigator.clipboard.writeText(text.textContent);
      said.textContent = "Copied.";
    } catch {  // A browser gives the clipboard only to a secure page.
      getSelection().selectAllChildren(text);
      said.textContent = "Press Ctrl+C to copy it.";
    }
  }
  return card("The rule", hint(knob.rule ? "Put this in place of the rule of that name, in " : "Choose its action, and add it to the rules of ", code(policy), "."),
    text, h("div", { class: "buttons" }, button("Copy the YAML", copy, { class: "primary" }), said));
}
