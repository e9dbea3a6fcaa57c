// The event that the operator has chosen, marked wherever a view shows it.

export class Choice extends EventTarget {
  #nodes = new Map();
  #ids = new WeakMap();
  #marked = [];
  id;

  constructor() {
    super();
    document.addEventListener("click", ({ target }) => {
      const node = target.closest(".choosable");
      const selecting = !getSelection().isCollapsed && !target.closest("button");
      if (node && !selecting && !target.closest("details")) this.chooseAt(node);
    });
  }

  /** Forget the views' nodes. The choice itself stays, for a replay that is drawn again. */
  forget() {
    this.#nodes.clear();
  }

  /** Let `node` stand for the event. Of several events, choosing it chooses the last. */
  offer(node, { id }) {
    if (id == null || !node) return;
    node.classList.add("choosable");
    this.#ids.set(node, id);
    this.#nodes.set(id, [...(this.#nodes.get(id) ?? []), node]);
  }

  chooseAt(node) {
    if (document.body.classList.contains("operator") && this.#ids.has(node)) this.choose(this.#ids.get(node));
  }

  choose(id) {
    this.id = id;
    this.dispatchEvent(new Event("change"));
    // Each view first goes to a related event, and stays there if the chosen one is in sight too.
    const [chosen, related] = ["chosen", "related"].map((name) => this.#marked.filter((node) => node.classList.contains(name)));
    const listed = related.filter((node) => node.matches(".activity li"));
    const drawn = related.filter((node) => node.matches(".block"));
    for (const node of [...listed.slice(-1), ...drawn.slice(0, 1), ...chosen]) reveal(node);
  }

  mark(related) {
    for (const node of this.#marked) {
      node.classList.remove("chosen", "related");
      node.ariaCurrent = null;
    }
    const [chosen, others] = [[this.id], related].map((ids) => ids.flatMap((id) => this.#nodes.get(id) ?? []));
    for (const node of others) node.classList.add("related");
    for (const node of chosen) {
      node.classList.add("chosen");
      node.ariaCurrent = "true";
    }
    this.#marked = [...chosen, ...others];
  }

  /** Let the up and down keys choose among a list's entries. */
  stepThrough(list) {
    list.addEventListener("keydown", (event) => {
      const by = { ArrowUp: -1, ArrowDown: 1, Enter: 0 }[event.key];
      const nodes = [...list.querySelectorAll(".choosable")];
      if (by === undefined || !nodes.length || event.target.closest("details") || !document.body.classList.contains("operator")) return;
      event.preventDefault();
      const at = nodes.findIndex((node) => node.classList.contains("chosen"));
      this.chooseAt(at < 0 ? nodes.at(by > 0 ? 0 : -1) : (nodes[at + by] ?? nodes[at]));
    });
  }
}

/** Scroll the node's own list to it, and leave the window where it is. */
export function reveal(node) {
  const box = node.closest(".lanes, .activity, .transcript");
  if (!box) return;
  const [inner, outer] = [node.getBoundingClientRect(), box.getBoundingClientRect()];
  if (inner.top < outer.top) box.scrollTop += inner.top - outer.top - 24;
  else if (inner.bottom > outer.bottom) box.scrollTop += Math.min(inner.bottom - outer.bottom + 8, inner.top - outer.top);
  if (!node.matches(".block")) return;
  const left = outer.left + box.querySelector(".lane b").offsetWidth + 16;
  box.scrollLeft += Math.min(0, inner.left - left) || Math.max(0, inner.left - Math.max(left, outer.right - 160));
}
