import { api, link } from "./api.js";
import { SCALE, bars, heat, legend, tenth } from "./charts.js";
import { card, clock, count, empty, fixed, h, hint, note, number, percent, sum, table, tile } from "./dom.js";
import { scopeForm, scopeOf, scopeQuery } from "./filters.js";
import { ORDER, badge, costOf, nameOf, understated, verbOf, verdictOf, wouldBadge } from "./words.js";

const VERDICTS = ["pass", "fail", "skipped", "error", "pending"];
const inOrder = (counts) => [...new Set([...ORDER, ...Object.keys(counts)])].filter((kind) => counts[kind] > 0);

export const title = "Overview";
export const lead = "What the guard did, and what it would have done.";
export const controls = scopeForm("overview");
export const defaults = () => ({ range: "7d" });
export const isLive = () => true;

export async function draw(values, { signal }) {
  const found = await api(`overview?${scopeQuery(values)}`, { signal });
  const toAudit = (more) => link("audit", { ...scopeOf(values), ...more });
  const { requests, failed } = found.relayed;
  const relayed = requests > 0 && hint("Not counted here: ", h("a", { href: toAudit({ action: "relay" }) }, count(requests, "relayed call")),
    ", such as embeddings, which are forwarded and not guarded.", failed > 0 && ` ${number(failed)} of them failed.`);
  if (!found.total.requests) return [card("No requests in this time", empty(`Point a client at ${location.origin}/v1, or choose a longer time.`)), relayed];
  return [tiles(found), understated(found.unseen).map((text) => note(text)), relayed, charts(found, toAudit), tables(found, toAudit)];
}

function tiles({ total, latency }) {
  const { pass = 0, fail = 0 } = total.verdicts, failed = total.outcomes.failed ?? 0;
  return h("div", { class: "tiles" },
    tile("Requests", number(total.requests), `${number(failed)} ended in an error`, total.guard_failed > 0 && `${number(total.guard_failed)} met an error in the guard`),
    tile("Acted on", percent(total.acted, total.requests), count(total.acted, "request")),
    tile("Would have acted on", percent(total.would_act, total.requests), count(total.would_act, "request"), "only recorded"),
    tile("Failed a check", percent(fail, pass + fail), `${number(fail)} of ${number(pass + fail)} checked`, total.mended > 0 && `${number(total.mended)} more passed when asked again`),
    tile("Extra cost", costOf(total)[0], count(total.tokens, "extra token"), total.unpriced > 0 && `${number(total.unpriced)} with no known price`),
    tile("Added delay", latency.p50 == null ? "–" : `${fixed(latency.p50, 1)} ms`, latency.p99 != null && `typical; 1 in 100 waits ${number(Math.round(latency.p99))} ms`));
}

function charts({ series, step, total }, toAudit) {
  const day = step >= 2419200 ? { month: "short", year: "numeric" } : step >= 21600 && { day: "numeric", month: "short" };
  const labels = series.map(({ time }) => (day ? new Date(time).toLocaleDateString("en-GB", { ...day, timeZone: "UTC" }) : clock(time).slice(11, 16)));
  const stacked = (kinds, name) => series.map((each) => kinds.map((kind) => [kind, each[name][kind]]));
  const single = (name, key, options) => card(name, bars(name, labels, series.map((each) => [["measure", each[key]]]), options));
  const outcomes = inOrder(total.outcomes), would = inOrder(total.would), wouldDo = (kind) => `Would ${verbOf(kind)}`;
  return [
    h("div", { class: "pair" },
      card("What was done", hint("Each request counts once, under its main action. Times are UTC."),
        legend(outcomes.map((kind) => [kind, nameOf(kind), total.outcomes[kind], toAudit({ action: kind })])),
        bars("Requests over time, by what was done", labels, stacked(outcomes, "outcomes"))),
      would.length > 0 && card("What would have been done", hint("By shadow mode, shadow rules and rollouts. No user saw any of it."),
        legend(would.map((kind) => [kind, wouldDo(kind), total.would[kind], toAudit({ would: kind })]), true),
        bars("Requests over time, by what would have been done", labels, stacked(would, "would"), { isWould: true, word: wouldDo }))),
    h("div", { class: "pair" },
      card("How risky the questions were", hint(`Risk is the chance of a wrong answer, judged from the question. ${percent(sum(total.risk), total.requests)} were scored.`),
        bars("Questions by risk", total.risk.map((_, bin) => tenth(bin)), total.risk.map((value) => [["measure", value]]), { ticks: SCALE })),
      card("Risk over time", hint("A stronger shade is a larger share of that time’s questions."), heat("Risk over time", labels, series.map((each) => each.risk)))),
    h("div", { class: "trio" },
      card("Checks of answers", sum(Object.values(total.verdicts)) > 0 ? [
        bars("Checks over time", labels, stacked(VERDICTS, "verdicts"), { word: verdictOf }),
        legend(VERDICTS.map((kind) => [kind, verdictOf(kind), total.verdicts[kind] ?? 0, toAudit({ verdict: kind })])),
      ] : empty("No answer was checked.")),
      single("Extra tokens", "tokens"),
      single("Mean added delay, ms", "ms", { fractions: true })),
  ];
}

function tables({ teams, rules }, toAudit) {
  const badges = (counts, one) => (inOrder(counts).length > 0 ? h("span", { class: "badges" }, inOrder(counts).map((kind) => one(kind, number(counts[kind])))) : "–");
  const done = (counts) => badges(counts, (kind, value) => badge(kind, `${nameOf(kind)} ${value}`));
  const would = (counts) => badges(counts, (kind, value) => wouldBadge(kind, ` ${value}`));
  const ofTeam = (each) => [
    h("a", { href: toAudit({ team: each.team }) }, each.team ?? "No team"), number(each.requests), done(each.done), would(each.would),
    number(each.verdicts.fail ?? 0), number(each.outcomes.failed ?? 0), number(each.tokens), costOf(each)[0], `${fixed(each.ms, 1)} ms`];
  const ofRule = (each) => [
    [h("a", { href: toAudit({ team: each.team, rule: each.rule }) }, each.rule), each.from === "baseline" && h("small", {}, "the company’s baseline")],
    each.team, number(each.requests),
    [done(each.done), each.gave_way > 0 && h("small", {}, `its action gave way for ${number(each.gave_way)}`)],
    [would(each.would), each.why && h("small", {}, each.why === "rollout" ? "users outside its rollout" : "in shadow mode")]];
  return [
    card("Teams", table(["Team", "Requests", "Done", "Would have", "Failed checks", "Errors", "Extra tokens", "Extra cost", "Mean delay"], teams.map(ofTeam))),
    rules.length > 0 && card("Rules that matched", table(["Rule", "Team", "Matches", "Done", "Would have"], rules.map(ofRule))),
  ];
}
