import { api, link } from "./api.js";
import { button, card, clock, facts, failure, h, hint, number, refill } from "./dom.js";
import { story } from "./story.js";
import { labelBadge, money, outcome, sourceOf } from "./words.js";

const STAGES = { score: "scoring", act: "acting", check: "checking", upstream: "the LLM", second_answer: "of which asking again", deferred: "of which after the reply" };

export const title = "Record";

export async function draw({ id = "" }, { session, signal }) {
  const found = await api(`records/${encodeURIComponent(id || "-")}`, { signal });
  const { record } = found, hasAnswer = found.attempts.length > 0 && !["failed", "left"].includes(found.outline.shown);
  return [
    h("p", { class: "line" }, outcome(found.outline, record.status), h("small", {}, `${clock(record.time)} UTC · team ${record.team ?? "unknown"}`)),
    h("div", { class: "sided" }, story(found), h("div", { class: "stack" }, (hasAnswer || found.label) && marking(found, session), details(record))),
  ];
}

function marking({ record, label: given, attempts }, session) {
  const body = h("div", { class: "stack" }), isRedone = attempts.some((each) => each.is_last && each.number > 1);
  function show(label, error) {
    const send = (path, options) => api(path, options).then((found) => show(found.label), (cause) => show(label, cause.message));
    const choices = (name, key, isOpen) => h("div", { class: "buttons", role: "group", "aria-label": name }, isRedone && h("span", { class: "caption" }, name),
      [["Right", false], ["Wrong", true]].map(([text, wrong]) => button(text, () => send("labels", { body: { id: record.id, wrong: label?.wrong, [key]: wrong } }),
        { "data-key": `${key} ${text}`, "data-kind": text.toLowerCase(), "aria-pressed": String(label?.[key] === wrong), disabled: !(session.admin && isOpen) })));
    const isReviewed = label && label.source !== "feedback";
    refill(body,
      choices(isRedone ? "Second answer" : "The answer", "wrong", true),
      isRedone && choices("First answer", "first_wrong", isReviewed),
      label && hint(`From ${sourceOf(label.source)}, ${clock(label.time)} UTC.`),
      isReviewed && label.feedback_wrong != null && h("p", { class: "line" }, h("small", {}, "A client’s feedback says"), labelBadge(label.feedback_wrong)),
      label && session.admin && h("div", {}, button("Remove the label", async () => {
        await send(`labels/${encodeURIComponent(record.id)}`, { method: "DELETE" });
        body.querySelector("button").focus();
      })),
      !session.admin && hint("Only the admin can change labels."),
      error && failure(`The label was not saved. ${error}`));
  }
  show(given);
  return card("Was it right?", body);
}

function details(record) {
  const spent = Object.entries(record.timings_ms ?? {}).map(([stage, ms]) => h("div", {}, `${STAGES[stage] ?? stage}: ${number(ms)} ms`));
  const toAudit = (name, value) => value && h("a", { href: link("audit", { [name]: value }) }, value);
  const cost = record.extra_cost != null ? money(record.extra_cost) : (record.extra_tokens > 0 || record.model_used && record.model_used !== record.model) && "Unknown";
  return card("Details", facts([
    ["Id", record.id], ["User", toAudit("user", record.user)], ["Also known as", record.other_users?.join(", ")],
    ["Session", toAudit("user", record.session_id)], ["Key", record.key_name], ["Key’s owner", record.key_owner],
    ["Policy", record.policy && `${record.policy}, ${record.policy_hash} (${record.mode})`],
    ["Baseline", record.baseline_decision && `${record.baseline_decision.policy}, ${record.baseline_decision.policy_hash}`],
    ["Route", record.route], ["Model asked for", record.model], ["Model used", record.model_used], ["Upstream", record.upstream],
    ["Status", `${record.status ?? "–"} (${record.outcome})`], ["Extra tokens", number(record.extra_tokens)], ["Extra cost", cost], ["Time spent", spent.length > 0 && spent],
  ]), h("details", {}, h("summary", {}, "The record as JSON"), h("pre", { tabindex: 0 }, JSON.stringify(record, null, 2))));
}
