import { api, link, query } from "./api.js";
import { badge, clock, empty, field, fill, h, meter, notice, row, select, table } from "./dom.js";
import { openRecord } from "./record.js";

const PAGE = 50;
const ACTIONS = [["", "Any"], ["block,rewrite,escalate,warn", "Acted on"], ["pass"], ["escalate"], ["rewrite"], ["warn"], ["block"], ["reject"], ["relay"]];
const VERDICTS = [["", "Any"], ["fail"], ["pass"], ["skipped"], ["error"]];
const COLUMNS = ["Time (UTC)", "Team", "User", "Action", "Risk", "Answer risk", "Rule", "Question", "Check", "Label"];

export function audit({ after = "", id, ...where }, session, signal) {
  const results = h("section", { class: "card records" }, empty("Loading…"));
  const download = (format, text) => h("a", { class: "button", href: `/console/api/export?${query({ ...where, format })}`, download: true }, text);
  load(results, where, after, session, signal).catch((error) => signal.aborted || fill(results, notice(error.message)));
  if (id) openRecord(id, session, signal);
  return [
    h("div", { class: "title" }, h("h1", {}, "Audit"), h("div", { class: "buttons" }, download("csv", "Export CSV"), download("jsonl", "Export JSON Lines"))),
    filters(where, session),
    results,
  ];
}

function filters(where, session) {
  const input = (name, more) => h("input", { name, value: where[name], ...more });
  const risk = { type: "number", min: 0, max: 1, step: "any" };
  function submit(event) {
    event.preventDefault();
    const before = location.hash;
    location.hash = link("audit", new FormData(event.currentTarget));
    if (location.hash === before) dispatchEvent(new Event("hashchange"));
  }
  return h("form", { class: "card filters", submit },
    field("Text", input("text", { type: "search", placeholder: "Question or answer" })),
    field("Team", input("team", { list: "teams" })),
    h("datalist", { id: "teams" }, session.teams.map((value) => h("option", { value }))),
    field("User", input("user")),
    field("Action", select("action", ACTIONS, where.action)),
    field("Rule", input("rule")),
    field("Check", select("verdict", VERDICTS, where.verdict)),
    field("Risk from", input("min_risk", risk)),
    field("Risk to", input("max_risk", risk)),
    field("Answer risk from", input("min_answer_risk", risk)),
    field("Since", input("since", { placeholder: "7d" })),
    field("Until", input("until", { placeholder: "2026-03" })),
    h("button", { class: "primary" }, "Search"));
}

// The gateway answers a slow search in pieces. Each is shown as it comes.
async function load(results, where, start, session, signal) {
  const rows = [];
  let after = start;
  do {
    const found = await api(`records?${query({ ...where, after })}`, { signal });
    rows.push(...found.records.map((record) => line(record, session, signal)));
    after = found.next;
    const searching = after && rows.length < PAGE;
    fill(results,
      rows.length ? table(COLUMNS, rows) : !searching && empty("No record matches."),
      searching ? empty(`Searched back to ${clock(after)}…`) : h("div", { class: "buttons" },
        start && h("a", { class: "button", href: link("audit", where) }, "Newest"),
        after && h("a", { class: "button", href: link("audit", { ...where, after }) }, "Older")));
  } while (after && rows.length < PAGE);
}

function line(record, session, signal) {
  const label = h("span");
  const showLabel = (wrong) => fill(label, wrong != null && badge(wrong ? "wrong" : "right"));
  showLabel(record.wrong);
  const click = () => openRecord(record.id, session, signal, showLabel);
  const cut = (text, kind = "short") => h("bdi", { class: kind, title: text }, text);
  const { action, decided } = record;
  return row([
    h("button", { class: "plain", type: "button" }, clock(record.time)), cut(record.team), cut(record.user),
    [badge(action), decided && decided !== action && h("small", {}, `decided: ${decided}`)],
    record.risk == null ? h("small", {}, record.skipped) : meter(record.risk),
    record.answer_risk != null && meter(record.answer_risk),
    cut(record.rule), record.question ? cut(record.question, "long") : h("small", {}, "not kept"), badge(record.verdict), label,
  ], { click });
}
