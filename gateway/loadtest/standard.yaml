# The standard workload: every turn delegates a job of four seconds.
stand_ins:
  stt: {delay: 150ms}
  front: {delay: 300ms}
  job: {delay: 4s}
  tts: {delay: 150ms}
turns:
  - say: What is my balance?
    tool: ask_accounts
    answer: You have forty dollars.
  - say: I lost my card.
    tool: ask_cards
    answer: A new card is on its way.
