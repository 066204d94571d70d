import { api } from "./api.js";
import { failure, field, fill, h, note } from "./dom.js";

export function signIn(message, signedIn) {
  const key = h("input", { type: "password", name: "key", required: true, autocomplete: "current-password" });
  const refusal = h("div");
  async function submit(event) {
    event.preventDefault();
    await api("session", { body: { key: key.value } }).then(signedIn, (error) => {
      fill(refusal, failure(error.status === 401 ? "That key does not open the console." : error.message));
    });
  }
  const cause = location.hash === "#spent"
    ? "That sign-in link no longer works. A link is good for one browser, and only until the gateway restarts."
    : sessionStorage.getItem("signed-in") && "Your sign-in has ended: it lasts 12 hours, or until the key changes. Sign in again to go on where you were.";
  return h("form", { class: "card sign-in", submit },
    h("h1", {}, "Sign in"), cause && note(cause), h("p", {}, message), field("Key", key), refusal, h("button", { class: "primary" }, "Sign in"));
}
