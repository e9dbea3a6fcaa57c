# A bank's phone line on the embedded models. Add `models` and `speech` to use hosted ones.
root: front
description: A bank's phone line for balances, cards and payments.

# Whoever may call sees this. A real bank has no such hint.
page:
  examples: ["What's my balance?", I lost my card., Pay my electricity bill., Move $50 to savings.]
  hint: You are Dana Whitlock, an invented customer. Your PIN is 2468.

on_call_start: tools/callers.py:look_up

speech:
  stt:
    vocabulary:
      [balance, checking, savings, debit card, credit card, freeze, transfer, move, pay, bill, PIN,
       stolen, lost my card]

toolsets:
  accounts: {python: tools/accounts.py}
  cards: {python: tools/cards.py}
  payments: {python: tools/payments.py}
  identity: {python: tools/callers.py, tools: [verify_caller]}

# Left unset, these keep the line on this machine, with runs in the gateway's own process.
access:
  api_keys: ["${HOLDLESS_API_KEY:-}"]
  operator_key: "${HOLDLESS_OPERATOR_KEY:-}"
transports:
  webrtc: {public_address: "${WEBRTC_ADDRESS:-}", rtp_ports: "${WEBRTC_PORTS:-}"}
runs:
  engine: "${RUN_ENGINE:-inline}"
  address: "${TEMPORAL_ADDRESS:-127.0.0.1:7233}"
