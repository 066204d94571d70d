import { api, link } from "./api.js";
import { card, clock, code, count, empty, h, hint, note, number } from "./dom.js";
import { scopeForm, scopeOf, scopeQuery } from "./filters.js";

export const title = "Gaps";
export const lead = "The questions that your documents did not answer, by topic. They are the pages to write next.";
export const controls = scopeForm("gaps");
export const defaults = () => ({ range: "30d" });
export const isLive = () => true;

export async function draw(values, { signal, paintSoFar }) {
  for (;;) {
    const found = await api(`gaps?${scopeQuery(values)}`, { signal });
    if (!found.is_grouping) return page(found, values);
    paintSoFar(page(found, values));
  }
}

function page(found, values) {
  const { topics } = found;
  const asked = ([text, times]) => h("li", {}, h("a", { href: link("audit", { ...scopeOf(values), text: text.slice(0, 200) }), dir: "auto" }, text), times > 1 && ` × ${number(times)}`);
  const topic = (each) => h("details", { class: "topic" },
    h("summary", { "data-key": each.topic }, h("b", { style: { "--share": `${(100 * each.count) / topics[0].count}%` } }, number(each.count)),
      h("span", {}, h("bdi", {}, each.topic), h("small", {}, [
        each.wordings > 1 && count(each.wordings, "wording"), each.failed_check > 0 && `${number(each.failed_check)} failed the check`,
        `last asked ${each.last_asked.slice(0, 10)}`, each.nearest && `nearest passage ${each.nearest}`].filter(Boolean).join(" · ")))),
    h("ul", {}, each.questions.map(asked)));
  return [
    found.ungrouped && note(`Only equal questions are grouped, since ${found.ungrouped}`),
    topics.length === 0
      ? card("No unanswered question is on record", empty("A question counts when it was looked up or checked, and its answer declined or failed. The starter policy ", code("assistant"), " does both."))
      : card(`${count(found.unanswered, "unanswered question")} on ${count(found.topic_count, "topic")}`,
        found.is_grouping && h("p", { class: "hint", role: "status" }, "Still grouping new questions…"), topics.map(topic)),
    found.topic_count > topics.length && hint(`These are the ${topics.length} most asked. `, code("hallucibot audit gaps --json"), " lists all."),
    found.back_to && hint(`Only the records back to ${clock(found.back_to)} UTC were read. Choose dates to see earlier ones.`),
    Object.entries(found.left_out).map(([reason, value]) => hint(`Not included: ${number(value)} ${reason}.`)),
  ];
}
