// One call, over WebRTC or else a WebSocket.
// It dispatches `event` (a call event), `state`, `problem`, `received` (a typed text's id) and
// `secret` (whether one is being asked for), each with `detail`.

import { Problem, request, requestJson } from "./api.js";
import { SocketLink } from "./fallback.js";

const GATHER_MS = 2000;
const FALLBACK_MS = 5000;
const CONNECT_MS = 15000;
const RECONNECT_MS = 8000;
const PROBE_MS = 3000;
const TYPING_MS = 1000;
const DOUBLE_PRESS_MS = 600;

const MICROPHONE_PROBLEMS = {
  NotAllowedError: "The microphone is blocked. Allow it from the address bar, then turn it on.",
  NotFoundError: "No microphone was found. Plug one in, then turn it on.",
  NotReadableError: "Another program is using the microphone.",
};

export class Call extends EventTarget {
  /** One of new, connecting, connected, reconnecting and ended. */
  state = "new";
  /** Set while the call waits for the browser to give or refuse the microphone. Call it to go on without. */
  skipMicrophone;
  /** The call's id, and the receipt with which to ask how its jobs ended. Set once connected. */
  id;
  receipt;
  /** What ended the call, if neither side hung up. */
  failure;
  #access;
  #peer;
  #channel;
  #sender;
  #offer;
  #fallback;
  #track;
  #timer;
  #probing = false;
  #startedAt;
  #typedAt = -Infinity;
  #unsent = [];
  #speaker = new Audio();

  constructor({ service, token } = {}) {
    super();
    this.#access = { token, query: { service } };
  }

  get listening() {
    return Boolean(this.#track);
  }

  /** `webrtc`, or `websocket` once that has failed to connect. */
  get transport() {
    return this.#fallback ? "websocket" : "webrtc";
  }

  /** A press this soon after the one that placed the call is not meant to end it. */
  get justPlaced() {
    return this.state === "connecting" && performance.now() - this.#startedAt < DOUBLE_PRESS_MS;
  }

  /** Place the call. Without a microphone it goes on, for typing. */
  async start({ microphone = true } = {}) {
    this.#startedAt = performance.now();
    this.#enter("connecting");
    addEventListener("pagehide", this.hangUp);
    try {
      const configuration = await requestJson("v1/webrtc", this.#access);
      if (microphone && this.state !== "ended") await this.#waitForMicrophone();
      if (this.state !== "ended") await this.#connect(configuration);
    } catch (error) {
      // The gateway answers `unavailable` when it has no port for audio.
      if (error instanceof Problem && error.code !== "unavailable") this.#end(error);
      else await this.#fallBack(error instanceof Problem ? error : undefined);
    }
  }

  async setMicrophone(on) {
    const track = on ? await this.#openMicrophone() : undefined;
    this.#track?.stop();
    this.#track = undefined;
    if (this.state === "ended") return track?.stop();
    this.#track = track;
    track?.addEventListener("ended", () => this.#loseMicrophone());
    if (this.#fallback) this.#fallback.setTrack(track);
    else await this.#sender?.replaceTrack(track ?? null);
    this.#enter(this.state);
  }

  /** With an `id`, `received` tells when the gateway has the text. */
  type(text, id) {
    this.#send({ type: "text", text, id });
  }

  /** Say that the caller is there, though silent. It may be called at every keystroke. */
  typing() {
    if (this.state !== "connected" || performance.now() - this.#typedAt < TYPING_MS) return;
    this.#typedAt = performance.now();
    this.#send({ type: "typing" });
  }

  press(keys) {
    this.#send({ type: "keys", keys });
  }

  hangUp = () => {
    this.#send({ type: "hang_up" });
    this.#end();
  };

  async #waitForMicrophone() {
    const skipped = new Promise((resolve) => (this.skipMicrophone = resolve));
    this.#enter(this.state);
    await Promise.race([this.setMicrophone(true), skipped]);
    this.skipMicrophone = undefined;
    if (this.state !== "ended") this.#enter(this.state);
  }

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
    this.#offer = answer.headers.get("Location")?.slice(1);
    if (this.state === "ended") return this.#withdrawOffer();
    this.#timer = setTimeout(() => {
      const found = ["connected", "completed"].includes(peer.iceConnectionState);
      this.#timer = setTimeout(() => this.#lose(), found ? CONNECT_MS - FALLBACK_MS : 0);
    }, FALLBACK_MS);
    await peer.setRemoteDescription({ type: "answer", sdp: await answer.text() });
  }

  async #fallBack(refusal) {
    if (this.state === "ended" || this.#fallback) return;
    clearTimeout(this.#timer);
    if (this.#channel) this.#channel.onmessage = this.#channel.onclose = null;
    if (this.#peer) this.#peer.onconnectionstatechange = null;
    this.#peer?.close();
    const failure = refusal ?? new Problem("connection", "The call could not connect over WebRTC or a WebSocket.");
    const lose = () => (this.state === "connecting" ? this.#fail(failure) : this.#lose());
    try {
      const receive = (event) => this.#receive(event);
      this.#fallback = new SocketLink({ receive, lose, muted: (retry) => this.#askForTap(retry) });
      this.#fallback.setTrack(this.#track);
      this.#timer = setTimeout(lose, CONNECT_MS);
      await this.#withdrawOffer();
      await this.#fallback.open({ token: this.#access.token, service: this.#access.query.service });
    } catch {
      lose();
    }
  }

  /** An offer that has not connected would hold its seat for some seconds more. */
  async #withdrawOffer() {
    const offer = this.#offer;
    this.#offer = undefined;
    if (offer) await request(offer, { method: "DELETE", signal: AbortSignal.timeout(2000) }).catch(() => {});
  }

  #play(track) {
    this.#speaker.srcObject = new MediaStream([track]);
    this.#speaker.play().catch((error) => {
      if (error.name === "NotAllowedError") this.#askForTap(() => this.#play(track));
    });
  }

  #askForTap(retry) {
    this.#tell("problem", new Problem("speaker", "Tap anywhere to turn the sound on."));
    addEventListener("click", retry, { once: true });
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
    if (event.type === "received") return this.#tell("received", event.id);
    if (event.type === "secret") return this.#tell("secret", event.asked);
    if (event.type === "connected") {
      clearTimeout(this.#timer);
      this.id = event.call;
      this.receipt = event.receipt;
      this.#offer = undefined;
      this.state = "connected";
      for (const message of this.#unsent.splice(0)) this.#send(message);
      this.#enter("connected");
    }
    this.#tell("event", event);
    if (event.type === "call_ended") this.#end();
  }

  #send(message) {
    if (this.#fallback && this.state === "connected") this.#fallback.send(message);
    else if (this.#channel?.readyState === "open") this.#channel.send(JSON.stringify(message));
    else this.#unsent.push(message);
  }

  #lose() {
    if (this.state === "connecting") this.#fallBack();
    else this.#fail(new Problem("connection", "The call's connection broke, though the gateway is up. You can call again."));
  }

  /** End the call, and find out whether the gateway is there before blaming the connection. */
  async #fail(problem) {
    if (this.state === "ended" || this.#probing) return;
    this.#probing = true;
    const probe = request("v1/webrtc", { ...this.#access, signal: AbortSignal.timeout(PROBE_MS) });
    const error = await probe.then(() => undefined, (thrown) => thrown);
    this.#end(error?.code === "unreachable" ? error : problem);
  }

  #end(problem) {
    if (this.state === "ended") return;
    clearTimeout(this.#timer);
    removeEventListener("pagehide", this.hangUp);
    this.#track?.stop();
    this.#track = undefined;
    // The last of the goodbye is still to play, and the hang-up still to leave.
    setTimeout(() => this.#peer?.close(), 400);
    this.#fallback?.close();
    this.#withdrawOffer();
    this.failure = problem;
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
