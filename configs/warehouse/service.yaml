# The warehouse behind ../shop. It has a line of its own, for the staff.
root: desk
description: A warehouse's stock and shipping.

page:
  examples: ["How many of H1 are in stock?", "Where is order 1042?", "How long to ship to Boise?"]
  hint: The products' codes are H1, H2, L1, N1 and P1. The orders are 1041 and 1042.

models:
  hosted:
    provider: openai
    model: ${DEEP_MODEL:-gpt-6.2-sol}
    base_url: ${MODEL_URL:-https://api.openai.com/v1}
    api_key: ${MODEL_KEY}
model: hosted

speech:
  stt: &speech
    provider: openai
    base_url: ${MODEL_URL:-https://api.openai.com/v1}
    api_key: ${MODEL_KEY}
  tts: {<<: *speech, voice: alloy}

toolsets:
  inventory: {python: stock.py, tools: [count_stock]}
  # Not exported, so no other service can use it.
  routes: {python: stock.py, tools: [days_by_road]}

export: [inventory]
