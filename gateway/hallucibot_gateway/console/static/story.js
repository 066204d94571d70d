// A request from its question to what the client got. Three pages tell it.

import { code, count, fixed, h, hint, meter, percent, quote, table } from "./dom.js";
import { badge, nameOf, plainly, verbOf, verdictBadge, whySkipped, wouldBadge } from "./words.js";

const CHECKS = new Map(Object.entries({
  auto: "whatever evidence applies", grounding: "whether the sources back each sentence", citations: "whether what it cites is in the sources",
  confidence: "how sure the model was", judge: "a model’s second opinion", agreement: "whether other samples agree",
  tools: "whether its tool calls are sound", fields: "whether the sources hold each value",
}));
const OUR_WORDS = { added: "The answer above, followed by:", replaced: "This, in place of the answer:", refused: "This refusal, and no answer:" };

const step = (title, ...body) => h("section", { class: "card step" }, h("h2", {}, title), body);
const part = (title, ...body) => h("div", { class: "part" }, h("h3", {}, title), body);
const words = (runs) => runs.map(([, text]) => text).join("");

function marked(runs) {
  return runs.map(([mark, text]) => (mark === "words" ? h("mark", {}, text) : mark ? h("span", { class: mark }, text) : text));
}

function notKept(record, isOfAnswer = true) {
  const settings = [!record.question && "audit.text: all", isOfAnswer && "audit.answers: true"].filter(Boolean);
  return hint("Not kept. To keep it from now on, set ", settings.flatMap((each, place) => [place > 0 && " and ", code(each)]), " in the config.");
}

export function story(found) {
  return h("div", { class: "story" }, found.record.decided != null && [question(found), decision(found)], found.attempts.map((each) => attempt(each, found)), delivery(found));
}

export function questionText({ record }) {
  if (record.question) return quote(record.question);
  return record.skipped === "no_question" || record.mode === "off" ? hint("No question was read.") : notKept(record, false);
}

function question(found) {
  const { record, diff } = found;
  const candidate = (each) => [each.text ?? "Not kept", fixed(each.risk), each.refused ?? (each.text && each.text === record.rewritten_question ? badge("rewrite", "Chosen") : "")];
  return step("The question", questionText(found),
    record.risk != null ? h("p", { class: "line" }, "Its risk", meter(record.risk), h("small", {}, "the chance of a wrong answer, judged from the question alone"))
      : record.skipped && hint(`It has no risk score, because the request ${whySkipped(record.skipped)}.`),
    diff && part("Reworded as", quote(diff.map(([tag, text]) => h(tag, {}, text)))),
    record.candidates?.length > 0 && part("Rewordings that were tried", table(["Text", "Risk", "Outcome"], record.candidates.map(candidate))));
}

function decision({ record, outline }) {
  const whose = (origin) => (origin === "baseline" ? "The baseline’s rule " : "The rule ");
  const chose = (action) => (action === "unknown" ? " may match or not: that rests on a lookup which was not made." : action === "pass" ? " matched, and lets the request through." : ` matched, and says to ${verbOf(action)}.`);
  const trial = (each) => h("p", {}, whose(each.from), code(each.rule), chose(each.action), each.then && ` Its check failed, and says to ${verbOf(each.then)}.`,
    each.rollout ? " Its rollout leaves this user out, so that was only recorded." : " It is in shadow mode, so that was only recorded.");
  const other = record.candidate_decision;
  return step("The decision",
    h("p", {}, record.mode === "off" && !record.rule ? "The team’s policy is off." : record.rule ? [whose(record.rule_from), code(record.rule), record.threshold && ` (${plainly(record.threshold.replace(/^(?=at_least|below)/, "risk "))})`, chose(record.decided)] : "No rule matched.",
      outline.is_shadow && record.would_react && ` Its check failed, and says to ${verbOf(record.would_react)}.`,
      outline.is_shadow && " The policy is in shadow mode, so that was only recorded.", outline.gave_way && " That could not be done."),
    (record.trials ?? []).map(trial),
    other && h("p", {}, "The candidate policy ", code(other.policy), other.decided === "unknown" ? " could not decide" : ` would ${verbOf(other.decided)}`, other.rule && [", by its rule ", code(other.rule)], "."),
    record.note && hint(`The guard noted: ${record.note}.`));
}

function source(each, record) {
  const kind = { passage: "Passage", tool: "Tool result", pasted: "Pasted text" }[each.kind];
  const about = [kind, each.title, each.id, each.score != null && `match ${fixed(each.score)}`, each.cut && "not kept whole"].filter(Boolean).join(" · ");
  return h("div", { class: "source" }, h("p", { class: "line" }, each.number && h("b", { class: "number" }, each.number), h("small", {}, about)),
    each.text != null ? quote(each.text) : notKept(record, each.kind !== "passage"));
}

export const sources = (each, record) => each.sources.length > 0 && part("Its sources", each.sources.map((own) => source(own, record)));

// A reviewer gets it without marks, so that the guard's opinion does not become theirs.
export function answer(each, record, isPlain = false) {
  const shown = (runs) => (isPlain ? words(runs) : marked(runs));
  const call = ({ name, arguments: given }) => [h("p", {}, "A call to the tool ", code(name)), given ? quote(shown(given), "data") : notKept(record)];
  const isAbsent = record.status >= 400 && each.checks.every((check) => !check.verdict);
  return [
    each.answer ? quote(shown(each.answer)) : each.calls.length === 0 && (isAbsent || !each.is_last && each.number > 1 ? hint("No whole answer came.") : notKept(record)),
    each.calls.map(call),
  ];
}

function attempt(each, { record, attempts, is_answered: isAnswered = true }) {
  const name = !isAnswered ? "The request that would be sent" : attempts.length > 1 ? `The ${each.number === 1 ? "first" : "second"} answer` : "The answer";
  const hasUnkept = !each.answer && !each.calls.some((call) => call.arguments) && (record.scenario === "extractive" || record.skipped === "tool_turn");
  const given = isAnswered && hasUnkept && each.sources.length === 0 ? part("Its pasted text and tool results", notKept(record)) : sources(each, record);
  return step([name, each.model_used && h("small", {}, `${isAnswered ? "by" : "to"} ${each.model_used}`)],
    "correction" in each && part("The model was told", each.correction ? quote(each.correction) : notKept(record)),
    h("div", { class: given && isAnswered && "pair" },
      isAnswered && h("div", {}, given && h("h3", {}, "What it said"), answer(each, record),
        each.samples.length > 0 && part(`Compared with ${count(each.samples.length, "other sample")}`, each.samples[0] == null ? notKept(record) : each.samples.map((text) => quote(text)))),
      given),
    each.checks.map((own) => check(own, each, record)));
}

function check(own, each, record) {
  const status = own.verdict ?? (own.status === "failed" ? "error" : own.status);
  const score = own.score == null ? null : own.raw_score != null ? `${percent(own.score)} likely to be wrong` : `score ${fixed(own.score)}`;
  const limit = own.threshold != null && `fails from ${own.raw_score != null ? percent(own.threshold) : own.threshold}`;
  const about = [CHECKS.get(own.by), score, limit, own.reason, own.from && "the baseline’s", own.shadow && "only recorded"].filter(Boolean).join(" · ");
  const beside = (name) => each.sources.find((given) => name != null && given.name === name);
  const place = ({ at }) => at && hint(`Characters ${at[0] + 1} to ${at[1]} of the answer.`);
  const doubt = (found) => h("div", { class: "finding pair" },
    h("div", {}, h("p", { class: "line" }, badge("warn", "In doubt"), found.pointer != null && code(found.pointer || "/"), h("small", {}, found.reason ?? (own.by === "citations" || found.at == null && found.score === 1 ? "not in the sources" : `score ${fixed(found.score)}`))),
      found.runs ? quote(marked(found.runs)) : place(found)),
    beside(found.source) && source(beside(found.source), record));
  const support = (found) => h("div", { class: "finding pair" },
    h("div", {}, h("p", { class: "line" }, badge("pass", "Supported"), !beside(found.source) && h("small", {}, `by source ${found.source}`)), found.text ? quote(found.text) : place(found)),
    beside(found.source) && source(beside(found.source), record));
  const supported = own.supported ?? [];
  return h("div", { class: "check" },
    h("p", { class: "line" }, verdictBadge(status), code(own.by), h("small", {}, about), own.acted && badge(own.acted, `Then: ${nameOf(own.acted).toLowerCase()}`),
      own.verdict === "fail" && !own.acted && record.would_react && record.mode === "shadow" && !own.from && wouldBadge(record.would_react)),
    own.doubted.map(doubt),
    supported.length > 0 && h("details", {}, h("summary", { "data-key": `supported ${each.number} ${own.by}` }, count(supported.length, "supported sentence")), supported.map(support)));
}

function delivery({ record, outline, attempts, is_answered: isAnswered = true }) {
  const ours = record.delivered, last = attempts.find((each) => each.is_last);
  if (!isAnswered && record.status === 200 && !ours) return null;
  const plain = () => {
    if (outline.shown === "left") return "Nothing: the client hung up before the reply.";
    if (record.status >= 400) return `An error, HTTP ${record.status}.`;
    if (outline.shown === "failed") return "A stream that broke off, with an error in place of its end.";
    if (record.action === "relay") return `The upstream’s reply to ${record.route}, which is forwarded and not guarded.`;
    if (record.outcome !== "complete") return record.outcome === "streaming" ? "A stream that has not ended, or was cut by a restart." : "The start of the answer. The client hung up before its end.";
    if (outline.done.includes("block")) return "A refusal.";
    return `The ${attempts.length > 1 ? (last?.number === 2 ? "second " : "first ") : ""}answer${outline.done.includes("warn") && !last?.calls.length ? ", with a warning" : ", as the model gave it"}.`;
  };
  return step("What the client got",
    ours && outline.shown !== "left" ? [h("p", {}, OUR_WORDS[ours.how]), ours.text != null ? quote(ours.text) : notKept(record)] : h("p", {}, plain()),
    last?.checks.some((each) => each.cut) && hint("The sentences that failed were left out of the stream."),
    record.decided == null && record.note && h("p", {}, record.note),
    record.error && h("p", {}, badge("error", "Error"), ` ${record.error}`));
}
