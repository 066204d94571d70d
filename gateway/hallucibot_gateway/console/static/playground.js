import { api } from "./api.js";
import { badge, card, empty, facts, field, fill, fixed, h, meter, notice, row, select, table } from "./dom.js";

export function playground(_values, session, signal) {
  const result = h("div", { "aria-live": "polite" }, card("Decision", empty("No LLM is called, and nothing is recorded.")));
  async function submit(event) {
    event.preventDefault();
    try {
      const body = Object.fromEntries(new FormData(form));
      fill(result, outcome(await api("playground", { body, signal })));
    } catch (error) {
      fill(result, notice(error.message));
    }
  }
  const keydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit();
  const form = h("form", { class: "card asking", submit, keydown },
    field("Question", h("textarea", { name: "question", rows: 5, required: true, dir: "auto" })),
    field("Documents that come with it (optional)", h("textarea", { name: "context", rows: 3, dir: "auto" })),
    h("div", { class: "filters" },
      field("Team", select("team", session.teams.map((name) => [name]))),
      field("Model (optional)", h("input", { name: "model", placeholder: "gpt-4o-mini" })),
      h("button", { class: "primary" }, "Score")));
  return [h("div", { class: "title" }, h("h1", {}, "Playground")), h("div", { class: "pair" }, form, result)];
}

function outcome(found) {
  const share = (value) => (value == null ? null : meter(value));
  const each = (name, values) => Object.entries(values ?? {}).map(([key, value]) => [`${name}: ${key}`, fixed(value)]);
  const rule = ({ name, action, finding }) => row([name, badge(action), finding], { class: name === found.rule && "fired" });
  const by = found.rule === "none" ? "No rule matches" : `Rule ${found.rule}`;
  return [
    found.error && notice(found.error),
    card("Decision", h("p", { class: "decision" }, badge(found.action), `${by}, in ${found.policy} (${found.mode})`), facts([
      ["Risk", share(found.risk)], ["Not scored", found.skipped], ["Any of six wrong", share(found.any_wrong)],
      ["Disagreement", share(found.disagreement)], ["Seeks a fact", found.factual == null ? null : fixed(found.factual)],
      ...each("Gain", found.model_gain), ...each("Retrieval", found.retrieval),
      ["Scenario", found.scenario], ["Scored for", found.profile ?? "a typical LLM"]])),
    found.rules.length > 0 && card("Rules, in order", table(["Rule", "Action", "Finding"], found.rules.map(rule))),
  ];
}
