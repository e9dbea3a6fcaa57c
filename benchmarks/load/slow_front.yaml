# A front whose first token always takes 3.3 s.
repeat: 3
stand_ins:
  front: {delay: 3300ms}
  job: {delay: 1s}
turns:
  - {say: "What is my balance?", tool: ask_accounts, answer: You have forty dollars.}
  - {say: "When do you close?", delegates: false, answer: We close at five.}
