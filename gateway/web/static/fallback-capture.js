// An audio worklet: the microphone, or silence without one, as 20 ms frames at the socket's rate.
// It resamples by averaging, since Firefox connects a microphone only at the device's own rate.

const QUANTUM = 128;

class Capture extends AudioWorkletProcessor {
  #step;
  #frame;
  #filled = 0;
  #sum = 0;
  #covered = 0;

  constructor({ processorOptions: { rate } }) {
    super();
    this.#step = sampleRate / rate;
    this.#frame = new Int16Array(rate / 50);
  }

  process([[input]]) {
    for (let index = 0; index < (input?.length ?? QUANTUM); index++) this.#add(input?.[index] ?? 0);
    return true;
  }

  #add(sample) {
    let left = 1;
    while (this.#covered + left >= this.#step) {
      const part = this.#step - this.#covered;
      this.#put((this.#sum + sample * part) / this.#step);
      left -= part;
      this.#sum = this.#covered = 0;
    }
    this.#sum += sample * left;
    this.#covered += left;
  }

  #put(sample) {
    this.#frame[this.#filled++] = Math.max(-1, Math.min(1, sample)) * 32767;
    if (this.#filled < this.#frame.length) return;
    this.port.postMessage(this.#frame);
    this.#filled = 0;
  }
}

registerProcessor("fallback-capture", Capture);
