// Typed messages, kept until the gateway says that it has them.

import { $, element } from "./dom.js";

const MOST_KEPT = 20;
/** A message that arrives sooner than this is never shown as waiting. */
const PROMPT_MS = 400;

export class Outbox {
  #messages = [];
  #count = 0;
  #changed;

  constructor(changed) {
    this.#changed = changed;
  }

  /** Whether any message is to go as soon as there is a call. */
  get due() {
    return this.#messages.some(({ state }) => state === "due");
  }

  /** Whether any went into a call that then ended, and so waits for the caller's word. */
  get stranded() {
    return this.#messages.some(({ state }) => state === "stranded");
  }

  /** Return whether there was room. */
  add(text, { secret, expected }) {
    if (this.#messages.length >= MOST_KEPT) return false;
    const message = { id: `typed-${++this.#count}`, text, secret, state: "due" };
    const discard = Object.assign(element("button", "round small", "×"), { type: "button", ariaLabel: "Discard this message", title: "Discard" });
    message.row = element("li", "", Object.assign(element("span", "", secret ? "••••" : text), { dir: "auto" }), discard);
    discard.onclick = () => {
      $("message").focus();
      this.remove(message.id);
    };
    this.#messages.push(message);
    if (!expected) this.#reveal(message);
    else setTimeout(() => this.#reveal(message), PROMPT_MS);
    return true;
  }

  send(call) {
    for (const message of this.#messages.filter(({ state }) => state === "due")) {
      message.state = "sent";
      message.row.lastChild.hidden = true;
      call.type(message.text, message.id);
    }
  }

  /** An answer means something else in another call, and a secret would there be taken for words. */
  strand() {
    for (const message of [...this.#messages]) {
      message.state = "stranded";
      message.row.lastChild.hidden = false;
      if (message.secret) this.remove(message.id);
    }
  }

  release() {
    for (const message of this.#messages) if (message.state === "stranded") message.state = "due";
  }

  remove(id) {
    const at = this.#messages.findIndex((message) => message.id === id);
    if (at < 0) return;
    this.#messages.splice(at, 1)[0].row.remove();
    this.#changed();
  }

  clear() {
    for (const { row } of this.#messages.splice(0)) row.remove();
  }

  /** Say why the messages wait, and offer a way on if there is one. */
  explain(why, label, act) {
    $("outbox").hidden = !$("unsent").children.length;
    const text = $("outbox").hidden ? "" : why;
    // Screen readers miss what a live region says as it appears, so one that is always there says it.
    if ($("waiting").textContent !== text) $("waiting").textContent = $("announcer").textContent = text;
    Object.assign($("hasten"), { hidden: !label, textContent: label ?? "" });
    $("hasten").onclick = () => {
      $("message").focus();
      act();
    };
  }

  #reveal(message) {
    if (!this.#messages.includes(message)) return;
    $("unsent").append(message.row);
    this.#changed();
  }
}
