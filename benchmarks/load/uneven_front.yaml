# A front with a long tail. Twenty calls make 120 turns.
repeat: 3
stand_ins:
  front: {delay: 600ms, p99: 4s}
  job: {delay: 1s}
turns:
  - {say: "What is my balance?", tool: ask_accounts, answer: You have forty dollars.}
  - {say: "When do you close?", delegates: false, answer: We close at five.}
