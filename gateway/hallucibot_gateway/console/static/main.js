import { api } from "./api.js";
import { audit } from "./audit.js";
import { field, fill, h, notice } from "./dom.js";
import { overview } from "./overview.js";
import { playground } from "./playground.js";

const PAGES = new Map(Object.entries({ overview, audit, playground }));
const main = document.querySelector("main");
const nav = document.querySelector("nav");
let leaving = new AbortController();

async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const [asked, search] = location.hash.slice(1).split(/\?(.*)/s);
  const name = PAGES.has(asked) ? asked : "overview";
  for (const tab of nav.querySelectorAll("a")) tab.ariaCurrent = tab.hash === `#${name}` ? "page" : null;
  main.ariaBusy = "true";
  try {
    const session = await api("session", { signal });
    nav.hidden = false;
    fill(document.querySelector("#who"), session.admin ? "Admin" : `Reader of ${session.teams.join(", ")}`);
    const values = Object.fromEntries(new URLSearchParams(search));
    fill(main, await PAGES.get(name)(values, session, signal));
  } catch (error) {
    if (signal.aborted) return;
    fill(main, error.status === 401 ? signIn(error.message) : notice(error.message));
  }
  main.ariaBusy = "false";
}

function signIn(message) {
  nav.hidden = true;
  const key = h("input", { type: "password", name: "key", required: true, autofocus: true });
  const failure = h("div");
  async function submit(event) {
    event.preventDefault();
    await api("session", { body: { key: key.value } }).then(show, (error) => {
      fill(failure, notice(error.status === 401 ? "That key does not open the console." : error.message));
    });
  }
  const parts = [h("h1", {}, "Sign in"), h("p", {}, message), field("Key", key), failure];
  return h("form", { class: "card sign-in", submit }, parts, h("button", { class: "primary" }, "Sign in"));
}

document.querySelector("#sign-out").addEventListener("click", () => api("session", { method: "DELETE" }).then(show));
addEventListener("hashchange", show);
show();
