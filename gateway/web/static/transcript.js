// The conversation, as the caller heard it.

import { SPEECH, duration, element, followEnd, sentence, words } from "./dom.js";
import { describe } from "./words.js";

export class Transcript {
  #list;
  #choice;
  #speaking;
  #last;

  constructor(list, choice) {
    this.#list = list;
    this.#choice = choice;
    followEnd(list);
    choice.stepThrough(list);
  }

  clear() {
    this.#list.replaceChildren();
    this.#speaking = this.#last = undefined;
  }

  add(event) {
    if (SPEECH.has(event.type)) this.#agent(event);
    else if (event.type === "speech_ended") this.#ended(event);
    else if (event.type === "caller") this.#choice.offer(this.#bubble("caller", "Caller", event.text), event);
    else if (event.type === "keys") this.#choice.offer(this.#bubble("caller", "Keypad", event.text), event);
    else if (event.type === "hold") this.#note(event.held ? "Put on hold" : "Taken off hold");
    else if (event.type === "transfer") this.#choice.offer(this.#note(describe(event).title), event);
    else if (event.type === "call_ended") this.#note(`Call ended${event.reason ? `: ${words(event.reason)}` : ""}`);
  }

  #agent(event) {
    const label = [event.tool ? `${sentence(event.type)} from ${event.tool}` : sentence(event.type)];
    this.#speaking = element("span", "speaking", `${event.text} `);
    this.#choice.offer(this.#speaking, event);
    if (this.#last?.label === label[0]) return this.#last.text.append(this.#speaking);
    if (event.wait != null) label.push(`after ${duration(event.wait)}`);
    const text = this.#bubble(`agent ${event.type}`, label.join(" · "), this.#speaking);
    this.#last = { label: label[0], text };
  }

  #ended(event) {
    const span = this.#speaking;
    if (!span) return;
    this.#speaking = undefined;
    span.classList.remove("speaking");
    const [said, heard] = [span.textContent.trim(), (event.text ?? "").replace(/[\s…—-]+$/, "")];
    if (!(event.cut ?? heard.length < said.length)) return;
    const kept = said.startsWith(heard) ? heard : "";
    span.replaceChildren(kept, element("s", "", said.slice(kept.length)), " ", element("em", "", "interrupted"));
    this.#last = undefined;
  }

  #bubble(className, label, content) {
    const text = element("p", "", content);
    text.dir = "auto";
    this.#list.append(element("li", className, element("small", "", label), text));
    this.#last = undefined;
    return text;
  }

  #note(text) {
    this.#list.append(element("li", "note", text));
    this.#last = undefined;
    return this.#list.lastChild;
  }
}
