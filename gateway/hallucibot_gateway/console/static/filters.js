// Forms whose values live in the URL.

import { link, query } from "./api.js";
import { field, h, select } from "./dom.js";

const RANGES = [["1h", "Last hour"], ["24h", "Last 24 hours"], ["7d", "Last 7 days"], ["30d", "Last 30 days"], ["all", "All time"], ["dates", "Between dates…"]];

export function valuesOf(form) {
  const values = {};
  for (const [name, value] of new FormData(form)) {
    if (!form.elements[name].dataset?.private) values[name] = values[name] ? `${values[name]},${value}` : value.trim();
  }
  return values;
}

// The form is kept while its page is, so that focus stays where it was.
export function show(form, values) {
  for (const control of form.elements) {
    if (!control.name || control.dataset.private) continue;
    const value = values[control.name] ?? "";
    if (control.type === "checkbox") control.checked = value.split(",").includes(control.value);
    else if (control.value.trim() !== value) {
      if (control.options && ![...control.options].some((each) => each.value === value)) control.append(h("option", { value }, value));
      control.value = value;
    }
    if (control.type === "date") control.disabled = control.parentElement.hidden = values.range !== "dates";
    if (value) control.closest("details")?.setAttribute("open", "");
  }
}

export function go(page, values) {
  const before = location.hash;
  location.hash = link(page, values);
  if (location.hash === before) dispatchEvent(new Event("hashchange"));
}

export function filters(page, attributes, ...children) {
  const apply = (event) => (event.preventDefault(), form.reportValidity() && go(page, valuesOf(form)));
  const form = h("form", { class: "filters", "aria-label": "Filters", change: apply, submit: apply, ...attributes }, children);
  return form;
}

export const teamField = (session, any = true) =>
  field("Team", select("team", [...(any ? [["", "All teams"]] : []), ...session.teams.map((name) => [name])]));

export const timeFields = () => [
  field("Time", select("range", RANGES)),
  field("From (UTC)", h("input", { type: "date", name: "since" }), { class: "date" }),
  field("To, inclusive", h("input", { type: "date", name: "until" }), { class: "date" }),
];

export const scopeForm = (page) => (session) => filters(page, {}, teamField(session), timeFields());

// What other pages' links carry, and what the gateway is asked for.
export const scopeOf = ({ team, range, since, until }) => ({ team, range, since, until });
export const spanOf = ({ range, since, until }) => (range === "dates" ? { since, until } : { since: range === "all" ? "" : range });
export const scopeQuery = (values, more) => query({ team: values.team, ...spanOf(values), ...more });
