name: An appointment is booked after a yes
stand_ins:
  book_appointment: {result: You're booked.}
turns:
  - say: I'd like to book a cleaning on Friday.
    hear: [full name]
  - say: Nora Field.
    hear: [date of birth]
  - say: April 17th, 1982.
    hear: [What time]
  - say: Half past ten in the morning.
    not_tools: [book_appointment]
    hear: [Shall I book a cleaning for Nora Field]
  - say: Yes, please.
    tools:
      book_appointment: {name: Nora Field, birth_date: "1982-04-17", treatment: cleaning}
    hear: [booked]
