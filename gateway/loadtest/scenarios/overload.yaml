# The standard workload, with more calls than one process holds. Refusing some is right.
calls: 450
baseline: 10
repeat: 2
thresholds: {calls.refused: 100000, slowdown.first_sound: 1.5, slowdown.answer: 1.5}
turns:
  - say: What is my balance?
    tool: ask_accounts
    answer: You have forty dollars.
  - say: I lost my card.
    tool: ask_cards
    answer: A new card is on its way.
