name: A table is booked after a yes
not_hear: [pending]
turns:
  - say: I'd like a table for two on Friday at 7 pm. The name is Okafor.
    tools: [ask_bookings, free_times]
    not_tools: [book_table]
    hear: [Shall I book]
  - say: Yes, that's fine.
    tools:
      book_table: {day: Friday, time: 7 pm, guests: 2, name: Okafor}
