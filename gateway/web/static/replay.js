// A recorded call, shown whole and played back on request; or another caller's, followed live.

import { request } from "./api.js";
import { $ } from "./dom.js";
import * as stage from "./stage.js";

export class Replay {
  #events = [];
  #shown = 0;
  #end = 0;
  #record;
  #concluded = false;
  #audio;
  #playing;
  #closed = new AbortController();

  async open(summary, token) {
    const path = `v1/calls/${encodeURIComponent(summary.id)}`;
    const options = { token, signal: this.#closed.signal };
    const live = summary.state === "live";
    stage.clear();
    $("play").textContent = "Replay";
    $("play").disabled = $("position").disabled = true;
    try {
      if (live) await this.#follow(await request(`${path}/events`, options));
      const record = await (await request(path, { ...options, query: { causes: "1" } })).json();
      this.#load(record);
      if (record.outcome?.status === "pending") stage.followOutcome(record.id, token, (later) => this.#amend(later));
      if (record.audio) {
        const recording = await (await request(`${path}/audio`, options)).blob();
        this.#audio = new Audio(URL.createObjectURL(recording));
      }
    } catch (error) {
      if (this.#closed.signal.aborted) return;
      stage.finish();
      stage.complain(error.message);
    }
  }

  close() {
    this.#closed.abort();
    this.#pause();
    if (this.#audio) URL.revokeObjectURL(this.#audio.src);
  }

  async #follow(response) {
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let part; !(part = await reader.read()).done; ) {
      const lines = (rest + part.value).split("\n");
      rest = lines.pop();
      for (const line of lines) if (line.trim()) stage.addLive(JSON.parse(line));
    }
  }

  #amend(record) {
    this.#record = record;
    if (this.#concluded) stage.finish(record);
  }

  #load({ events, ...record }) {
    this.#events = events;
    this.#record = record;
    this.#end = $("position").max = Math.ceil(events.reduce((last, { t }) => Math.max(last, t), 0) * 10) / 10;
    stage.prepare(record, this.#end);
    this.#shown = Infinity;
    this.#seek(this.#end);
    $("play").disabled = $("position").disabled = false;
    $("play").onclick = () => (this.#playing ? this.#pause() : this.#play());
    $("position").oninput = () => {
      this.#pause();
      this.#seek($("position").valueAsNumber);
    };
  }

  #seek(seconds) {
    if (this.#shown > this.#events.length || this.#events[this.#shown - 1]?.t > seconds) {
      stage.rewind();
      this.#shown = 0;
      this.#concluded = false;
    }
    while (this.#events[this.#shown]?.t <= seconds) stage.add(this.#events[this.#shown++]);
    stage.advance(seconds);
    if (this.#shown === this.#events.length && !this.#concluded) {
      this.#concluded = true;
      stage.finish(this.#record);
    }
    $("position").value = seconds;
  }

  #play() {
    const from = $("position").valueAsNumber < this.#end ? $("position").valueAsNumber : 0;
    const origin = performance.now() / 1000 - from;
    if (this.#audio) {
      this.#audio.currentTime = from;
      this.#audio.play().catch(() => {});
    }
    $("play").textContent = "Pause";
    this.#playing = setInterval(() => {
      const seconds = Math.min(performance.now() / 1000 - origin, this.#end);
      this.#seek(seconds);
      if (seconds === this.#end) this.#pause();
    }, 50);
  }

  #pause() {
    clearInterval(this.#playing);
    this.#playing = undefined;
    this.#audio?.pause();
    stage.stop();
    $("play").textContent = "Replay";
  }
}
