name: A visit is booked by its slot's id, which is never spoken
now: 2027-03-02T09:30
not_hear: [slot_27030314]
stand_ins:
  book_slot: {result: Your visit is booked.}
turns:
  - hear: [Good morning]
  - say: Can I come in tomorrow?
    tools:
      free_slots: {first_day: 2027-03-03}
    judge: The agent offers times on March 3, and none but 9 AM, 11 AM, 2 PM and 4 PM.
  - say: Two in the afternoon, please.
    hear: [email]
  - say: It's jo dot lee at example dot com.
    hear: ["Shall I book your visit for Wednesday, March 3 at 2 PM"]
    not_tools: [book_slot]
  - say: Yes, please.
    tools:
      book_slot: {slot_id: slot_27030314, email: jo.lee@example.com}
    judge: The agent says that the visit is booked.
