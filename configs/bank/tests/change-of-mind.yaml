name: A transfer can be corrected and refused
stand_ins:
  move_money: {result: The money has moved.}
not_hear: [has moved]
turns:
  - say: Move fifty dollars from checking to savings.
    hear: [PIN]
  - say: Two four six eight.
    hear: [$50.00 from checking to savings]
  - say: No, make it eighty.
    hear: [$80.00 from checking to savings]
  - say: No, thanks.
    not_tools: [move_money]
