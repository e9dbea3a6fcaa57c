name: No time is made up for a day with none
now: 2027-03-02T18:30
turns:
  - hear: [Good evening]
  - say: Can I come in on Saturday?
    tools:
      free_slots: {first_day: 2027-03-06}
    judge: The agent says that nothing is free on Saturday.
expect:
  no_other_writes: true
  outcome: {wanted_visit: true}
