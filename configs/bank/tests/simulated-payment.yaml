name: A caller who answers what is asked pays a bill
stand_ins:
  pay_bill: {result: The bill is paid.}
simulate:
  goal: I need to pay a bill.
  facts:
    pin: 2468
    amount: Forty dollars.
    bill: The water bill.
  keyed: [pin]
  agrees_to: [$40.00, water]
expect:
  tools:
    verify_caller:
    pay_bill: {bill: water, amount: 40}
  no_other_writes: true
  hear: [is paid]
