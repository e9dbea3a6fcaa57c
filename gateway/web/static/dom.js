// What the views share. Text only ever enters the page as text.

export const SPEECH = new Set(["reply", "acknowledgement", "reassurance", "apology", "question", "result"]);

export const $ = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

export const duration = (seconds) => (seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`);

export const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

export const words = (name) => String(name ?? "").replaceAll("_", " ");

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** An injected acknowledgement is routine, and should not look like an alarm. */
export const tone = ({ what }) => (what === "acknowledgement_injected" ? "acknowledgement" : "intervention");

/** What an intervention did, or would have done if its guard were enforced. */
export const deed = ({ what, observed }) => `${observed ? "observed only: " : ""}${words(what)}`;

/** Arguments or an outcome, on one line. */
export function brief(value, most = 400) {
  const text = (part) => (typeof part === "string" ? part : JSON.stringify(part));
  const isRecord = value && typeof value === "object" && !Array.isArray(value);
  const line = isRecord ? Object.entries(value).map(([name, part]) => `${name}: ${text(part)}`).join(", ") : text(value ?? "");
  return line.length > most ? `${line.slice(0, most)}…` : line;
}

/** Keep a list at its newest entry as it grows, unless the reader has scrolled away or chosen a line. */
export function followEnd(list) {
  let following = true;
  let top = 0;
  list.addEventListener("scroll", () => {
    const atEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
    following = atEnd || (following && !list.querySelector(".chosen, .related") && list.scrollTop >= top);
    top = list.scrollTop;
  });
  const catchUp = () => following && list.scrollTo(0, list.scrollHeight);
  new MutationObserver(catchUp).observe(list, { childList: true, subtree: true });
  new ResizeObserver(catchUp).observe(list);
}
