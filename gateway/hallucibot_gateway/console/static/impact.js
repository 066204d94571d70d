import { api, link } from "./api.js";
import { card, code, count, empty, fixed, h, hint, note, number, percent, sum, table, tile } from "./dom.js";
import { scopeForm, scopeOf, scopeQuery } from "./filters.js";
import { badge, costOf, sourceOf, understated, verbOf, wouldBadge } from "./words.js";

export const title = "Impact";
export const lead = "What the guard caught, what it disturbed, and what that cost.";
export const controls = scopeForm("impact");
export const defaults = () => ({ range: "30d" });
export const isLive = () => true;

export async function draw(values, { signal }) {
  const found = await api(`impact?${scopeQuery(values)}`, { signal });
  if (!found.total.requests) return card("No requests in this time", empty("Choose a longer time."));
  const toReview = h("a", { href: link("review", scopeOf(values)) }, "Review");
  return [
    found.chosen_labels > 0 && note(`${count(found.chosen_labels, "label was", "labels were")} picked by people and not drawn at random, so these figures may mislead. They are left out once `, toReview, " has 30 random ones."),
    understated(found.unseen).map((text) => note(text)),
    answers(found, toReview.href), costs(found), candidate(found.candidate),
  ];
}

// `wrong` is [least, likeliest, most] of a group's answers.
const right = ({ answers: all, wrong }) => wrong?.map((value) => all - value).reverse();

function estimate(name, kind, range, group) {
  if (!group.answers) return h("div", { class: "estimate" }, h("h4", {}, name), h("strong", {}, "0"));
  if (!range) return null;
  const [least, likely, most] = range, at = (value) => `${(100 * value) / group.answers}%`;
  return h("div", { class: "estimate", "data-kind": kind }, h("h4", {}, name),
    h("strong", {}, least === most ? number(likely) : `about ${number(likely)}`),
    h("div", { class: "interval" }, h("i", { style: { left: at(least), width: at(most - least) } }), h("b", { style: { left: at(likely) } })),
    hint(least === most ? "Every one has a label." : `${number(least)} to ${number(most)}, or ${percent(least, group.answers)} to ${percent(most, group.answers)}`));
}

function answers({ groups: { acted, would, passed }, second_answers: second, changed, refused, labels, unused_labels: unused }, review) {
  const group = (heading, own, [wrongName, wrongKind], [rightName, rightKind]) => h("div", { class: "group" },
    h("div", {}, h("h3", {}, heading), hint(`${count(own.answers, "answer")}, ${count(own.labels, "label")}`)),
    own.answers > 0 && !own.wrong
      ? h("p", { class: "lacking" }, h("b", {}, "Too few labels to say. "), `It takes ${number(own.needed)}, and there ${own.labels === 1 ? "is" : "are"} ${number(own.labels)}. `, h("a", { href: review, "data-key": heading }, "Review some answers"), ".")
      : [estimate(wrongName, wrongKind, own.wrong, own), estimate(rightName, rightKind, right(own), own)]);
  const given = Object.entries(labels).map(([source, value]) => `${number(value)} from ${sourceOf(source)}`).join("; ");
  return card("Answers", hint("Estimated from labels on the LLM’s first answers. Each range holds with 95% confidence."),
    group("The guard acted", acted, ["Wrong answers caught", "right"], ["Good answers disturbed", "warn"]),
    would.answers > 0 && group("It would have acted", would, ["Wrong answers it would catch", "right"], ["Good answers it would disturb", "warn"]),
    group("It let them through", passed, ["Wrong answers missed", "wrong"], ["Good answers left alone", "right"]),
    h("div", { class: "remarks" },
      second.labels > 0 && hint(`Among the labels, ${count(second.labels, "wrong answer was", "wrong answers were")} asked again, and ${number(second.right)} then came out right.`),
      changed + refused > 0 && hint(`${count(changed, "request was", "requests were")} changed and ${number(refused)} blocked before the LLM answered. Nobody saw what it would have said otherwise, so that benefit is not in these figures. A period in shadow mode measures it.`),
      hint(given ? `Labels: ${given}.` : "There are no labels in this time.", unused > 0 && ` Left out: ${number(unused)} that were not drawn at random, or judge no first answer.`)));
}

function costs({ total, latency, groups }) {
  const caught = groups.acted.wrong?.[1];
  return h("div", { class: "tiles" },
    tile("Extra tokens", number(total.tokens), `${fixed(total.tokens / total.requests, 1)} a request`),
    tile("Extra cost", ...costOf(total), caught > 0 && total.cost > 0 && !total.unpriced && `${costOf({ cost: total.cost / caught })[0]} for each wrong answer caught`),
    tile("Added delay", `${fixed(total.ms, 1)} ms`, "on average", latency.p50 != null && `typical ${fixed(latency.p50, 1)} ms; 1 in 100 waits ${number(Math.round(latency.p99))} ms`));
}

function candidate(found) {
  const heading = "The candidate policy beside the one in force";
  if (!found) return card(heading, hint("No request was judged by a candidate. Give a team ", code("candidate: next.yaml"), " in the config to compare a policy before you enforce it."));
  const { decisions, requests } = found, changes = decisions.filter((each) => each.in_force !== each.candidate);
  const share = (side, kind) => sum(decisions.filter((each) => each[side] === kind).map((each) => each.requests));
  const kinds = [...new Set(decisions.flatMap((each) => [each.in_force, each.candidate]))];
  const named = (kind) => badge(kind, kind === "unknown" ? undefined : `To ${verbOf(kind)}`);
  const amount = (value) => `${number(value)} (${percent(value, requests)})`;
  const wrong = (each) => (each.wrong ? `${percent(each.wrong[1], each.answers)} (${percent(each.wrong[0], each.answers)} to ${percent(each.wrong[2], each.answers)})`
    : h("small", {}, each.answers ? `too few labels: ${each.labels} of ${each.needed}` : "they got no answer"));
  return card(heading, hint(`Both decided on ${count(requests, "request")}. The candidate’s checks are not run, so this compares the decisions on questions.`),
    h("div", { class: "pair" },
      h("div", {}, h("h3", {}, "Decisions"), table(["Decision", "In force", "Candidate"], kinds.map((kind) => [named(kind), amount(share("in_force", kind)), amount(share("candidate", kind))]))),
      h("div", {}, h("h3", {}, "Where they differ"), changes.length > 0
        ? table(["In force", "Candidate", "Requests", "Answers that were wrong"], changes.map((each) => [named(each.in_force), wouldBadge(each.candidate), number(each.requests), wrong(each)]))
        : empty("They agree on every request."))));
}
