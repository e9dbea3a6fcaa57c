// Why the chosen line was said: the events that led to it. For a caller's line, those it led to.

import { Causes, TURNS } from "./causes.js";
import { $, SPEECH, clock, element, tone } from "./dom.js";
import { exchange } from "./exchange.js";
import { describe, gist, wentWrong } from "./words.js";

const UNSHOWN = new Set(["speech_ended", "answered", "timing", "usage", "caller_started", "caller_stopped"]);
const INFERRED = "This record holds no causes. These are inferred from its jobs and their order.";

export class Why {
  #causes = new Causes();
  #choice;
  #steps = new Map();
  #gist = element("div", "gist");
  #list = element("ol", "steps");
  #remark = element("p", "remark");
  #due;
  inferred = false;

  constructor(choice) {
    this.#choice = choice;
    this.#gist.ariaLive = "polite";
    $("causes").append(this.#gist, this.#list, this.#remark);
    $("close-why").onclick = () => this.#close();
    document.addEventListener("keydown", ({ key }) => key === "Escape" && !document.querySelector("dialog[open]") && this.#close());
    choice.addEventListener("change", () => {
      this.#steps.clear();
      this.#draw();
      $("causes").scrollTop = 0;
    });
  }

  clear() {
    this.#causes.clear();
    this.#redrawSoon();
  }

  /** A cause can come after its effect, as a model's request does after its first sentence. */
  add(event) {
    this.#causes.add(event);
    this.#redrawSoon();
  }

  #close() {
    if ($("why").contains(document.activeElement)) $("transcript").focus({ preventScroll: true });
    this.#choice.choose(undefined);
  }

  #redrawSoon() {
    if (this.#choice.id === undefined) return;
    cancelAnimationFrame(this.#due);
    this.#due = requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    const chosen = this.#causes.get(this.#choice.id);
    const isTurn = TURNS.has(chosen?.type);
    const related = !chosen ? [] : isTurn ? this.#causes.after(chosen) : this.#causes.before(chosen);
    this.#choice.mark(related.map(({ id }) => id));
    $("why").hidden = !chosen;
    if (!chosen) return this.#list.replaceChildren();
    $("why-title").textContent = isTurn ? "What came of it" : SPEECH.has(chosen.type) ? "Why it said that" : "What led to it";
    const shown = related.filter(({ type }) => !UNSHOWN.has(type));
    const { source, faults } = gist(chosen, shown);
    const lines = [source && element("p", "", source), ...faults.map((fault) => element("p", "fault", fault))].filter(Boolean);
    if (this.#gist.textContent !== source + faults.join("")) this.#gist.replaceChildren(...lines);
    const chain = isTurn ? [chosen, ...shown] : [...shown, chosen];
    const told = new Set(chain.filter(({ type }) => type === "tool_ended").flatMap(({ because }) => because ?? []));
    const steps = chain.filter((event) => event === chosen || event.type !== "tool_started" || !told.has(event.id)).map((event) => this.#step(event));
    if (steps.length !== this.#list.children.length || steps.some((step, at) => step !== this.#list.children[at])) this.#list.replaceChildren(...steps);
    const alone = isTurn ? "Nothing has followed from it." : chosen.reason ? "" : "No turn or job led to it.";
    this.#remark.textContent = [shown.length ? "" : alone, this.inferred ? INFERRED : ""].join(" ").trim();
  }

  /** Steps are kept, so that a request that was unfolded stays so as the call goes on. */
  #step(event) {
    if (!this.#steps.has(event.id)) {
      const began = event.type === "tool_ended" && event.because?.map((id) => this.#causes.get(id)).find((cause) => cause?.type === "tool_started");
      const { title, notes } = describe(began ? { ...event, arguments: began.arguments } : event);
      if (event.type === "model_exchange") notes.push(...exchange(event));
      const step = element("li", hue(event), element("span", "figure", clock(event.t)), element("div", "", element("strong", "", title), ...notes));
      step.classList.toggle("subject", event.id === this.#choice.id);
      this.#steps.set(event.id, step);
    }
    return this.#steps.get(event.id);
  }
}

function hue(event) {
  const { type } = event;
  if (type === "intervention") return tone(event);
  if (SPEECH.has(type)) return type;
  if (TURNS.has(type)) return "caller";
  const kind = type.split("_")[0];
  return ["job", "tool"].includes(kind) ? `${kind}${type.endsWith("_ended") && wentWrong(event) ? " wrong" : ""}` : "reply";
}
