description: Answers the courier's phone line.
greeting: Hello, you're through to Heron Parcels. How can I help?
instructions: You answer the phone at Heron Parcels, a courier. Keep your replies short.

use:
  - agent: deliveries
    name: ask_deliveries
    topic: a delivery
    description: Tracking a parcel, having it delivered on another day, and notes for the driver.
    examples:
      - Where is my parcel?
      - I'd like to track a package.
      - When will my order arrive?
      - I missed my delivery.
      - Can you deliver it on another day?
      - I need to arrange a redelivery.
      - I want to leave instructions for the driver.
      - Tell the driver where to put my parcel.

  - agent: sending
    name: ask_sending
    topic: sending a parcel
    description: Prices, collection times, and booking a collection.
    examples:
      - I'd like to send a parcel.
      - Can you pick up a package from my house?
      - I want to book a collection.
      - What times can you collect on Monday?
      - How much does it cost to send a box?
      - What is the price for a large parcel?

  - agent: problems
    name: ask_problems
    topic: a claim or a call back
    description: Claims for damaged parcels, and asking the depot to call back.
    examples:
      - My parcel arrived damaged.
      - The thing inside was broken.
      - I want to claim compensation.
      - Could the depot call me back?
      - Please have someone ring me.

replies:
  - examples: ["When is the depot open?", "What are your opening hours?", "What time do you shut?"]
    say: The depot is open from eight to six, Monday to Saturday.
  - examples: ["How heavy can a parcel be?", "Is there a weight limit?", "What is the maximum weight?"]
    say: A parcel may weigh up to thirty kilos.
