root: front
model: fast
models:
  fast:
    provider: openai
    model: fast-model
    base_url: ${MODEL_URL}
    api_key: ${MODEL_KEY}
  deep:
    provider: openai
    model: deep-model
    base_url: ${MODEL_URL}
    api_key: ${MODEL_KEY}
speech:
  stt:
    provider: openai
    model: stt-model
    base_url: ${MODEL_URL}
    api_key: ${MODEL_KEY}
  tts:
    provider: openai
    model: tts-model
    voice: alloy
    base_url: ${MODEL_URL}
    api_key: ${MODEL_KEY}
limits:
  idle_seconds: 600
