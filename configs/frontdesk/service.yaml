# An office's front desk on OpenAI's models. It needs OPENAI_API_KEY, in the environment or in .env.
root: front
description: A studio's front desk, which books visits.
timezone: Europe/London

page:
  hint: The studio is invented. Visits are on weekdays, and no email is sent.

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

outcome:
  model: deep
  fields:
    wanted_visit: {type: boolean, description: Whether the caller asked for a visit.}
on_call_end: follow_up.py:note_missed_visit
