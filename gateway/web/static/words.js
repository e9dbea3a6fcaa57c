// Events in plain words: a title, and notes under it.

import { SPEECH, brief, deed, duration, element, sentence, tone, words } from "./dom.js";

const MOST_FAULTS = 3;
const MATCHED = { tool: "the tool", reply: "the set reply", talk: "the small talk", guardrail: "the guardrail" };
const ENDINGS = { detached: "unknown", declined: "declined by the caller" };
const INSTEAD = { say: "Answered with", transfer: "Transferred with", end_call: "Hung up with" };
const SAID = {
  reply: "The agent said",
  acknowledgement: "The agent acknowledged",
  reassurance: "The agent reassured",
  apology: "The agent apologised",
  question: "The caller was asked",
  result: "The caller was told",
};

export const quoted = (text) => text && element("q", "", String(text));

const note = (label, content) => content && element("p", "", label && `${label} `, content);

const code = (value) => (value && brief(value, Infinity) ? element("code", "", brief(value, Infinity)) : "");

/** How a job or a tool call ended. */
export const ending = (status) => ENDINGS[status] ?? words(status);

export const wentWrong = ({ status, outcome }) => (status ?? outcome) !== "done";

export function money({ total, currency, unpriced }) {
  const amount = total.toLocaleString([], total < 1 ? { maximumSignificantDigits: 3 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 });
  return `${unpriced?.length ? "at least " : ""}${amount} ${currency}`;
}

/** The heart of a line's causes: where its words came from, and what went wrong on the way. */
export function gist(line, causes) {
  const last = (type) => causes.findLast((cause) => cause.type === type);
  const faults = causes.filter((cause) => (cause.type.endsWith("_ended") && cause.tool ? wentWrong(cause) : cause.type === "intervention" && tone(cause) === "intervention"));
  const told = faults.slice(-MOST_FAULTS).map((fault) => [describe(fault).title, brief(fault.reason, 160)].filter(Boolean).join(" – "));
  return { source: SPEECH.has(line.type) ? source(line, last("match"), last("job_ended")) : "", faults: told };
}

function source({ type, tool, reason }, match, job) {
  if (reason) return `${sentence(reason)}.`;
  if (type === "question") return `A question from ${tool}.`;
  if (tool && job) return `${wentWrong(job) ? "The ending" : "The result"} of the job for ${tool}.`;
  if (type !== "reply") return { acknowledgement: "An acknowledgement.", reassurance: "A reassurance.", apology: "An apology." }[type] ?? "";
  return match && match.kind !== "tool" ? `${describe(match).title}.` : "";
}

export function describe(event) {
  const [title, ...notes] = parts(event);
  return { title, notes: notes.flat().filter(Boolean) };
}

function parts(event) {
  const { type, text, tool, reason } = event;
  if (SPEECH.has(type)) return [SAID[type], note("", quoted(text)), note("Reason:", reason)];
  switch (type) {
    case "caller":
      return ["The caller said", note("", quoted(text))];
    case "keys":
      return ["The caller keyed", note("", quoted(text))];
    case "match":
      return matched(event);
    case "job_started":
      return [`A job began for ${tool}`, note("", code(event.arguments))];
    case "job_progress":
      return [`Progress from ${tool}`, note("", text)];
    case "job_ended":
      return [`The job for ${tool} ended: ${ending(event.status)}`, note("Reason:", reason), note("Its result:", quoted(text)), (event.writes ?? []).map(written)];
    case "tool_started":
      return [`${tool} was called`, note("", code(event.arguments))];
    case "tool_ended":
      return [`${tool}: ${ending(event.outcome)}`, note("", code(event.arguments)), note("Returned", code(event.result)), note("Reason:", reason)];
    case "intervention":
      return intervened(event);
    case "model_exchange":
      return [`The model of ${event.agent} was asked`, note("", `${event.model} · ${duration(event.seconds ?? 0)}`), note("It failed:", reason ?? event.reply?.fault)];
    case "transfer":
      return [event.outcome === "agent" ? `Handed over to ${text}` : `Transfer to ${text}: ${event.outcome ?? "started"}`, note("Reason:", reason)];
    default:
      return [sentence(words(type)), note("", quoted(text)), note("Reason:", reason)];
  }
}

const written = ({ tool, summary, certain }) => note(certain === false ? "May have changed:" : "Changed:", summary || tool);

function matched({ kind, name, sure, score, example, reason }) {
  const label = kind === "reply" && /^\d+$/.test(name) ? `replies[${name}]` : name;
  const title = MATCHED[kind] ? `${sure ? "Sure" : "Best"} match: ${MATCHED[kind]} ${label}` : "Nothing fitted the caller's words";
  return [title, note("Nearest example:", quoted(example)), note("Score:", score?.toFixed(2)), note("Reason:", reason)];
}

function intervened(event) {
  const { tool, text, instead, reason, guard, guardrail } = event;
  const by = guard && !guardrail && tone(event) === "intervention" && `the guard “${guard}”`;
  const title = sentence(deed(event)) + (tool ? ` (${tool})` : "");
  return [title, note("", quoted(text)), note(INSTEAD[event.action] ?? "Replaced by", quoted(instead)), note("Reason:", [reason, by].filter(Boolean).join(" · "))];
}
