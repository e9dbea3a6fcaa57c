# A restaurant's line on OpenAI's models. It needs OPENAI_API_KEY, in the environment or in .env.
root: front
description: A restaurant's phone line for table bookings.

page:
  hint: The restaurant is invented. It is open from Tuesday to Sunday, from 6 pm to 10 pm.

models:
  fast: &openai
    provider: openai
    model: gpt-6-luna
    api_key: ${OPENAI_API_KEY}
  deep:
    <<: *openai
    model: gpt-6.2-sol
model: fast

speech:
  stt: {<<: *openai, model: gpt-live-transcribe}
  tts: {<<: *openai, model: gpt-realtime-2.1-mini, voice: marin}
