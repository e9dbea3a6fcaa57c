// A call's events by id, and what led to what.

export const TURNS = new Set(["caller", "keys"]);

export class Causes {
  #events = new Map();

  clear() {
    this.#events.clear();
  }

  add(event) {
    if (event.id != null) this.#events.set(event.id, event);
  }

  get(id) {
    return this.#events.get(id);
  }

  /** All that led to the event, and any guard that would have stopped it. */
  before(event) {
    const found = reach(event.because ?? [], (id) => this.#events.get(id)?.because);
    const wouldStop = (other) => other.observed && other !== event && other.text === event.text && other.because?.some((id) => found.has(id));
    return this.#inOrder((other) => found.has(other.id) || wouldStop(other));
  }

  after(event) {
    const ledTo = new Map();
    for (const { id, because = [] } of this.#events.values()) {
      for (const cause of because) ledTo.set(cause, [...(ledTo.get(cause) ?? []), id]);
    }
    const found = reach(ledTo.get(event.id) ?? [], (id) => ledTo.get(id));
    return this.#inOrder((other) => found.has(other.id));
  }

  /** A model's exchange arrives when its reply is complete, but is numbered when it began. */
  #inOrder(wanted) {
    return [...this.#events.values()].filter(wanted).sort((a, b) => a.id - b.id);
  }
}

function reach(ids, neighbours) {
  const found = new Set(ids);
  for (const id of found) for (const next of neighbours(id) ?? []) found.add(next);
  return found;
}
