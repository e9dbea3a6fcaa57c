// Lanes for the caller, the front, the gate and each subagent, on one axis of time.

import { reveal } from "./choice.js";
import { SPEECH, brief, clock, deed, duration, element, sentence, tone, words } from "./dom.js";
import { describe, ending, wentWrong } from "./words.js";
import { OpenWork } from "./work.js";

const TICK_SECONDS = 5;
const MARGIN_SECONDS = 2.5;
const HINT = "Choose a line of the transcript, or anything here, to see what led to it.";

export class Timeline {
  #box;
  #detail;
  #choice;
  #lanes = new Map();
  #sounding = new Map();
  #work = new OpenWork();
  #now = 0;
  #callEnded = false;
  #blocks = [];
  #jobs = new Map();
  #following = true;
  #axis;
  #cursor;
  #voice;

  constructor(box, detail, choice) {
    this.#box = box;
    this.#choice = choice;
    this.#detail = detail;
    const explain = ({ target }) => (detail.textContent = target.closest(".block")?.title ?? detail.textContent);
    box.addEventListener("pointerover", explain);
    box.addEventListener("focusin", explain);
    box.addEventListener("keydown", (event) => this.#step(event));
    let [left, width] = [0, 0];
    box.addEventListener("scroll", () => {
      const atEnd = box.scrollWidth - box.scrollLeft - box.clientWidth < 24;
      const wentBack = box.scrollLeft < left && box.clientWidth === width;
      this.#following = atEnd || (this.#following && !wentBack);
      [left, width] = [box.scrollLeft, box.clientWidth];
    });
    new ResizeObserver(() => this.#catchUp()).observe(box);
  }

  clear() {
    for (const map of [this.#lanes, this.#sounding, this.#work, this.#jobs]) map.clear();
    this.#blocks = [];
    this.#voice = undefined;
    this.#following = true;
    this.#callEnded = false;
    this.#detail.textContent = HINT;
    this.#box.replaceChildren();
    this.#axis = this.#lane("axis", "");
    this.#cursor = element("i", "cursor");
    for (const name of ["Caller", "Front", "Gate"]) this.#lane(name.toLowerCase(), name);
    this.#box.append(this.#cursor);
    this.advance(0);
  }

  /** Spread a short call of known length over the whole width. With none, go back to the usual scale. */
  fit(seconds) {
    this.#box.style.removeProperty("--second");
    const usual = parseFloat(getComputedStyle(this.#box).getPropertyValue("--second"));
    const fitted = (this.#box.clientWidth - this.#axis.previousSibling.offsetWidth) / (seconds + MARGIN_SECONDS);
    if (fitted > usual) this.#box.style.setProperty("--second", `${Math.floor(fitted)}px`);
  }

  /** Move the present to `seconds`, stretching whatever is still going on. */
  advance(seconds) {
    this.#now = seconds;
    for (const block of [...this.#sounding.values(), ...this.#work.all()]) if (!block.unknown) this.#stretch(block, seconds);
    for (let at = this.#axis.children.length * TICK_SECONDS; at < Math.max(seconds + 3, 60); at += TICK_SECONDS) {
      this.#axis.append(element("span", "figure", clock(at)));
      this.#axis.lastChild.style.setProperty("--from", at);
    }
    this.#cursor.style.setProperty("--from", seconds);
    for (const track of this.#lanes.values()) track.style.setProperty("--now", seconds);
    this.#catchUp();
  }

  #catchUp() {
    if (this.#following && this.#choice.id === undefined) this.#box.scrollLeft = this.#box.scrollWidth;
  }

  add(event) {
    const { t, type } = event;
    if (this.#callEnded && t > this.#now) this.advance(t);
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
      case "tool_started":
        return this.#startWork(event);
      case "job_ended":
      case "tool_ended":
        return this.#endWork(event);
      case "intervention":
        return this.#intervention(event);
      case "match":
        return this.#block("gate", "reply", t, "", describe(event).title, event);
      case "call_ended":
        this.#callEnded = true;
        this.advance(t);
        return this.#sounding.clear();
    }
  }

  giveUp() {
    this.advance(this.#now);
    this.#sounding.clear();
    this.#work.all().forEach(markUnknown);
  }

  #speech(event) {
    const { t, type, text, wait } = event;
    if (wait != null) {
      const gap = this.#block("caller", "wait", t - wait, duration(wait), `The caller waited ${duration(wait)}`);
      this.#stretch(gap, t);
    }
    this.#close("speech", t);
    this.#start("speech", this.#block("front", type, t, text, `${sentence(type)}: “${text}”`, event));
  }

  #turn(event) {
    const { t, type, text, spoke_until: until = t } = event;
    const spoken = type === "caller" && this.#voice;
    if (spoken) this.#close("voice", until);
    const block = spoken || this.#block("caller", "caller", t, "", "");
    if (spoken) this.#stretch(block, until);
    block.node.firstChild.textContent = text;
    block.node.title = `${clock(block.from)}  ${type === "keys" ? "Keypad" : "Caller"}: “${text}”`;
    this.#voice = undefined;
    this.#choice.offer(block.node, event);
  }

  #startWork(event) {
    const { t, type, job, tool, arguments: given } = event;
    if (type === "tool_started") return this.#work.begin(event, this.#toolBlock(event));
    const [lane, isNew] = [`agent ${tool}`, !this.#lanes.has(`agent ${tool}`)];
    this.#jobs.set(job, lane);
    this.#lane(lane, tool);
    const block = this.#block(lane, "job", t, brief(given?.request ?? given), `Job: ${brief(given)}`, event);
    this.#work.begin(event, block);
    if (isNew && this.#following && this.#choice.id === undefined) reveal(block.node);
  }

  #toolBlock(event) {
    const { t, job, tool, arguments: given } = event;
    return this.#block(this.#jobs.get(job) ?? "gate", "tool", t, tool, `${tool}(${brief(given)})`, event);
  }

  #endWork(event) {
    const begun = this.#work.end(event);
    const block = begun ?? (event.type === "tool_ended" ? this.#toolBlock(event) : undefined);
    if (!block) return;
    if (begun) this.#choice.offer(block.node, event);
    const said = brief(event.reason ?? event.result, 200);
    this.#finish(block, event.t, `${ending(event.status ?? event.outcome)}${said && `: ${said}`}`);
    block.node.classList.remove("unknown");
    block.node.classList.toggle(event.type === "job_ended" ? "cut" : "wrong", wentWrong(event));
    if (event.type === "job_ended") this.#work.all(event.job).forEach(markUnknown);
  }

  #intervention(event) {
    const { t, reason, text } = event;
    const title = [sentence(deed(event)), text && `“${text}”`, words(reason)].filter(Boolean).join(" · ");
    this.#block("gate", tone(event), t, deed(event), title, event);
  }

  #lane(key, name) {
    if (!this.#lanes.has(key)) {
      this.#lanes.set(key, element("div", "track"));
      this.#box.append(element("div", `lane lane-${key.split(" ")[0]}`, element("b", "", name), this.#lanes.get(key)));
    }
    return this.#lanes.get(key);
  }

  #block(lane, className, from, text, title, event = {}) {
    const node = element("button", `block ${className}`, element("span", "", text));
    Object.assign(node, { type: "button", tabIndex: -1, title: `${clock(Math.max(0, from))}  ${title}` });
    node.style.setProperty("--from", Math.max(0, from));
    const row = ["wait", "tool"].includes(className) && lane !== "gate" ? `${lane} ${className}` : lane;
    const before = this.#blocks.findLast((block) => block.row === row && block.node.textContent);
    before?.node.style.setProperty("--room", from - before.from);
    this.#lanes.get(lane).append(node);
    this.#choice.offer(node, event);
    this.#blocks.push({ node, from, row });
    return this.#blocks.at(-1);
  }

  #start(key, block) {
    this.#sounding.set(key, block);
    return block;
  }

  #close(key, until, note = "") {
    const block = this.#sounding.get(key);
    this.#sounding.delete(key);
    if (block) this.#finish(block, until, note);
    return block;
  }

  #finish(block, until, note) {
    this.#stretch(block, until);
    block.node.title += ` · ${duration(Math.max(0, until - block.from))}${note && ` · ${note}`}`;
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

function markUnknown(block) {
  block.unknown = true;
  block.node.classList.add("unknown");
}
