import { api } from "./api.js";
import { card, code, empty, failure, field, h, hint, note, quote, table } from "./dom.js";
import { go, teamField, valuesOf } from "./filters.js";
import { story } from "./story.js";
import { badge, outcome, plainly, verbOf } from "./words.js";

const WHOSE = { team: "The team’s policy", baseline: "The company’s baseline", candidate: "The candidate policy" };
// Only a press of the button asks the LLM. A link, a reload or Back never does.
let asks = false;

export const title = "Playground";
export const lead = "Run a request through the same steps as live traffic. It is not recorded.";
export const defaults = (session) => ({ team: session.teams[0] });

export function controls(session) {
  function submit(event) {
    event.preventDefault();
    asks = event.submitter?.value === "ask";
    go("playground", valuesOf(form));
  }
  const keydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit();
  const text = (name, more) => h("textarea", { name, rows: 3, dir: "auto", ...more });
  const form = h("form", { class: "card stack", "aria-label": "Request", submit, keydown },
    h("div", { class: "trio" },
      field("Question, or a whole request as JSON", text("question", { required: true })),
      field("Documents that come with it (optional)", text("context", { "data-private": "1" })),
      field("An answer to check (optional)", text("answer", { "data-private": "1" }))),
    h("div", { class: "filters" },
      teamField(session, false), field("Model", h("input", { name: "model", placeholder: "The team’s latest" })),
      field("User (for rollouts)", h("input", { name: "user" })), field("Key’s name (optional)", h("input", { name: "key" })),
      h("label", { class: "chip" }, h("input", { type: "checkbox", name: "enforce", value: "1" }), "Enforce a policy that is in shadow mode")),
    h("div", { class: "buttons" },
      h("button", { class: "primary" }, "Try it"), h("button", { value: "ask", disabled: !session.admin }, "Ask the LLM too"),
      hint(session.admin ? "Asking spends the team’s upstream key." : "Only the admin can ask the LLM, since that spends the team’s upstream key.")));
  return form;
}

export async function draw({ team, question, model, user, key, enforce }, { signal, form, paintSoFar }) {
  const ask = asks, { context, answer } = Object.fromEntries(new FormData(form));
  asks = false;
  if (!question) return [];
  if (ask) paintSoFar(h("p", { class: "empty", role: "status" }, "Waiting for the LLM…"));
  let found;
  try {
    found = await api("playground", { body: { team, question, model, user, key, context, answer, ask, enforce: Boolean(enforce) }, signal });
  } catch (error) {
    return failure(error.message);
  }
  const { record, outline, checks_due: due } = found;
  return [
    h("p", { class: "line decision", role: "status" }, outcome(outline, record.status), record.action === "reject" ? record.note : record.rule ? ["by the rule ", code(record.rule)] : "No rule matches."),
    found.needs_llm && note("A step here needs the LLM, which was not asked, so live traffic may fare differently. Press “Ask the LLM too” to run it."),
    due.length > 0 && note(`The answer would then be checked by ${due.join(" and ")}. Give an answer to check, or ask the LLM.`),
    found.is_answered && record.action !== "reject" && h("div", { class: "pair" },
      card("Without the guard", reply(found.unguarded, ask ? "The baseline blocks this request, so it went to no LLM." : "Ask the LLM to see this.")),
      card("With the guard", reply(found.guarded))),
    h("div", { class: found.policies.length > 0 && "sided" }, story(found), h("div", { class: "stack" }, found.policies.map(policy))),
  ];
}

function reply(found, otherwise) {
  if (!found) return empty(otherwise);
  if (found.status !== 200) return [hint(`An error, HTTP ${found.status}`), found.error && quote(found.error)];
  return [found.text && quote(found.text), found.calls.map((call) => [h("p", {}, "A call to the tool ", code(call.name)), quote(call.arguments, "data")])];
}

function policy({ from, name, mode, rules }) {
  const row = ({ name: own, action, finding }) => [[own, h("small", {}, plainly(finding).replace("MATCH", "matches"))], badge(action, `To ${verbOf(action)}`)];
  return card(WHOSE[from], hint(code(name), mode !== "enforce" && `, in ${mode} mode`),
    rules.length > 0 ? table(["Rule", "Action"], rules.map(row), (place) => ({ class: rules[place].finding.startsWith("MATCH") && "matched" })) : empty("It has no rules."));
}
