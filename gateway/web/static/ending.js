// After a call: how the jobs that were still open really ended, asked of the gateway until it knows.

import { backOff, requestJson } from "./api.js";
import { $, element, words } from "./dom.js";
import * as stage from "./stage.js";

const MOST_MS = 15 * 60 * 1000;
const STATUS = { working: "still under way…", done: "done", timed_out: "timed out", unknown: "outcome unknown" };
const CHANGED = { yes: "A change was made.", maybe: "A change may have been made.", no: "No change was made." };
const CHANGED_ANYWAY = "A change had already been made, and stands.";
const NOT_KNOWN = "It may or may not have gone through. Check before you ask for it again.";

export class Ending {
  /** Whether the views still show this call. */
  onStage = true;
  #call;
  #access;
  #since = 0;
  #seen = new Set();
  #unanswered = false;
  #asking = false;
  #jobs;
  #shown = "[]";
  #node = element("li", "ending");
  #parting = element("li", "note");
  #toldOfEnd = false;
  #closed = false;

  constructor(call, access) {
    this.#call = call;
    this.#access = access;
    call.addEventListener("event", ({ detail: event }) => this.#note(event));
  }

  /** The caller has asked or answered something, which may set a job going. */
  expectWork() {
    this.#unanswered = true;
  }

  async follow() {
    if (!this.#toldOfEnd) this.#parting.textContent = this.#call.failure ? "Call lost" : "Call ended: you hung up";
    $("transcript").append(...(this.#toldOfEnd ? [] : [this.#parting]), this.#node);
    this.#node.hidden = true;
    const deadline = performance.now() + MOST_MS;
    for (let attempts = 0; performance.now() < deadline; attempts++) {
      const answer = await this.#ask();
      if (this.#closed) return;
      if (answer instanceof Error) {
        this.#giveUp();
        if (!answer.passing || !this.#jobs.length) return;
      } else {
        this.#take(answer);
        if (!answer.more) return this.#finish(answer);
      }
      await new Promise((resolve) => setTimeout(resolve, backOff(attempts - 2)));
    }
    this.#giveUp();
  }

  close() {
    this.#closed = true;
    this.onStage = false;
  }

  #note(event) {
    this.#since = Math.max(this.#since, event.t ?? 0);
    this.#seen.add(keyOf(event));
    if (["caller", "job_started"].includes(event.type)) this.#unanswered = true;
    // A job that has asked something is open, though the turn is answered.
    else if (event.type === "question") this.#asking = true;
    else if (event.type === "result") this.#asking = false;
    else if (event.type === "answered") this.#unanswered = this.#asking;
    else if (event.type === "call_ended") this.#toldOfEnd = true;
  }

  #ask() {
    const { service, token } = this.#access;
    const headers = { "Holdless-Receipt": this.#call.receipt ?? "" };
    const options = { token, headers, query: { service, since: this.#since }, signal: AbortSignal.timeout(5000) };
    return requestJson(`v1/calls/${this.#call.id}/ending`, options).catch((error) => error);
  }

  #take({ jobs, events = [] }) {
    for (const event of events) {
      if (this.onStage && !this.#seen.has(keyOf(event))) stage.add(event);
      if (this.onStage && event.type === "call_ended") this.#parting.remove();
      this.#seen.add(keyOf(event));
    }
    this.#show(jobs);
  }

  #finish({ events }) {
    if (!this.onStage) return;
    stage.finish();
    if (events) stage.followOutcome(this.#call.id, this.#access.token);
  }

  #giveUp() {
    const jobs = this.#jobs ?? (this.#unanswered ? [{ status: "working" }] : []);
    this.#show(jobs.map((job) => (job.status === "working" ? { ...job, status: "unknown" } : job)));
    if (this.onStage) stage.finish();
  }

  #show(jobs) {
    this.#jobs = jobs;
    if (this.onStage && this.#node.nextSibling) $("transcript").append(this.#node);
    if (JSON.stringify(jobs) === this.#shown) return;
    this.#shown = JSON.stringify(jobs);
    this.#node.replaceChildren(...jobs.map(describe));
    this.#node.hidden = !jobs.length;
  }
}

const keyOf = (event) => event.id ?? `${event.t} ${event.type} ${event.job}`;

function describe({ topic, tool, status, changed, text }) {
  const subject = topic ? `Your request about ${topic}` : tool ? `The job for ${tool}` : "Your last request";
  const change = changed === "yes" && status !== "done" ? CHANGED_ANYWAY : CHANGED[changed];
  const detail = status === "unknown" ? NOT_KNOWN : [text && `“${text}”`, change].filter(Boolean).join(" ");
  const line = element("p", "", element("strong", "", `${subject}: ${STATUS[status] ?? words(status)}`), detail);
  line.dataset.status = status;
  return line;
}
