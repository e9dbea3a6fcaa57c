name: The front gives the opening hours by itself
turns:
  - hear: [Copper Kettle]
  - say: Are you open on Mondays?
    not_tools: [ask_bookings]
    hear_any: [Tuesday, closed, not]
