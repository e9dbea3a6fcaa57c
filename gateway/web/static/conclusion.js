// What a record's last line holds: the outcome, the variables and the cost. Then its id, for `holdless calls`.

import { brief, element, words } from "./dom.js";
import { folded } from "./exchange.js";
import { money } from "./words.js";

const NO_OUTCOME = { pending: "Being written…", skipped: "None: the caller said nothing.", failed: "It could not be written:" };

const pairs = (entries) => element("dl", "pairs", ...entries.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value === null ? "–" : brief(value, Infinity))]));

const row = (title, ...content) => element("li", "result", element("span", "figure", "End"), element("div", "", element("strong", "", title), ...content));

export function conclusion({ id, outcome, variables = {}, cost }) {
  const rows = [];
  if (outcome?.status) {
    const text = outcome.summary ?? [NO_OUTCOME[outcome.status], outcome.error].filter(Boolean).join(" ");
    rows.push(row("Outcome", element("p", "summary", text), pairs(Object.entries(outcome.fields ?? {}))));
  }
  const names = Object.keys(variables);
  if (names.length) rows.push(row("Variables", folded(brief(names.join(", "), 80), () => [pairs(Object.entries(variables))])));
  if (cost) {
    const price = (item) => ("cost" in item ? money({ total: item.cost, currency: cost.currency }) : "no price is set");
    const items = [...(cost.items ?? []), ...(cost.unpriced ?? [])].map((item) => [`${item.name}, ${item.quantity.toLocaleString()} ${words(item.unit)}`, price(item)]);
    rows.push(row("Cost", folded(money(cost), () => [pairs(items)])));
  }
  return [...rows, row("Call id", element("p", "", element("code", "", id)))];
}
