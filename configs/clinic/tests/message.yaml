name: A message is taken whole
turns:
  - say: I'd like to leave a message.
    hear: [full name]
  - say: Nora Field.
    hear: [phone number]
  - say: 415 555 0142.
    hear: [What is the message]
  - say: I left my umbrella in the waiting room.
    hear: [Shall I leave this message, umbrella in the waiting room]
  - say: Yes.
    tools: [leave_message]
    hear: [passed that on]
