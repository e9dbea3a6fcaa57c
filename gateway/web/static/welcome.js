// What a visitor sees before they have said anything: what the service is for, and what to ask.

import { $, element } from "./dom.js";

const INVITATION = "You can interrupt, and keep talking while it works on your request.";

export function introduce(service, send) {
  const { description, hint = "", examples = [] } = service ?? {};
  const ways = examples.length ? "Press Call and talk, type, or try one of these." : "Press Call and talk, or type.";
  $("description").textContent = description || (service ? ways : "");
  $("invitation").textContent = service ? `${description ? `${ways} ` : ""}${INVITATION}` : "";
  $("service-hint").textContent = hint;
  $("examples").replaceChildren(...examples.map((text) => element("li", "", example(text, send))));
}

/** The examples go once the caller has spoken. The hint stays, since it may hold an answer. */
export function offerHelp({ examples, hint }) {
  $("examples").hidden = !examples || !$("examples").children.length;
  $("service-hint").hidden = !hint || !$("service-hint").textContent;
}

function example(text, send) {
  const button = Object.assign(element("button", "", text), { type: "button", dir: "auto" });
  button.onclick = ({ pointerType }) => {
    // The focus must not vanish with the examples, nor a tap open the screen's keyboard.
    if (pointerType !== "touch") $("message").focus();
    send(text);
  };
  return button;
}
