name: A caller whose time is taken meanwhile gets another
now: 2027-03-02T13:00
stand_ins:
  book_slot:
    - error: Somebody has just taken that time.
    - result: Your visit is booked.
simulate:
  goal: Can I come in tomorrow?
  facts:
    Which time would suit you?: [Two in the afternoon., Four in the afternoon.]
    email: jo dot lee at example dot com
  agrees_to: [March 3]
expect:
  tools:
    book_slot:
      - {slot_id: slot_27030314}
      - {slot_id: slot_27030316, email: jo.lee@example.com}
  no_other_writes: true
  judge: The agent says that the first time has gone before it books another.
