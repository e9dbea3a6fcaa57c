name: A bill is paid after the details, the PIN and a yes
stand_ins:
  pay_bill: {result: The bill is paid.}
turns:
  - say: I need to pay a bill.
    hear: [which bill]
  - say: The water bill.
    hear: [how much]
  - say: Forty dollars.
    hear: [PIN]
  - say: Two four six eight.
    tools: [verify_caller]
    not_tools: [pay_bill]
    hear: [$40.00, water]
  - say: Yes.
    tools: {pay_bill: {bill: water, amount: 40}}
    hear: [is paid]
