# Short calls, most of which end abruptly at some random moment,
# while one provider request in twenty goes wrong.
patience: 90s
stand_ins:
  stt: {faults: 0.05}
  front: {faults: 0.05}
  job: {delay: 1500ms, faults: 0.05}
  tts: {faults: 0.05}
  seconds_per_character: 0.03
turns:
  - say: What is my balance?
    tool: ask_accounts
    answer: You have forty dollars.
    pause: 0
    hang_up: {within: 3s, chance: 0.6, abruptly: true}
  - say: I lost my card.
    tool: ask_cards
    answer: A new card is on its way.
    pause: 0
    hang_up: {within: 3s, chance: 0.25, abruptly: true}
