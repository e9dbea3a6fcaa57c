// What the caller does not hear: jobs, tool calls and interventions, with the call's figures.

import { $, brief, clock, deed, duration, element, followEnd, sentence, tone, words } from "./dom.js";

export class Activity {
  #list;
  #open = new Map();

  constructor(list) {
    this.#list = list;
    followEnd(list);
  }

  clear() {
    this.#list.replaceChildren();
    this.#open.clear();
    $("figure-wait").textContent = $("figure-job").textContent = "–";
    $("figure-jobs").textContent = $("figure-interventions").textContent = 0;
  }

  add(event) {
    if (event.wait != null) $("figure-wait").textContent = duration(event.wait);
    switch (event.type) {
      case "job_started":
        $("figure-jobs").textContent++;
        return this.#start(event.job, event, "job", `Job for ${event.tool}`);
      case "job_progress":
        return this.#row(event, "job", `Progress from ${event.tool}`, event.text);
      case "job_ended":
        return this.#finish(event.job, event, event.status, event.status === "done" ? "" : event.reason);
      case "tool_started":
        return this.#start(`${event.job} ${event.tool}`, event, "tool", element("code", "", `${event.tool}()`));
      case "tool_ended":
        return this.#finish(`${event.job} ${event.tool}`, event, brief(event.outcome));
      case "intervention":
        $("figure-interventions").textContent++;
        return this.#row(event, tone(event), sentence(deed(event)), [event.text && `“${event.text}”`, event.reason].filter(Boolean).join(" · "));
      case "call_ended":
        for (const { state } of [...this.#open.values()].flat()) state.textContent = "open at hang-up";
    }
  }

  #start(key, event, className, title) {
    const row = this.#row(event, className, title, brief(event.arguments));
    const state = element("span", "figure", "working…");
    row.append(state);
    this.#open.set(key, [...(this.#open.get(key) ?? []), { row, state, started: event.t }]);
  }

  #finish(key, event, status, note) {
    const open = this.#open.get(key)?.shift();
    if (!open) return;
    const took = duration(event.t - open.started);
    open.state.textContent = status ? `${words(status)} · ${took}` : took;
    if (note) open.row.querySelector("div").append(element("p", "", note));
    if (event.type === "job_ended") $("figure-job").textContent = took;
  }

  #row(event, className, title, ...notes) {
    const lines = notes.filter(Boolean).map((note) => element("p", "", note));
    const body = element("div", "", element("strong", "", title), ...lines);
    const row = element("li", className, element("span", "figure", clock(event.t)), body);
    this.#list.append(row);
    return row;
  }
}
