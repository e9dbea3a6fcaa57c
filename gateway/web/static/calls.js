// The operator's list of recorded calls, and its search.

import { request } from "./api.js";
import { $, clock, element, words } from "./dom.js";
import { ending, money, quoted } from "./words.js";

const PAGE = 25;
const TYPING_MILLISECONDS = 300;

let listing;
let typing;

export const started = (call) => new Date(call.started).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });

export function listCalls(access, choose) {
  $("calls-search").oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(() => load(access, choose), TYPING_MILLISECONDS);
  };
  $("calls-dialog").onclose = () => {
    clearTimeout(typing);
    listing?.abort();
  };
  $("calls").replaceChildren();
  return load(access, choose);
}

/** The gateway answers after a while with what it has, so a search may take several requests. */
async function load({ service, token }, choose, before) {
  listing?.abort();
  const { signal } = (listing = new AbortController());
  const q = $("calls-search").value.trim();
  $("calls-note").textContent = q ? "Searching…" : "Loading…";
  $("more-calls").hidden = true;
  try {
    let wanted = PAGE;
    do {
      const options = { token, query: { service, q, before, limit: wanted }, signal: AbortSignal.any([signal, AbortSignal.timeout(20000)]) };
      const { calls, next } = await (await request("v1/calls", options)).json();
      if (signal.aborted) return;
      if (!before) $("calls").replaceChildren();
      $("calls").append(...calls.map((call) => row(call, choose)));
      wanted -= calls.length;
      before = next;
    } while (before && wanted > 0);
    $("calls-note").textContent = $("calls").children.length ? "" : q ? "No call has all of those words." : "No call has been recorded yet.";
    $("more-calls").hidden = !before;
    $("more-calls").onclick = () => load({ service, token }, choose, before);
  } catch (error) {
    if (signal.aborted) return;
    if (!before) $("calls").replaceChildren();
    $("calls-note").textContent = error.message;
  }
}

function row(call, choose) {
  const ended = { live: "live now", cut: "record cut short" }[call.state] ?? words(call.reason);
  const facts = [started(call), call.transport, call.caller, call.disposition && `called out: ${words(call.disposition)}`, call.audio && "recorded"];
  const button = element(
    "button",
    call.state,
    element("strong", call.request ? "" : "silent", call.request ?? (call.state === "live" ? "Nothing said yet" : "The caller said nothing")),
    element("span", "figure", [call.cost && money(call.cost), call.seconds && clock(call.seconds)].filter(Boolean).join(" · ")),
    call.found && call.found !== call.request && element("span", "found", quoted(call.found)),
    result(call),
    element("span", "facts", `${facts.filter(Boolean).join(" · ")} · `, element("span", "ending", ended)),
  );
  button.onclick = () => choose(call);
  return element("li", "", button);
}

function result({ outcome, jobs, tools_not_done: tools, guardrails }) {
  if (outcome?.summary) return element("span", "came-of", outcome.summary);
  const fine = (status) => ["done", "working"].includes(status);
  const endings = [...jobs, ...tools].map(({ tool, status }) => element("span", fine(status) ? "tag job" : "tag wrong", `${tool} ${ending(status)}`));
  endings.push(...guardrails.map((name) => element("span", "tag acknowledgement", `guardrail ${name}`)));
  return endings.length > 0 && element("span", "came-of", ...endings);
}
