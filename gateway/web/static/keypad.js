// A phone's keypad. Digits stay here, where they can be corrected, until Send or #.

import { $, element } from "./dom.js";

const LETTERS = { 2: "ABC", 3: "DEF", 4: "GHI", 5: "JKL", 6: "MNO", 7: "PQRS", 8: "TUV", 9: "WXYZ" };

export class Keypad {
  #digits = $("digits");
  #listener;

  /** The listener has `typing()`, and `send(keys)`, which says whether they could go. */
  constructor(listener) {
    this.#listener = listener;
    for (const key of "123456789*0#") {
      const button = element("button", "", key, LETTERS[key] && element("small", "", LETTERS[key]));
      $("keys").append(Object.assign(button, { type: "button", ariaLabel: key, onclick: () => this.#press(key) }));
    }
    $("open-keypad").onclick = () => (this.#isOpen ? this.close() : this.#show(true));
    $("close-keypad").onclick = () => this.close();
    $("delete-digit").onclick = () => this.#delete();
    // A click leaves the focus on the digits, so that Enter sends and does not repeat the key.
    $("keypad").onmousedown = (event) => event.target.closest("button") && event.preventDefault();
    $("keypad").onsubmit = (event) => {
      event.preventDefault();
      if (this.#digits.value) this.#press("#");
    };
    this.#digits.oninput = () => this.#changed();
    addEventListener("keydown", (event) => this.#isOpen && this.#take(event));
  }

  set secret(asked) {
    this.#digits.type = asked ? "password" : "text";
    this.#digits.placeholder = asked ? "Digits are hidden" : "Key in digits";
  }

  close() {
    if (this.#isOpen) this.#show(false);
  }

  get #isOpen() {
    return !$("keypad").hidden;
  }

  #show(open) {
    const hadFocus = $("keypad").contains(document.activeElement);
    $("keypad").hidden = !open;
    $("open-keypad").ariaExpanded = String(open);
    this.#digits.value = "";
    if (open) this.#digits.focus();
    else if (hadFocus) $($("open-keypad").offsetParent ? "open-keypad" : "call").focus();
  }

  /** The keyboard's digits count wherever the focus is, except in another field. */
  #take(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest?.("dialog")) return;
    if (event.key === "Escape") return this.close();
    if (event.target.matches?.("input, select")) return;
    if (event.key === "Backspace") this.#delete();
    else if (/^[0-9*#]$/.test(event.key)) this.#press(event.key);
    else return;
    event.preventDefault();
    this.#digits.focus();
  }

  #press(key) {
    if (key === "#" || this.#digits.value.length < this.#digits.maxLength) this.#digits.value += key;
    this.#changed();
  }

  #delete() {
    this.#digits.value = this.#digits.value.slice(0, -1);
    this.#changed();
  }

  #changed() {
    const keys = this.#digits.value.replace(/[^0-9*#]/g, "");
    if (keys !== this.#digits.value) this.#digits.value = keys;
    this.#listener.typing();
    if (keys.includes("#")) this.#digits.value = this.#listener.send(`${keys.replaceAll("#", "")}#`) ? "" : keys.replaceAll("#", "");
  }
}
