# The standard workload, beside three calls whose Python tools compute without a break.
neighbour: {does: arithmetic, calls: 3}
repeat: 2
thresholds: {slowdown.first_sound: 1.5, slowdown.answer: 1.5}
turns:
  - say: What is my balance?
    tool: ask_accounts
    answer: You have forty dollars.
  - say: I lost my card.
    tool: ask_cards
    answer: A new card is on its way.
