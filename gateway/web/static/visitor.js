// Who the visitor is: their key, and the services that it opens. It dispatches `change`.

import { Problem, backOff, requestJson } from "./api.js";
import { $ } from "./dom.js";
import { stored } from "./settings.js";

const NO_KEY = "This gateway needs a key.";
const WRONG_KEY = "That key was not accepted. It may be mistyped, or have expired.";

export class Visitor extends EventTarget {
  token = null;
  services = [];
  /** Why there are no services. */
  problem;
  #retry;
  #attempts = 0;
  #latest = 0;

  constructor() {
    super();
    $("open-key").onclick = () => this.askForKey();
    $("sign-out").onclick = () => this.#signOut();
    $("key-form").onsubmit = (event) => {
      event.preventDefault();
      const key = $("key").value.trim();
      if (key) this.#offer(key);
      else this.askForKey("Type or paste a key first.");
    };
    addEventListener("hashchange", () => {
      const key = takeKeyFromLink();
      if (key && this.services.length) this.#offer(key);
      else if (key) this.load(key);
    });
  }

  start() {
    return this.load(takeKeyFromLink() ?? stored("sessionStorage", "key"));
  }

  /** Find the services, and keep trying for as long as the gateway is away. */
  async load(token = this.token) {
    clearTimeout(this.#retry);
    this.token = token;
    const problem = await this.#signIn(token);
    if (problem === undefined) return;
    if (problem.code === "unauthorized" && token) {
      // The gateway may be open to this visitor all the same.
      await this.load(null);
      return this.askForKey(problem.message);
    }
    this.#become(token, [], problem);
    if (problem.passing) this.#retry = setTimeout(() => this.load(), backOff(this.#attempts++));
    else if (problem.code === "unauthorized") this.askForKey();
  }

  askForKey(fault = "") {
    Object.assign($("key-problem"), { textContent: fault, hidden: !fault });
    $("key").ariaInvalid = String(Boolean(fault));
    if (!$("key-dialog").open) $("key-dialog").showModal();
    $("key").select();
  }

  /** A key that fails leaves the present one in place. */
  async #offer(key) {
    const problem = await this.#signIn(key);
    if (problem) this.askForKey(problem.message);
  }

  #signOut() {
    this.#become(null, []);
    $("open-key").focus();
    this.load();
  }

  /** Return what went wrong, unless a later attempt has taken over. */
  async #signIn(token) {
    const attempt = ++this.#latest;
    const answer = await requestJson("v1/page", { token }).catch((error) => error);
    if (attempt !== this.#latest) return;
    if (answer instanceof Problem && answer.code !== "unauthorized") return answer;
    if (answer instanceof Problem || (token && !answer.recognised)) return new Problem("unauthorized", token ? WRONG_KEY : NO_KEY);
    clearTimeout(this.#retry);
    this.#attempts = 0;
    $("key").value = "";
    $("key-dialog").close();
    this.#become(token, answer.services);
  }

  #become(token, services, problem) {
    Object.assign(this, { token, services, problem });
    stored("sessionStorage", "key", token ?? "");
    $("sign-out").hidden = !token;
    this.dispatchEvent(new Event("change"));
  }
}

/** A fragment never reaches a server or its logs, and is taken out of the address at once. */
function takeKeyFromLink() {
  const fragment = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
  const key = fragment.get("key") || fragment.get("token");
  if (key) history.replaceState(null, "", location.pathname + location.search);
  return key || undefined;
}
