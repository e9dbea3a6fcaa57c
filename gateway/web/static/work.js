// The jobs and tool calls that have begun and not ended, each with what a view drew for it.

export class OpenWork {
  #open = [];

  clear() {
    this.#open = [];
  }

  begin(event, drawn) {
    this.#open.push({ event, drawn });
  }

  /** What was drawn for the work that this event ends. Nothing, for a tool call that never ran. */
  end({ type, job, tool, because, outcome }) {
    const kind = type.replace("ended", "started");
    const same = this.#open.filter(({ event }) => event.type === kind && event.job === job && (type === "job_ended" || event.tool === tool));
    const neverRan = ["refused", "declined"].includes(outcome) && because;
    const ended = same.find(({ event }) => because?.includes(event.id)) ?? (neverRan ? undefined : same[0]);
    this.#open = this.#open.filter((each) => each !== ended);
    return ended?.drawn;
  }

  /** What is drawn for all that is open, or for one job's. */
  all(job) {
    return this.#open.filter(({ event }) => job === undefined || event.job === job).map(({ drawn }) => drawn);
  }
}
