// A call over the Realtime socket, for when WebRTC cannot connect. It takes and gives the same
// messages as the data channel.

const RATE = 24000;
const LEAD_SECONDS = 0.06;
const MOST_UNSENT_BYTES = 256 * 1024;

export class SocketLink {
  #audio = new AudioContext();
  #playing = new Set();
  #playsUntil = 0;
  #capture;
  #microphone;
  #socket;
  #listener;
  #closed = false;

  /** The listener has `receive(event)`, `lose()` and `muted(retry)`, for sound that needs a tap. */
  constructor(listener) {
    this.#listener = listener;
  }

  async open({ token, service }) {
    // Without HTTPS there is neither a worklet nor a microphone, and the caller types.
    if (this.#audio.audioWorklet) await this.#startCapture();
    if (this.#closed) return;
    const url = new URL("../v1/realtime?events=1&page=1", import.meta.url);
    url.protocol = url.protocol.replace("http", "ws");
    if (service) url.searchParams.set("model", service);
    this.#socket = new WebSocket(url, ["realtime", ...(token ? [`holdless-key.${percentEncoded(token)}`] : [])]);
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = () => this.#listener.lose();
  }

  setTrack(track) {
    this.#microphone?.disconnect();
    this.#microphone = track ? this.#audio.createMediaStreamSource(new MediaStream([track])) : undefined;
    if (this.#capture) this.#microphone?.connect(this.#capture);
  }

  send({ type, text, keys, id }) {
    if (type === "keys") this.#emit({ type: "holdless.keys", keys });
    else if (type === "typing") this.#emit({ type: "holdless.typing" });
    else if (type === "text") {
      this.#emit({ type: "conversation.item.create", item: { id, role: "user", content: [{ type: "input_text", text }] } });
      this.#emit({ type: "response.create" });
    }
  }

  close() {
    this.#closed = true;
    this.#socket?.close();
    // The last of the goodbye is still to play.
    setTimeout(() => this.#audio.close(), 400);
  }

  async #startCapture() {
    await this.#audio.audioWorklet.addModule(new URL("fallback-capture.js", import.meta.url));
    if (this.#closed) return;
    const options = { numberOfOutputs: 0, processorOptions: { rate: RATE } };
    this.#capture = new AudioWorkletNode(this.#audio, "fallback-capture", options);
    this.#capture.port.onmessage = ({ data }) => this.#sendAudio(data);
    this.#microphone?.connect(this.#capture);
  }

  #receive(event) {
    if (event.type === "session.created") {
      this.#audio.resume();
      setTimeout(() => this.#audio.state === "suspended" && this.#listener.muted(() => this.#audio.resume()), 1000);
    } else if (event.type === "holdless.event") this.#listener.receive(event.event);
    else if (event.type === "holdless.page") this.#listener.receive(event.message);
    else if (event.type === "conversation.item.done") this.#listener.receive({ type: "received", id: event.item.id });
    else if (event.type === "response.output_audio.delta") this.#play(event.delta);
    else if (event.type === "output_audio_buffer.cleared") this.#silence();
    else if (event.type === "error") this.#listener.receive({ type: "error", text: event.error.message });
  }

  #emit(event) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(event));
  }

  #sendAudio(samples) {
    if (this.#socket?.bufferedAmount > MOST_UNSENT_BYTES) return;
    this.#emit({ type: "input_audio_buffer.append", audio: btoa(String.fromCharCode(...new Uint8Array(samples.buffer))) });
  }

  #play(base64) {
    const samples = new Int16Array(Uint8Array.from(atob(base64), (each) => each.charCodeAt(0)).buffer);
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: RATE });
    buffer.copyToChannel(Float32Array.from(samples, (sample) => sample / 32768), 0);
    const source = new AudioBufferSourceNode(this.#audio, { buffer });
    source.connect(this.#audio.destination);
    source.onended = () => this.#playing.delete(source);
    this.#playing.add(source);
    if (this.#playsUntil <= this.#audio.currentTime) this.#playsUntil = this.#audio.currentTime + LEAD_SECONDS;
    source.start(this.#playsUntil);
    this.#playsUntil += buffer.duration;
  }

  #silence() {
    for (const source of this.#playing) source.stop();
    this.#playsUntil = 0;
  }
}

/** A subprotocol's name holds few characters, and a key may hold any. */
function percentEncoded(text) {
  return text.replace(/[^\w.-]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);
}
