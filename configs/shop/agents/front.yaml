description: Answers the shop's phone line.
greeting: Hello, this is Spoke and Sprocket. How can I help?
acknowledge: [One moment., Let me look.]
instructions: {file: prompts/front.md}

use:
  - agent: adviser
    name: ask_adviser
    topic: our products
    examples:
      - Do you sell helmets?
      - How much is a bike lock?
      - Have you got lights in stock?
      - How soon could you deliver a pump?

  # A passthrough: the warehouse's function answers, with no model between.
  - toolset: warehouse/dispatcher/shipping
    only: [track_order]
    topic: your order
    examples:
      - Where is my order?
      - Has my parcel been sent yet?

transfer_to: [returns]
