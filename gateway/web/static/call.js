// One WebRTC call. It dispatches `event` (a call event), `state` and `problem`, each with `detail`.

import { Problem, request } from "./api.js";

const GATHER_MS = 2000;
const CONNECT_MS = 15000;
const RECONNECT_MS = 8000;

const MICROPHONE_PROBLEMS = {
  NotAllowedError: "The microphone is blocked. Allow it from the address bar, then turn it on.",
  NotFoundError: "No microphone was found. Plug one in, then turn it on.",
  NotReadableError: "Another program is using the microphone.",
};

export class Call extends EventTarget {
  /** One of new, connecting, connected, reconnecting and ended. */
  state = "new";
  #access;
  #peer;
  #channel;
  #sender;
  #track;
  #timer;
  #unsent = [];
  #speaker = new Audio();

  constructor({ service, token } = {}) {
    super();
    this.#access = { token, query: { service } };
  }

  get listening() {
    return Boolean(this.#track);
  }

  /** Place the call. Without a microphone it goes on, for typing. */
  async start({ microphone = true } = {}) {
    this.#enter("connecting");
    addEventListener("pagehide", this.hangUp);
    try {
      const configuration = await (await request("v1/webrtc", this.#access)).json();
      if (microphone) await this.setMicrophone(true);
      if (this.state !== "ended") await this.#connect(configuration);
    } catch (error) {
      this.#end(error instanceof Problem ? error : new Problem("failed", "This browser could not set up the call."));
    }
  }

  async setMicrophone(on) {
    const track = on ? await this.#openMicrophone() : undefined;
    this.#track?.stop();
    this.#track = undefined;
    if (this.state === "ended") return track?.stop();
    this.#track = track;
    track?.addEventListener("ended", () => this.#loseMicrophone());
    await this.#sender?.replaceTrack(track ?? null);
    this.#enter(this.state);
  }

  type(text) {
    this.#send({ type: "text", text });
  }

  press(keys) {
    this.#send({ type: "keys", keys });
  }

  hangUp = () => {
    this.#send({ type: "hang_up" });
    this.#end();
  };

  async #openMicrophone() {
    let message = "Browsers allow the microphone only on HTTPS or localhost.";
    if (navigator.mediaDevices) {
      try {
        const audio = { echoCancellation: true, channelCount: 1 };
        return (await navigator.mediaDevices.getUserMedia({ audio })).getAudioTracks()[0];
      } catch (error) {
        message = MICROPHONE_PROBLEMS[error.name] ?? "The microphone could not be opened.";
      }
    }
    this.#tell("problem", new Problem("microphone", message));
  }

  #loseMicrophone() {
    this.#tell("problem", new Problem("microphone", "The microphone was disconnected."));
    this.setMicrophone(false);
  }

  async #connect(configuration) {
    const peer = (this.#peer = new RTCPeerConnection(configuration));
    this.#sender = peer.addTransceiver(this.#track ?? "audio", { direction: "sendrecv" }).sender;
    this.#channel = peer.createDataChannel("events");
    this.#channel.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#channel.onclose = () => this.#lose();
    peer.ontrack = ({ track }) => this.#play(track);
    peer.onconnectionstatechange = () => this.#follow(peer.connectionState);
    await peer.setLocalDescription();
    await gathered(peer);
    if (this.state === "ended") return;
    const offer = { method: "POST", headers: { "Content-Type": "application/sdp" }, body: peer.localDescription.sdp };
    const answer = await request("v1/webrtc", { ...this.#access, ...offer });
    if (this.state === "ended") return;
    this.#timer = setTimeout(() => this.#lose(), CONNECT_MS);
    await peer.setRemoteDescription({ type: "answer", sdp: await answer.text() });
  }

  #play(track) {
    this.#speaker.srcObject = new MediaStream([track]);
    this.#speaker.play().catch((error) => {
      if (error.name !== "NotAllowedError") return;
      this.#tell("problem", new Problem("speaker", "Tap anywhere to turn the sound on."));
      addEventListener("click", () => this.#play(track), { once: true });
    });
  }

  #follow(connection) {
    if (connection === "failed") this.#lose();
    else if (connection === "disconnected" && this.state === "connected") {
      this.#enter("reconnecting");
      this.#timer = setTimeout(() => this.#lose(), RECONNECT_MS);
    } else if (connection === "connected" && this.state === "reconnecting") {
      clearTimeout(this.#timer);
      this.#enter("connected");
    }
  }

  #receive(event) {
    if (this.state === "ended") return;
    if (event.type === "connected") {
      clearTimeout(this.#timer);
      this.#enter("connected");
      for (const message of this.#unsent.splice(0)) this.#send(message);
    }
    this.#tell("event", event);
    if (event.type === "call_ended") this.#end();
  }

  #send(message) {
    if (this.#channel?.readyState === "open") this.#channel.send(JSON.stringify(message));
    else this.#unsent.push(message);
  }

  #lose() {
    const message = this.state === "connecting"
      ? "The audio could not connect. This network may block UDP, or need a TURN server."
      : "The connection was lost. Call again when you are back online.";
    this.#end(new Problem("connection", message));
  }

  #end(problem) {
    if (this.state === "ended") return;
    clearTimeout(this.#timer);
    removeEventListener("pagehide", this.hangUp);
    this.#track?.stop();
    this.#track = undefined;
    // The last of the goodbye is still to play, and the hang-up still to leave.
    setTimeout(() => this.#peer?.close(), 400);
    this.#enter("ended");
    if (problem) this.#tell("problem", problem);
  }

  #enter(state) {
    this.state = state;
    this.#tell("state", state);
  }

  #tell(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

function gathered(peer) {
  return new Promise((resolve) => {
    peer.onicegatheringstatechange = () => peer.iceGatheringState === "complete" && resolve();
    if (peer.iceGatheringState === "complete") resolve();
    setTimeout(resolve, GATHER_MS);
  });
}
