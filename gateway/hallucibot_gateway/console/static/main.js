// A page is a module with a `title`, and `draw(values, context)` for what it shows. It may have
// `lead`, `controls(session)`, `defaults(session)`, and `isLive(values)` if it should refresh.

import { api, link } from "./api.js";
import * as audit from "./audit.js";
import { button, clock, code, failure, fill, h, hint, keyOf, note, refill, withKey } from "./dom.js";
import { scopeOf, show } from "./filters.js";
import * as gaps from "./gaps.js";
import * as impact from "./impact.js";
import * as overview from "./overview.js";
import * as playground from "./playground.js";
import * as record from "./record.js";
import * as review from "./review.js";
import { signIn } from "./sign-in.js";
import * as tune from "./tune.js";
import { paint } from "./words.js";

const REFRESH_MS = 15000;
const PAGES = new Map(Object.entries({ overview, audit, review, impact, tune, gaps, playground, record }));
const [main, nav, account] = ["main", "nav", "#account"].map((name) => document.querySelector(name));
const places = new Map();
let leaving = new AbortController(), shown = null, scope = {}, timer;

function frame(name, page, session) {
  const [heading, banners, results] = [h("h1", { tabindex: -1 }, page.title), h("div", { class: "stack" }), h("div", { class: "stack results" })];
  const form = page.controls?.(session), isWide = form?.classList.contains("card");
  const title = h("div", { class: "title" }, h("div", {}, heading, page.lead && hint(page.lead)), !isWide && form);
  return { name, heading, banners, results, form, nodes: [banners, title, isWide && form, results] };
}

async function draw(isRefresh = false) {
  leaving.abort();
  clearTimeout(timer);
  const { signal } = (leaving = new AbortController()), hash = location.hash;
  const [asked, search] = hash.slice(1).split(/\?(.*)/s);
  const name = PAGES.has(asked) ? asked : "overview", page = PAGES.get(name);
  const given = Object.fromEntries(new URLSearchParams(search));
  if (!given.range && (given.since || given.until)) given.range = /^\d+[smhdw]$/.test(given.since) ? given.since : "dates";
  let values;
  main.ariaBusy = String(!isRefresh);
  try {
    const session = await api("session", { signal });
    const isNew = shown?.name !== name, hadPage = Boolean(shown);
    session.actions.forEach(paint);
    values = { ...page.defaults?.(session), ...given };
    if (isNew) shown = frame(name, page, session);
    if (!shown.heading.isConnected) fill(main, shown.nodes);
    if (isNew && hadPage) (shown.heading.focus({ preventScroll: true }), scrollTo(0, 0));
    if (!isRefresh && shown.form) show(shown.form, values);
    if (values.range) scope = scopeOf(given);
    header(name, page, session);
    banners(session);
    const { form, results } = shown, paintSoFar = (nodes) => isRefresh || refill(results, nodes);
    const nodes = await page.draw(values, { session, signal, form, paintSoFar });
    if (signal.aborted) return;
    refill(results, nodes);
    if (isNew && places.has(hash)) {
      withKey(results, places.get(hash).key)?.focus({ preventScroll: true });
      scrollTo(0, places.get(hash).top);
    }
  } catch (error) {
    if (signal.aborted) return;
    const said = failure(error.message, " ", button("Try again", () => draw()));
    if (shown?.heading.isConnected) refill(shown.results, said);
    else fill(main, h("h1", {}, page.title), said);
  }
  main.ariaBusy = "false";
  if (page.isLive?.(values ?? given)) timer = setTimeout(refresh, REFRESH_MS);
}

function refresh() {
  if (document.hidden || !getSelection().isCollapsed) timer = setTimeout(refresh, 1000);
  else draw(true);
}

function header(name, page, session) {
  sessionStorage.setItem("signed-in", "1");
  document.title = `${page.title} · hallucibot-guard`;
  nav.hidden = account.hidden = false;
  const tab = ([own, { title }]) => h("a", {
    href: link(own, own === "playground" ? { team: scope.team } : scope), "data-key": own,
    "aria-current": own === (name === "record" ? "audit" : name) && "page",
  }, title);
  refill(nav, [...PAGES].filter(([own]) => own !== "record").map(tab));
  fill(document.querySelector("#who"), session.admin ? "Admin" : `Reader of ${session.teams.join(", ")}`);
}

function banners({ refused_edit: refused, warnings }) {
  const version = ({ team, policy, hash }) => h("li", {}, `${team}: ${policy}, version `, code(hash));
  const said = JSON.stringify([refused, warnings]);
  if (shown.said === said) return;
  shown.said = said;
  fill(shown.banners, warnings.map((text) => note(text)), refused && failure(
    h("b", {}, `An edit to the config or a policy was refused at ${clock(refused.time)} UTC. `),
    refused.error ? "Mend it and save again." : "The admin can see its error.",
    refused.error && h("pre", {}, refused.error),
    h("p", {}, `Still in force, since ${clock(refused.in_force_since)} UTC:`), h("ul", {}, refused.in_force.map(version))));
}

addEventListener("signedout", ({ detail }) => {
  leaving.abort();
  clearTimeout(timer);
  nav.hidden = account.hidden = true;
  main.ariaBusy = "false";
  document.title = "Sign in · hallucibot-guard";
  if (shown) fill(shown.results);
  fill(main, signIn(detail, () => draw()));
  main.querySelector("input").focus();
});

document.querySelector("#sign-out").addEventListener("click", async () => {
  sessionStorage.removeItem("signed-in");
  shown = null;
  await api("session", { method: "DELETE" }).catch(() => {});
  draw();
});

addEventListener("hashchange", ({ oldURL }) => {
  if (oldURL) places.set(new URL(oldURL).hash, { key: keyOf(document.activeElement), top: scrollY });
  draw();
});
draw();
