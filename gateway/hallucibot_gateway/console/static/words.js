// The plain words and the colours for what a record says.

import { count, h, number } from "./dom.js";

const KINDS = new Map(Object.entries({
  pass: ["Passed", "pass", "The guard changed nothing."],
  escalate: ["Escalated", "escalate", "The LLM got passages from your documents, or another model answered."],
  rewrite: ["Reworded", "reword", "The question went to the LLM in clearer words."],
  repair: ["Repaired", "repair", "The model was told what was wrong, and asked again."],
  tell_model: ["Instructed", "instruct", "An instruction was added for the model."],
  warn: ["Warned", "warn", "A warning followed the answer."],
  block: ["Blocked", "block", "The client got no answer from the LLM."],
  failed: ["Failed", "fail", "The client got an error from the upstream or the gateway."],
  left: ["Client left", "", "The client hung up before the reply."],
  reject: ["Turned away", "", "Refused before any rule: a bad request, a limit, or a model that the team may not use."],
  relay: ["Relayed", "", "Embeddings and the like are forwarded, and not guarded."],
  unknown: ["Not looked up", "", "The decision rests on a lookup that shadow mode makes only for its sample."],
}));
const VERDICTS = new Map(Object.entries({ pass: "Check passed", fail: "Check failed", skipped: "Not checked", error: "Check broke", pending: "Being checked" }));
const SKIPPED = new Map(Object.entries({
  not_factual: "asks for no fact", no_question: "has no question", language: "is not in English",
  tool_turn: "is a tool’s result", background: "is a chat app’s own request", error: "could not be scored",
}));
const SOURCES = new Map(Object.entries({
  feedback: "a client’s feedback", import: "an imported file", console: "a reviewer",
  random: "a reviewer, random sample", flagged: "a reviewer, flagged answers",
}));
const HUES = [320, 75, 195, 25, 285, 125, 240, 345];
const plugins = [];

export const ORDER = [...KINDS.keys()];
export const nameOf = (kind) => KINDS.get(kind)?.[0] ?? kind;
export const verbOf = (kind) => KINDS.get(kind)?.[1] || kind;
export const verdictOf = (kind) => VERDICTS.get(kind) ?? kind;
export const whySkipped = (reason) => SKIPPED.get(reason) ?? reason;
export const sourceOf = (source) => SOURCES.get(source) ?? source;
export const plainly = (condition) => condition.replaceAll("at_least=", "from ").replaceAll("below=", "under ").replaceAll("question_matches", "the words");
const isKnown = (kind) => KINDS.has(kind) || VERDICTS.has(kind) || ["right", "wrong", "measure"].includes(kind);

// A plugin's action gets a hue of its own, in the order in which the gateway lists them.
export function paint(kind) {
  if (isKnown(kind)) return { "data-kind": kind };
  if (!plugins.includes(kind)) plugins.push(kind);
  const place = plugins.indexOf(kind);
  return { "data-kind": "plugin", style: { "--kind": `hsl(${HUES[place % 8] + 13 * Math.floor(place / 8)} 58% 50%)` } };
}

export const badge = (kind, text = nameOf(kind)) => h("span", { class: "badge", title: KINDS.get(kind)?.[2], ...paint(kind) }, text);
export const verdictBadge = (kind) => kind && h("span", { class: "badge", ...paint(kind) }, verdictOf(kind));

export function wouldBadge(kind, more = "") {
  const text = kind === "unknown" ? nameOf(kind) : `Would ${verbOf(kind)}`;
  return h("span", { class: "badge would", title: "Only recorded. Nothing was done.", ...paint(kind) }, text + more);
}

export const labelBadge = (wrong) => badge(wrong ? "wrong" : "right", wrong ? "Wrong" : "Right");

export function outcome({ shown, done, would, guard_failed: guardFailed }, status) {
  const last = shown === "failed" ? badge(shown, status >= 400 ? `Failed, HTTP ${status}` : "Broke off") : !done.includes(shown) && badge(shown);
  return h("span", { class: "badges" }, done.map((kind) => badge(kind)), last, would.map((kind) => wouldBadge(kind)), guardFailed && badge("error", "Guard error"));
}

export function money(value) {
  return value.toLocaleString("en", Math.abs(value) >= 1 || !value ? { minimumFractionDigits: 2, maximumFractionDigits: 2 } : { maximumSignificantDigits: 2 });
}

export function costOf({ cost, unpriced }) {
  if (!unpriced) return [money(cost), "in the currency of your prices"];
  return [cost ? `${money(cost)} + ?` : "Unknown", `${count(unpriced, "request")} with no known price; see prices in the config`];
}

// Why figures of what would have been done are too low.
export function understated({ not_looked_up: lookups, not_checked: checks, not_sampled: unsampled }) {
  const parts = [lookups > 0 && `${count(lookups, "request was", "requests were")} not looked up`, checks > 0 && `${count(checks, "answer was", "answers were")} not checked`];
  return [
    lookups + checks > 0 && `Shadow figures are too low: ${parts.filter(Boolean).join(", and ")}. Shadow mode does that only for its sample, so raise shadow_sample in the policy to see more.`,
    unsampled > 0 && `A check was left out for ${number(unsampled)} of the answers, because its share is under 1.`,
  ].filter(Boolean);
}
