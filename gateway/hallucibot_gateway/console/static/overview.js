import { api, link, query } from "./api.js";
import { bars, heat, legend, spark, tenth } from "./charts.js";
import { badge, card, clock, empty, field, fixed, h, notice, number, percent, row, select, sum, table } from "./dom.js";

const ACTED = ["escalate", "rewrite", "warn", "block"];
const UNTOUCHED = ["pass", "reject", "unknown"];
const VERDICTS = ["pass", "fail", "skipped", "error", "pending"];
const RANGES = [["1h", "Last hour"], ["24h", "Last 24 hours"], ["7d", "Last 7 days"], ["30d", "Last 30 days"], ["all", "All time"]];
// A plugin's actions have names of their own.
const actedIn = (counts) => [...new Set([...ACTED, ...Object.keys(counts)])].filter((kind) => !UNTOUCHED.includes(kind));
const acted = (counts) => sum(actedIn(counts).map((kind) => counts[kind]));

export async function overview({ team = "", since = "7d" }, session, signal) {
  const scope = { team, since: since === "all" ? "" : since };
  const found = await api(`overview?${query(scope)}`, { signal });
  const teams = new Set([...session.teams, ...found.teams.map((each) => each.team), team].filter(Boolean));
  const change = (event) => (location.hash = link("overview", new FormData(event.currentTarget)));
  const choices = h("form", { class: "filters", change },
    field("Team", select("team", [["", "All teams"], ...[...teams].map((name) => [name])], team)),
    field("Time", select("since", RANGES, since)));
  return [
    h("div", { class: "title" }, h("h1", {}, "Overview"), choices),
    found.warnings.map(notice),
    found.total.requests
      ? [tiles(found), charts(found), tables(found, scope)]
      : card("No requests in this time", empty(`Point a client at ${location.origin}/v1, or choose a longer time.`)),
  ];
}

function tiles({ total, latency }) {
  const tile = (name, value, remark) => h("section", { class: "card tile" }, h("h2", {}, name), h("strong", {}, value), h("p", {}, remark));
  const { pass = 0, fail = 0 } = total.verdicts, would = acted(total.would);
  return h("div", { class: "tiles" },
    tile("Requests", number(total.requests), `${percent(sum(total.risk), total.requests)} scored`),
    tile("Acted on", percent(acted(total.actions), total.requests), `${number(would)} more decided, not done`),
    tile("Failed checks", percent(fail, pass + fail), `${number(fail)} of ${number(pass + fail)} checked`),
    tile("Extra tokens", number(total.tokens), `${fixed(total.tokens / total.requests, 1)} a request`),
    tile("Added latency", `${fixed(latency.p50, 1)} ms`, `median; p99 ${fixed(latency.p99, 1)} ms`));
}

function charts({ series, step, total }) {
  const [from, to] = step >= 604800 ? [0, 10] : step >= 86400 ? [5, 10] : step >= 21600 ? [5, 16] : [11, 16];
  const label = ({ time }) => clock(time).slice(from, to);
  const labels = series.map(label), actions = ["pass", ...actedIn(total.actions), "reject"];
  const stacked = (kinds, name) => series.map((each) => kinds.map((kind) => [kind, each[name][kind]]));
  const single = (kind, name) => series.map((each) => [[kind, each[name]]]);
  const chart = (name, draw, ...rest) => card(name, draw(name, ...rest));
  const small = { width: 370, height: 160 }, wide = { width: 1180, height: 190 };
  return [
    card("Requests by action (UTC)", legend(actions, total.actions), bars("Requests by action", labels, stacked(actions, "actions"), wide)),
    h("div", { class: "pair" },
      chart("Distribution of risk", bars, total.risk.map((_, bin) => tenth(bin)), total.risk.map((count) => [["requests", count]]), { width: 570 }),
      chart("Risk over time", heat, labels, series.map((each) => each.risk))),
    h("div", { class: "trio" },
      card("Check verdicts", legend(VERDICTS, total.verdicts), sum(Object.values(total.verdicts))
        ? bars("Check verdicts", labels, stacked(VERDICTS, "verdicts"), small) : empty("No answer was checked.")),
      chart("Extra tokens", bars, labels, single("tokens", "tokens"), small),
      chart("Mean added latency, ms", bars, labels, single("ms", "ms"), { ...small, fractions: true })),
  ];
}

function tables({ teams, rules }, scope) {
  const toAudit = (text, more) => h("a", { href: link("audit", { ...scope, ...more }) }, text);
  const ofTeam = ({ team, requests, actions, would, risk, verdicts, tokens, ms }) => row([
    toAudit(team, { team }), number(requests), spark(risk), actedIn(actions).map((kind) => actions[kind] > 0 && badge(kind, `${kind} ${percent(actions[kind], requests)}`)),
    number(acted(would)), number(verdicts.fail ?? 0), number(tokens), `${fixed(ms, 1)} ms`]);
  const ofRule = ({ team, rule, decided, requests }) => row([toAudit(rule, { team, rule }), team, badge(decided), number(requests)]);
  return [
    card("Teams", table(["Team", "Requests", "Risk", "Actions", "Decided, not done", "Failed checks", "Extra tokens", "Mean added"], teams.map(ofTeam))),
    rules.length > 0 && card("Rules that fired", table(["Rule", "Team", "Decision", "Requests"], rules.map(ofRule))),
  ];
}
