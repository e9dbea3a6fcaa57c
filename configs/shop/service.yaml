# A bicycle shop's line on hosted models. It uses what ../warehouse exports.
# Set MODEL_KEY, and MODEL_URL for any OpenAI-compatible server other than OpenAI's.
root: front
description: A bicycle shop's phone line for products, orders and returns.

page:
  hint: The shop is invented. Its orders are 1041 and 1042.

models:
  fast: &hosted
    provider: openai
    model: ${FAST_MODEL:-gpt-6-luna}
    base_url: ${MODEL_URL:-https://api.openai.com/v1}
    api_key: ${MODEL_KEY}
  deep:
    <<: *hosted
    model: ${DEEP_MODEL:-gpt-6.2-sol}
    fallback: [fast]
model: fast

speech:
  stt: &speech
    provider: openai
    base_url: ${MODEL_URL:-https://api.openai.com/v1}
    api_key: ${MODEL_KEY}
  tts: {<<: *speech, voice: alloy}

toolsets:
  products:
    mcp: {command: [python, products_server.py]}

transfers:
  manager: "${MANAGER_NUMBER:-+15555550100}"
