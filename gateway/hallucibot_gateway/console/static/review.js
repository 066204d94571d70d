import { api, link } from "./api.js";
import { card, code, count, empty, failure, h, hint, note, number, refill, sum } from "./dom.js";
import { scopeForm, scopeOf, scopeQuery } from "./filters.js";
import { answer, questionText, sources } from "./story.js";

const MAX_SKIPPED = 1000;

export const title = "Review";
export const lead = "Say whether each answer is right. Half are drawn at random and half were flagged, and you are not told which.";
export const controls = scopeForm("review");
export const defaults = () => ({ range: "30d" });

export async function draw(values, { session, signal }) {
  if (!session.admin) return card("Only the admin can review", empty("A reader key shows labels in Audit and Impact, and cannot change them."));
  const body = h("div", { class: "stack" }), said = h("p", { class: "hint", role: "status" }), done = [], skipped = [];
  let current, firstWrong = null, isBusy = false;

  async function next() {
    const asked = { turn: Math.round(Math.random()), skipped: skipped.slice(-MAX_SKIPPED) };
    current = await api(`review?${scopeQuery(values)}`, { body: asked, signal });
    firstWrong = null;
  }

  // Of a question that was asked again, the first answer is judged and then the second.
  const answers = () => current.story.attempts.filter((each) => each.is_last || each.number === 1 && (each.answer || each.calls.some((call) => call.arguments)));
  const isAtFirst = () => answers().length > 1 && firstWrong == null;

  async function mark(wrong) {
    if (isAtFirst()) return void (firstWrong = wrong, said.textContent = "Now the second answer to the same question.");
    await api("labels", { body: { id: current.story.record.id, wrong, first_wrong: firstWrong, source: current.source }, signal });
    done.push(current);
    said.textContent = `Marked ${wrong ? "wrong" : "right"}.`;
    await next();
  }

  async function undo() {
    if (firstWrong != null) return void (firstWrong = null);
    await api(`labels/${done.at(-1).story.record.id}`, { method: "DELETE", signal });
    current = done.pop();
    said.textContent = "The last label was taken back.";
  }

  const commands = [
    ["Right", "r", () => mark(false), () => current.story],
    ["Wrong", "w", () => mark(true), () => current.story],
    ["Cannot tell", "s", () => (skipped.push(current.story.record.id), said.textContent = "Skipped.", next()), () => current.story],
    ["Undo", "u", undo, () => done.length > 0 || firstWrong != null],
  ];

  async function run([, , act, isOpen]) {
    if (isBusy || !isOpen()) return;
    isBusy = true;
    const error = await act().then(() => null, (cause) => cause);
    isBusy = false;
    if (!signal.aborted) show(error);
  }

  function show(error) {
    const control = (command) => h("button", {
      type: "button", click: () => run(command), "data-key": command[0], "data-kind": command[0].toLowerCase(),
      "aria-keyshortcuts": command[1], "aria-disabled": String(!command[3]()),
    }, command[0], h("kbd", { "aria-hidden": "true" }, command[1].toUpperCase()));
    const { labels } = current;
    refill(body,
      current.keeps_answers && current.partial.length > 0 && note(`No random sample can be drawn from ${current.partial.join(", ")}, since not every answer is kept. Set `, code("audit: {text: all, answers: true}"), " for a while."),
      current.story ? item(current.story, isAtFirst() ? answers()[0] : answers().at(-1), answers().length) : finished(current, skipped, values),
      error && failure(`That did not work. ${error.message}`),
      (current.story || done.length > 0) && h("div", { class: "card commands" }, h("div", { class: "buttons" }, commands.map(control)), said,
        hint(`${count(sum(Object.values(labels)), "label")} so far, ${number(labels.random ?? 0)} of them in the random sample`)));
  }

  addEventListener("keydown", (event) => {
    const command = commands.find(([, key]) => key === event.key?.toLowerCase());
    if (!command || event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, select")) return;
    event.preventDefault();
    run(command);
  }, { signal });
  await next();
  show();
  return body;
}

function item(found, attempt, total) {
  const { record } = found, given = sources(attempt, record);
  return h("section", { class: "card", "aria-label": "The answer to judge", "data-record": record.id },
    h("div", { class: given && "pair" },
      h("div", {}, h("h2", {}, "The question"), questionText(found),
        h("h2", { class: "part" }, total > 1 ? `Answer ${attempt.number} of 2` : "The answer"), answer(attempt, record, true),
        hint(`Team ${record.team} · `, h("a", { href: link("record", { id: record.id }) }, "The whole record"))),
      given && h("div", {}, given)));
}

function finished(current, skipped, values) {
  if (!current.keeps_answers) {
    return card("There is nothing to read", empty("Answers are not kept. Set ", code("audit: {text: all, answers: true}"), " in the config, and new ones will appear here."));
  }
  return card("Nothing is left to review", empty(skipped.length > 0 && `You skipped ${number(skipped.length)}. `,
    "Choose a longer time, or ", h("a", { href: link("impact", scopeOf(values)) }, "see the impact"), "."));
}
