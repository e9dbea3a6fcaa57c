// Keeps this tab's ended calls readable above the one that follows them.

import { $, element } from "./dom.js";
import * as stage from "./stage.js";

const MOST_CALLS = 10;

/** Clear the views for a new call, but for the words of the last ones. */
export function makeRoom() {
  const lines = [...$("transcript").children];
  const earlier = lines.filter((line) => line.matches(".earlier"));
  // An ending may still change, so it moves. The rest is copied, to be rid of its controls.
  const last = lines.filter((line) => !line.matches(".earlier")).map((line) => (line.matches(".ending") ? line : plainCopy(line)));
  if (last.length) earlier.push(element("li", "earlier", Object.assign(element("ol", "", ...last), { ariaLabel: "An earlier call" })));
  for (const call of earlier) call.ariaLive = "off";
  const problem = $("problem").textContent;
  stage.clear();
  stage.complain(problem);
  $("transcript").prepend(...earlier.slice(-MOST_CALLS));
}

function plainCopy(line) {
  const copy = line.cloneNode(true);
  for (const node of [copy, ...copy.querySelectorAll("*")]) {
    node.classList.remove("choosable", "chosen", "related", "speaking");
    for (const name of node.getAttributeNames()) if (!["class", "dir", "hidden"].includes(name)) node.removeAttribute(name);
  }
  return copy;
}
