// A model's request and reply. The request is folded, and is built only when it is opened.

import { element } from "./dom.js";

const plain = (value) => (typeof value === "string" ? value : JSON.stringify(value ?? {}));

const toolCall = (call) => `→ ${(call.function ?? call).name} ${plain((call.function ?? call).arguments)}`;

const body = (text, calls) => [text && plain(text), ...(calls ?? []).map(toolCall)].filter(Boolean).join("\n");

const message = (role, text) => element("div", "message", element("b", "", role), element("pre", "", text));

export function folded(title, build) {
  const details = element("details", "", element("summary", "", title));
  details.addEventListener("toggle", () => details.append(...build()), { once: true });
  return details;
}

export function exchange({ request, reply }) {
  const answer = reply && message("It replied", body(reply.text, reply.tool_calls) || "(nothing)");
  if (!request) return [answer, element("p", "", "The request was too long to send live. Past calls has it.")];
  const count = request.messages?.length ?? 0;
  return [answer, folded(`The request: ${count} ${count === 1 ? "message" : "messages"}`, () => messages(request))];
}

function messages({ messages = [], messages_left_out: leftOut, tools = [], tool_choice: choice }) {
  const shown = messages.map(({ role, content, tool_calls: calls }) => message(role, body(content, calls)));
  if (leftOut) shown.splice(1, 0, element("p", "", `${leftOut} messages were not recorded.`));
  const offered = tools.map((tool) => (tool.description ? `${tool.name}: ${tool.description}` : (tool.name ?? tool)));
  if (offered.length) shown.push(message(`tools (choice: ${plain(choice ?? "auto")})`, offered.join("\n")));
  return shown;
}
