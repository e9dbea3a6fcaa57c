name: An order is tracked with no subagent
stand_ins:
  track_order:
    result: {status: delayed, arrives: Friday}
turns:
  - say: Where is my order 1042?
    tools:
      track_order: {order: "1042"}
    not_tools: [ask_adviser]
    hear: [Friday]
