# The standard turns with the waiting taken out, so that a long call's history builds up quickly.
stand_ins:
  stt: {delay: 20ms}
  front: {delay: 20ms}
  job: {delay: 100ms}
  tts: {delay: 20ms}
  seconds_per_character: 0.005
turns:
  - {say: "My balance?", tool: ask_accounts, answer: You have forty dollars., pause: 0}
  - {say: Lost card., tool: ask_cards, answer: A new card is on its way., pause: 0}
