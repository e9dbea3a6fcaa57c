// What the caller does not hear: jobs, tool calls and interventions, with the call's figures.

import { conclusion } from "./conclusion.js";
import { $, clock, duration, element, followEnd, tone } from "./dom.js";
import { exchange, folded } from "./exchange.js";
import { describe, ending, wentWrong } from "./words.js";
import { OpenWork } from "./work.js";

export class Activity {
  #list;
  #choice;
  #open = new OpenWork();
  #conclusion = [];
  #callEnded = false;

  constructor(list, choice) {
    this.#list = list;
    this.#choice = choice;
    followEnd(list);
    choice.stepThrough(list);
  }

  clear() {
    this.#list.replaceChildren();
    this.#open.clear();
    this.#conclusion = [];
    this.#callEnded = false;
    $("figure-wait").textContent = $("figure-job").textContent = "–";
    $("figure-jobs").textContent = $("figure-interventions").textContent = 0;
  }

  add(event) {
    if (event.wait != null) $("figure-wait").textContent = duration(event.wait);
    switch (event.type) {
      case "job_started":
        $("figure-jobs").textContent++;
        return this.#start(event, this.#row(event, "job", `Job for ${event.tool}`));
      case "tool_started":
        return this.#start(event, this.#row(event, "tool", toolName(event)));
      case "job_progress":
        return this.#row(event, "job");
      case "job_ended":
      case "tool_ended":
        return this.#finish(event);
      case "match":
        return this.#row(event, "reply");
      case "model_exchange":
        return this.#row(event, "reply").lastChild.append(folded("Request and reply", () => exchange(event).filter(Boolean)));
      case "intervention":
        $("figure-interventions").textContent++;
        return this.#row(event, tone(event));
      case "call_ended":
        this.#callEnded = true;
        for (const { state } of this.#open.all()) state.textContent = "finishing…";
    }
  }

  giveUp() {
    for (const { state } of this.#open.all()) state.textContent = "unknown";
  }

  conclude(record) {
    for (const row of this.#conclusion) row.remove();
    this.#conclusion = conclusion(record);
    this.#list.append(...this.#conclusion);
  }

  #start(event, row) {
    const state = element("span", "figure state-of-work", this.#callEnded ? "finishing…" : "working…");
    row.querySelector("strong").after(state);
    this.#open.begin(event, { row, state, started: event.t });
  }

  #finish(event) {
    const isJob = event.type === "job_ended";
    const status = ending(event.status ?? event.outcome);
    const open = this.#open.end(event);
    const row = open?.row ?? this.#row(event, isJob ? "job" : "tool", isJob ? `Job for ${event.tool}` : toolName(event));
    row.classList.toggle("wrong", wentWrong(event));
    if (!open) return row.querySelector("strong").after(element("span", "figure state-of-work", status));
    const took = duration(event.t - open.started);
    open.state.textContent = `${status} · ${took}`;
    row.lastChild.append(...describe(event).notes);
    this.#choice.offer(row, event);
    if (!isJob) return;
    $("figure-job").textContent = took;
    for (const { state } of this.#open.all(event.job)) state.textContent = "unknown";
  }

  #row(event, className, title) {
    const described = describe(event);
    const body = element("div", "", element("strong", "", title ?? described.title), ...described.notes);
    const row = element("li", className, element("span", "figure", clock(event.t)), body);
    this.#list.insertBefore(row, this.#conclusion[0] ?? null);
    this.#choice.offer(row, event);
    return row;
  }
}

const toolName = ({ tool }) => element("code", "", `${tool}()`);
