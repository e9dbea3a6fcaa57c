// Lanes for the caller, the front, the gate and each subagent, on one axis of time.

import { SPEECH, brief, clock, deed, duration, element, sentence, tone, words } from "./dom.js";

const TICK_SECONDS = 5;
const HINT = "Point at anything for its details.";

export class Timeline {
  #box;
  #detail;
  #lanes = new Map();
  #open = new Map();
  #blocks = [];
  #jobs = new Map();
  #following = true;
  #axis;
  #cursor;
  #voice;

  constructor(box, detail) {
    this.#box = box;
    this.#detail = detail;
    const describe = ({ target }) => (detail.textContent = target.closest(".block")?.title ?? detail.textContent);
    box.addEventListener("pointerover", describe);
    box.addEventListener("focusin", describe);
    box.addEventListener("keydown", (event) => this.#step(event));
    let left = 0;
    box.addEventListener("scroll", () => {
      const atEnd = box.scrollWidth - box.scrollLeft - box.clientWidth < 24;
      this.#following = atEnd || (this.#following && box.scrollLeft >= left);
      left = box.scrollLeft;
    });
  }

  clear() {
    for (const map of [this.#lanes, this.#open, this.#jobs]) map.clear();
    this.#blocks = [];
    this.#voice = undefined;
    this.#following = true;
    this.#detail.textContent = HINT;
    this.#box.replaceChildren();
    this.#axis = this.#lane("axis", "");
    this.#cursor = element("i", "cursor");
    for (const name of ["Caller", "Front", "Gate"]) this.#lane(name.toLowerCase(), name);
    this.#box.append(this.#cursor);
    this.advance(0);
  }

  /** Move the present to `seconds`, stretching whatever is still going on. */
  advance(seconds) {
    for (const block of [...this.#open.values()].flat()) this.#stretch(block, seconds);
    for (let at = this.#axis.children.length * TICK_SECONDS; at < Math.max(seconds + 3, 60); at += TICK_SECONDS) {
      this.#axis.append(element("span", "figure", clock(at)));
      this.#axis.lastChild.style.setProperty("--from", at);
    }
    this.#cursor.style.setProperty("--from", seconds);
    for (const track of this.#lanes.values()) track.style.setProperty("--now", seconds);
    if (this.#following) this.#box.scrollLeft = this.#box.scrollWidth;
  }

  add(event) {
    const { t, type } = event;
    if (SPEECH.has(type)) return this.#speech(event);
    switch (type) {
      case "speech_ended":
        return this.#close("speech", t, event.cut ? "interrupted" : "")?.node.classList.toggle("cut", Boolean(event.cut));
      case "caller_started":
        this.#close("voice", t);
        this.#voice = this.#start("voice", this.#block("caller", "caller", t, "", "The caller's voice"));
        return;
      case "caller_stopped":
        return this.#close("voice", t);
      case "caller":
      case "keys":
        return this.#turn(event);
      case "job_started":
        this.#jobs.set(event.job, `agent ${event.tool}`);
        this.#lane(`agent ${event.tool}`, event.tool);
        return this.#start(event.job, this.#block(`agent ${event.tool}`, "job", t, brief(event.arguments?.request ?? event.arguments), `Job: ${brief(event.arguments)}`));
      case "job_ended":
        return this.#close(event.job, t, words(event.status))?.node.classList.toggle("cut", event.status !== "done");
      case "tool_started":
        return this.#start(`${event.job} ${event.tool}`, this.#block(this.#jobs.get(event.job) ?? "gate", "tool", t, event.tool, `${event.tool}(${brief(event.arguments)})`));
      case "tool_ended":
        return this.#close(`${event.job} ${event.tool}`, t, brief(event.outcome));
      case "intervention":
        return this.#intervention(event);
      case "call_ended":
        this.advance(t);
        return this.#open.clear();
    }
  }

  #speech(event) {
    const { t, type, text, wait } = event;
    if (wait != null) {
      const gap = this.#block("caller", "wait", t - wait, duration(wait), `The caller waited ${duration(wait)}`);
      this.#stretch(gap, t);
    }
    this.#close("speech", t);
    this.#start("speech", this.#block("front", type, t, text, `${sentence(type)}: “${text}”`));
  }

  #turn({ t, type, text, spoke_until: until = t }) {
    const spoken = type === "caller" && this.#voice;
    if (spoken) this.#close("voice", until);
    const block = spoken || this.#block("caller", "caller", t, "", "");
    if (spoken) this.#stretch(block, until);
    block.node.firstChild.textContent = text;
    block.node.title = `${clock(block.from)}  ${type === "keys" ? "Keypad" : "Caller"}: “${text}”`;
    this.#voice = undefined;
  }

  #intervention(event) {
    const { t, reason, text } = event;
    const title = [sentence(deed(event)), text && `“${text}”`, words(reason)].filter(Boolean).join(" · ");
    this.#block("gate", tone(event), t, deed(event), title);
  }

  #lane(key, name) {
    if (!this.#lanes.has(key)) {
      this.#lanes.set(key, element("div", "track"));
      this.#box.append(element("div", `lane lane-${key.split(" ")[0]}`, element("b", "", name), this.#lanes.get(key)));
    }
    return this.#lanes.get(key);
  }

  #block(lane, className, from, text, title) {
    const node = element("button", `block ${className}`, element("span", "", text));
    Object.assign(node, { type: "button", tabIndex: -1, title: `${clock(Math.max(0, from))}  ${title}` });
    node.style.setProperty("--from", Math.max(0, from));
    const row = ["wait", "tool"].includes(className) && lane !== "gate" ? `${lane} ${className}` : lane;
    const before = this.#blocks.findLast((block) => block.row === row && block.node.textContent);
    before?.node.style.setProperty("--room", from - before.from);
    this.#lanes.get(lane).append(node);
    this.#blocks.push({ node, from, row });
    return this.#blocks.at(-1);
  }

  #start(key, block) {
    this.#open.set(key, [...(this.#open.get(key) ?? []), block]);
    return block;
  }

  #close(key, until, note = "") {
    const block = this.#open.get(key)?.shift();
    if (!this.#open.get(key)?.length) this.#open.delete(key);
    if (!block) return;
    this.#stretch(block, until);
    block.node.title += ` · ${duration(Math.max(0, until - block.from))}${note && ` · ${note}`}`;
    return block;
  }

  #stretch(block, until) {
    block.node.style.setProperty("--length", Math.max(0, until - block.from));
  }

  #step(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    const nodes = this.#blocks.toSorted((a, b) => a.from - b.from).map((block) => block.node);
    const at = nodes.indexOf(document.activeElement);
    (at < 0 ? nodes.at(by > 0 ? 0 : -1) : nodes[at + by])?.focus();
  }
}
