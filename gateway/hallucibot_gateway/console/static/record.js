import { api, link } from "./api.js";
import { badge, clock, empty, facts, fill, fixed, h, meter, notice, row, table } from "./dom.js";

const part = (title, ...body) => h("section", {}, h("h3", {}, title), body);
const quote = (...text) => h("p", { class: "quote", dir: "auto" }, text);

export async function openRecord(id, session, signal, labelled = () => {}) {
  const body = h("div", {}, empty("Loading…"));
  const close = h("button", { type: "button", click: () => dialog.close() }, "Close");
  const dialog = h("dialog", { "aria-label": "Record", close: () => dialog.remove(), click: (event) => event.target === dialog && dialog.close() },
    h("div", {}, h("div", { class: "title" }, h("h1", {}, "Record"), close), body));
  signal.addEventListener("abort", () => dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  try {
    const found = await api(`records/${encodeURIComponent(id)}`, { signal });
    fill(body, summary(found), marking(found, session, labelled), texts(found), details(found.record));
  } catch (error) {
    fill(body, notice(error.message));
  }
}

function summary({ record, why }) {
  const risk = (name, value) => value != null && [h("small", {}, name), meter(value)];
  return [h("p", {}, badge(record.action), risk("Question's risk", record.risk), risk("Answer's risk", record.answer_risk)), why && h("p", { class: "why" }, why)];
}

function marking({ record, label }, session, labelled) {
  const line = h("div", { class: "buttons marking" });
  function draw(marked, failure) {
    const button = (word, wrong) => h("button", {
      type: "button", "data-kind": word.toLowerCase(), "aria-pressed": String(marked === wrong), disabled: !session.admin,
      click: () => api("labels", { body: { id: record.id, wrong } })
        .then(() => (draw(wrong), labelled(wrong)), (error) => draw(marked, error.message)),
    }, word);
    fill(line, "The answer was", button("Right", false), button("Wrong", true), failure && notice(failure));
  }
  draw(label?.wrong);
  return line;
}

function texts({ record, diff, reasons }) {
  const { question, candidates, verdicts, answer } = record;
  const passages = record.passages?.length ? record.passages : record.passage_ids.map((id) => ({ id }));
  const candidate = (each) => row([each.text ?? "not kept", fixed(each.risk),
    each.refused ?? (each.text && each.text === record.rewritten_question ? badge("rewrite", "chosen") : "")]);
  const passage = (each) => [h("small", {}, [each.id, each.title, each.score != null && `score ${fixed(each.score)}`].filter(Boolean).join(" · ")), each.text && quote(each.text)];
  const attempt = (each, place) => [
    h("p", {}, h("small", {}, `${place + 1}. ${each.model_used ?? ""}`), each.answer_risk != null && meter(each.answer_risk)), each.answer && quote(each.answer)];
  return [
    part("Question", question ? quote(question) : empty("Not kept: see audit.text.")),
    diff && part("Rewrite", quote(diff.map(([tag, text]) => h(tag, {}, text)))),
    candidates.length > 0 && part("Candidates", table(["Text", "Risk", "Outcome"], candidates.map(candidate))),
    passages.length > 0 && part("Passages", passages.map(passage)),
    answer && part("Answer", quote(answer)),
    record.attempts?.length > 0 && part("Attempts", record.attempts.map(attempt)),
    verdicts.length > 0 && part("Checks", reasons.map((line) => h("p", { dir: "auto" }, line)), verdicts.map(check)),
  ];
}

function check(verdict) {
  const said = [`by ${verdict.by}`, verdict.attempt > 1 && `answer ${verdict.attempt}`, verdict.score != null && `score ${fixed(verdict.score)}`,
    verdict.threshold != null && `threshold ${verdict.threshold}`, verdict.reason, verdict.acted && `then: ${verdict.acted}`];
  const missing = (at) => `${at ? `Characters ${at.join(" to ")}; the` : "The"} text needs audit.answers.`;
  const doubt = ({ text, at, score }) => quote(text ? h("mark", {}, text) : missing(at), h("small", {}, `doubt ${fixed(score)}`));
  const support = ({ text, at, source }) => quote(text || missing(at), h("small", {}, `supported by ${source}`));
  return [h("p", {}, badge(verdict.verdict ?? verdict.status), said.filter(Boolean).join(" · ")),
    (verdict.doubted ?? []).map(doubt), (verdict.supported ?? []).map(support)];
}

function details(record) {
  const spent = Object.entries(record.timings_ms ?? {}).map(([stage, ms]) => `${stage} ${ms} ms`).join(", ");
  return part("Details", facts([
    ["Id", h("a", { href: link("audit", { id: record.id }) }, record.id)], ["Time (UTC)", clock(record.time)],
    ["Team", record.team], ["User", [record.user, ...(record.other_users ?? [])].filter(Boolean).join(", ") || null], ["Policy", record.policy && `${record.policy} (${record.mode})`],
    ["Decided", record.decided], ["Scenario", record.scenario], ["Not scored", record.skipped], ["Model asked for", record.model],
    ["Model used", record.model_used], ["Status", `${record.status} (${record.outcome})`], ["Extra tokens", record.extra_tokens], ["Time spent", spent],
  ]), h("details", {}, h("summary", {}, "The whole record"), h("pre", {}, JSON.stringify(record, null, 2))));
}
