name: Nothing is booked without a yes
turns:
  - say: I'd like a table for two on Friday at 7 pm. The name is Okafor.
    hear: [Shall I book]
  - say: No, thanks.
    not_tools: [book_table]
