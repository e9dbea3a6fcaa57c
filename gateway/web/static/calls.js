// The operator's list of recorded calls.

import { request } from "./api.js";
import { $, clock, element, words } from "./dom.js";

const PAGE = 25;

export const started = (call) => new Date(call.started).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });

export async function listCalls({ service, token }, choose, before) {
  if (!before) $("calls").replaceChildren();
  $("calls-note").textContent = "Loading…";
  $("more-calls").hidden = true;
  try {
    const { calls } = await (await request("v1/calls", { token, query: { service, before, limit: PAGE } })).json();
    $("calls").append(...calls.map((call) => row(call, choose)));
    $("calls-note").textContent = $("calls").children.length ? "" : "No call has been recorded yet.";
    $("more-calls").hidden = calls.length < PAGE;
    $("more-calls").onclick = () => listCalls({ service, token }, choose, calls.map((call) => call.id).sort()[0]);
  } catch (error) {
    $("calls-note").textContent = error.message;
  }
}

function row(call, choose) {
  const ending = { live: "live now", cut: "record cut short" }[call.state] ?? words(call.reason);
  const button = element(
    "button",
    call.state,
    element("strong", "", started(call)),
    element("span", "", [call.transport, call.caller].filter(Boolean).join(" · ")),
    element("span", "ending", ending, call.audio && " · recorded"),
    element("span", "figure", call.seconds ? clock(call.seconds) : ""),
  );
  button.onclick = () => choose(call);
  return element("li", "", button);
}
