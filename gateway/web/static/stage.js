// Shows one call's events in every view, whether they come live or from a record.

import { Activity } from "./activity.js";
import { $, SPEECH, clock } from "./dom.js";
import { Timeline } from "./timeline.js";
import { Transcript } from "./transcript.js";

const timeline = new Timeline($("timeline"), $("detail"));
const views = [new Transcript($("transcript")), new Activity($("activity")), timeline];
let running;
let origin = Infinity;

export function clear() {
  stop();
  origin = Infinity;
  for (const view of views) view.clear();
  $("clock").textContent = "";
  complain();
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
  running ??= setInterval(() => advance(performance.now() / 1000 - origin), 50);
  add(event);
  if (event.type === "call_ended") stop();
}

export function stop() {
  clearInterval(running);
  running = undefined;
  delete $("pulse").dataset.voice;
}

export function complain(message = "") {
  $("problem").textContent = message;
  $("problem").hidden = !message;
}
