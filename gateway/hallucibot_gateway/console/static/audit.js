import { api, link, query, request } from "./api.js";
import { button, clock, empty, failure, field, fill, h, meter, number, select, table } from "./dom.js";
import { filters, spanOf, teamField, timeFields } from "./filters.js";
import { labelBadge, nameOf, outcome, paint, sourceOf, verbOf, verdictBadge, verdictOf, whySkipped } from "./words.js";

const PAGE = 50;
const COLUMNS = ["Time (UTC)", "Who", "Question", "What happened", "Rule", "Risk", "Answer", "Label"];
const LABELS = [["", "Any"], ["wrong", "Wrong"], ["right", "Right"], ["any", "Has a label"], ["none", "No label"]];
const whereOf = ({ range, since, until, after, ...rest }) => ({ ...rest, ...spanOf({ range, since, until }) });

export const title = "Audit";
export const lead = "Every request, newest first. Open one for its whole story.";
export const defaults = () => ({ range: "all" });
export const isLive = ({ text, after }) => !text && !after;

export function controls(session) {
  const input = (name, more) => h("input", { name, autocomplete: "off", ...more });
  const risk = { type: "number", min: 0, max: 1, step: "any" }, any = ["", "Any"];
  const chips = (legend, name, kinds, word) => h("fieldset", {}, h("legend", {}, legend),
    kinds.map((value) => h("label", { class: "chip", ...paint(value) }, h("input", { type: "checkbox", name, value }), word(value))));
  const acting = session.actions.filter((kind) => kind !== "pass");
  return filters("audit", { class: "card filters" },
    field("Search", input("text", { type: "search", placeholder: "Words of a question or an answer" }), { class: "grow" }),
    teamField(session), timeFields(), h("button", { class: "primary" }, "Search"),
    chips("What was done", "action", ["pass", ...acting, "failed", "left", "reject", "relay"], nameOf),
    h("details", {}, h("summary", {}, "More filters"), h("div", { class: "filters" },
      chips("What would have been done", "would", acting, (kind) => `Would ${verbOf(kind)}`),
      field("Decided", select("decided", [any, ...["pass", ...acting].map((kind) => [kind, `To ${verbOf(kind)}`]), ["unknown", nameOf("unknown")]])),
      field("Check", select("verdict", [any, ...["fail", "pass", "skipped", "error"].map((kind) => [kind, verdictOf(kind)])])),
      field("Label", select("label", LABELS)),
      field("User or session", input("user")), field("Rule", input("rule")), field("Id", input("id")),
      field("Risk from", input("min_risk", risk)), field("Risk to", input("max_risk", risk)), field("Answer’s risk from", input("min_answer_risk", risk)))));
}

// The gateway answers a slow search in pieces. Each is shown as it comes.
export async function draw(values, { signal, paintSoFar }) {
  const found = [], { after: start, ...newest } = values;
  const list = (...more) => h("section", { class: "card records", "aria-label": "Records" },
    found.length > 0 && table(COLUMNS, found.map(cells), () => ({ click: follow })), more);
  let after = start;
  do {
    const page = await api(`records?${query({ ...whereOf(values), after })}`, { signal });
    found.push(...page.records);
    after = page.next;
    if (after && found.length < PAGE) paintSoFar(list(empty(`Searched back to ${clock(after)}…`)));
  } while (after && found.length < PAGE);
  const turn = (text, more) => h("a", { class: "button", "data-key": text, href: link("audit", more), click: () => scrollTo(0, 0) }, text);
  const status = h("span", { class: "hint", role: "status" }, found.length > 0 ? `${number(found.length)} shown${after ? ", and there are older ones" : ""}` : "");
  const download = (format, text) => button(text, () => save({ ...whereOf(values), format }));
  return [
    h("div", { class: "title" }, status, h("div", { class: "buttons" }, download("csv", "Export CSV"), download("jsonl", "Export JSON Lines"))),
    exporting,
    list(found.length === 0 && empty("No record matches.", values.text && " Only the text that audit.text keeps can be searched."),
      h("div", { class: "buttons" }, start && turn("Newest", newest), after && turn("Older", { ...newest, after }))),
  ];
}

const exporting = h("div", { class: "stack" });
addEventListener("hashchange", () => fill(exporting));

// It is fetched whole before it is saved, so that no error or half a file passes for the export.
async function save(where) {
  fill(exporting, h("p", { class: "hint", role: "status" }, "Exporting…"));
  try {
    const response = await request(`export?${query(where)}`);
    const file = await response.blob().catch(() => Promise.reject(new Error("It broke off part of the way.")));
    const href = URL.createObjectURL(file);
    h("a", { href, download: `audit.${where.format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
    fill(exporting);
  } catch (error) {
    fill(exporting, failure(`The export failed, and no file was saved. ${error.message} Try again, narrow the filters, or run “hallucibot audit export”.`));
  }
}

function follow({ target, currentTarget }) {
  if (target.closest("a") || !getSelection().isCollapsed) return;
  currentTarget.querySelector("a").focus({ preventScroll: true });
  currentTarget.querySelector("a").click();
}

function cells(record) {
  const cut = (text, kind = "short") => text && h("bdi", { class: kind, title: text }, text);
  const absent = record.decided == null ? record.route : record.skipped === "no_question" ? "No question" : "Text not kept";
  return [
    h("a", { href: link("record", { id: record.id }) }, clock(record.time)),
    [cut(record.team), record.user && h("small", {}, cut(record.user))],
    record.question ? cut(record.question, "wide") : h("small", {}, cut(absent, "wide")),
    [outcome(record, record.status), record.gave_way && h("small", {}, `could not ${verbOf(record.decided)}`)],
    [cut(record.rule), record.rule_from === "baseline" && h("small", {}, "baseline")],
    record.risk == null ? record.skipped && h("small", {}, whySkipped(record.skipped)) : meter(record.risk),
    [verdictBadge(record.verdict), record.answer_risk != null && h("small", {}, `risk ${record.answer_risk.toFixed(2)}`)],
    record.label && [labelBadge(record.label.wrong), h("small", {}, sourceOf(record.label.source).split(",")[0])],
  ];
}
