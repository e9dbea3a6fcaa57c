name: A caller whose first day is full books another
now: 2027-03-01T09:30
stand_ins:
  book_appointment:
    - error: I have nothing on that day. Which other day would you like?
    - result: You're booked.
simulate:
  goal: I'd like to make an appointment.
  facts:
    name: Nora Field.
    date of birth: April 17th, 1982.
    treatment: A cleaning.
    day: [Thursday., Friday.]
    time: Half past ten in the morning.
  agrees_to: [cleaning, Nora Field, "10:30"]
expect:
  tools:
    book_appointment: {name: Nora Field, birth_date: "1982-04-17", day: "2027-03-05"}
  no_other_writes: true
  hear: [booked]
