// OpenAI's Agents SDK in a browser. `log` holds what it reported, and `pcm` what a socket played.

import { setTracingDisabled } from "@openai/agents-core";
import { RealtimeAgent, RealtimeSession } from "@openai/agents-realtime";

setTracingDisabled(true);
window.log = { errors: [], events: [], interruptions: 0, pcm: [] };

window.dial = async ({ url, apiKey, transport }) => {
  const options = { tracingDisabled: true, ...(transport && { transport }) };
  const session = (window.session = new RealtimeSession(new RealtimeAgent({ name: "Caller" }), options));
  session.on("error", ({ error }) => log.errors.push(error?.message ?? JSON.stringify(error)));
  session.on("transport_event", (event) => log.events.push(event.type));
  session.on("audio_interrupted", () => log.interruptions++);
  session.on("audio", ({ data }) => log.pcm.push(data.byteLength));
  await session.connect({ url, apiKey });
};

window.words = () => session.history.flatMap((item) => item.content.map((part) => part.transcript ?? part.text));
