// Shows one call's events in every view, whether they come live or from a record.

import { Activity } from "./activity.js";
import { request } from "./api.js";
import { Choice } from "./choice.js";
import { $, SPEECH, clock } from "./dom.js";
import { Timeline } from "./timeline.js";
import { Transcript } from "./transcript.js";
import { Why } from "./why.js";

const FIRST_POLL_MILLISECONDS = 300;
const LAST_POLL_MILLISECONDS = 300000;

const choice = new Choice();
const why = new Why(choice);
const activity = new Activity($("activity"), choice);
const timeline = new Timeline($("timeline"), $("detail"), choice);
const views = [new Transcript($("transcript"), choice), activity, timeline, why];
let running;
let origin = Infinity;
let callEnded = false;
let shown = new AbortController();

/** Make way for another call. */
export function clear() {
  shown.abort();
  shown = new AbortController();
  why.inferred = false;
  choice.choose(undefined);
  rewind();
  timeline.fit();
  complain();
}

/** Go back to the start of the same call. */
export function rewind() {
  stop();
  origin = Infinity;
  callEnded = false;
  choice.forget();
  for (const view of views) view.clear();
  $("clock").textContent = "";
}

export function add(event) {
  for (const view of views) view.add(event);
  if (SPEECH.has(event.type)) $("pulse").dataset.voice = "agent";
  else if (event.type === "caller_started") $("pulse").dataset.voice = "caller";
  else if (["speech_ended", "caller_stopped", "caller", "call_ended"].includes(event.type)) delete $("pulse").dataset.voice;
}

export function advance(seconds) {
  timeline.advance(seconds);
  $("clock").textContent = clock(seconds);
}

/** Add an event that has just happened, and let time run on from it. */
export function addLive(event) {
  if (event.t === undefined) return;
  origin = Math.min(origin, performance.now() / 1000 - event.t);
  callEnded ||= event.type === "call_ended";
  if (callEnded) stop();
  else running ??= setInterval(() => advance(performance.now() / 1000 - origin), 50);
  add(event);
}

export function stop() {
  clearInterval(running);
  running = undefined;
  delete $("pulse").dataset.voice;
}

/** No more is known, so nothing may go on reading as under way. A record adds its outcome and cost. */
export function finish(record) {
  stop();
  for (const view of views) view.giveUp?.();
  if (record) activity.conclude(record);
}

/** Make ready to show a whole record. */
export function prepare({ causes }, seconds) {
  why.inferred = causes === "inferred";
  timeline.fit(seconds);
}

/** Show a call's summary once its record has ended, and again when its outcome has been written. */
export async function followOutcome(id, token, show = finish) {
  const { signal } = shown;
  for (let pause = FIRST_POLL_MILLISECONDS; pause < LAST_POLL_MILLISECONDS; pause *= 1.5) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    if (signal.aborted) return;
    try {
      const record = await (await request(`v1/calls/${encodeURIComponent(id)}`, { token, query: { events: "0" } })).json();
      if (signal.aborted) return;
      if (record.state !== "live") show(record);
      if (record.state !== "live" && record.outcome?.status !== "pending") return;
    } catch (error) {
      // With records turned off there is nothing to wait for.
      if (error.code !== "unreachable") return;
    }
  }
}

export function complain(message = "") {
  $("problem").textContent = message;
  $("problem").hidden = !message;
}
