# Model-written calls to the courier, written before any tuning. They are run only to score: do not
# read their transcripts to mend a fault. ../conversations.py explains the keys.
service: courier
now: 2027-06-16T10:00:00Z  # A Wednesday.
refusal: There is no van

fields:
  tracking_number: {kind: digits, called: the tracking number, asked: tracking}
  phone: {kind: phone, called: the phone number, asked: phone}
  email: {kind: email, called: the email address, asked: email}
  postcode: {kind: postcode, called: the postcode, asked: postcode}
  name: {kind: name, called: the name, asked: name}
  size: {kind: choice, called: the size, asked: size}
  parcels: {kind: number, called: the number of parcels, asked: how many}
  value: {kind: number, called: the value, asked: worth|value}
  time: {kind: time, called: the time, asked: time}
  day: {kind: date, called: the day, asked: \bday|date}
  instructions: {kind: text, called: the instructions, asked: driver|instructions}

tools:
  track_parcel: {topic: A delivery., task: Tell me where it is.}
  redeliver: {topic: A delivery., task: Deliver it on another day., read_back: "have parcel {tracking_number} delivered on {day}?"}
  instruct_driver:
    topic: A delivery.
    task: Give the driver a note.
    read_back: "For parcel {tracking_number}, shall I tell the driver: {instructions}?"
  quote: {topic: Sending a parcel., task: Give me a price.}
  collection_times: {topic: Sending a parcel., task: Tell me the times.}
  book_collection:
    topic: Sending a parcel.
    task: Book a collection.
    read_back: "collection from {name} at {postcode}, on {day} at {time}, with a parcel count of {parcels}?"
  claim_damage:
    topic: A claim.
    task: Open a claim.
    read_back: "claim for £{value} on parcel {tracking_number}, and write to {email}?"
  request_call: {topic: A call back., task: Have someone call me back., read_back: "depot to ring {name} on {phone}?"}

conversations:
  c01:
    - say: I'm trying to find out where my package has got to.
      tool: track_parcel
      facts: {tracking_number: ["482913", "It's 482913."]}
      hears: [out for delivery]
  c02:
    - say: Tracking 268447.
      tool: track_parcel
      facts: {tracking_number: "268447"}
      hears: [left our hub]
    - {say: "Smashing, cheers, bye now.", ends: true}
  c03:
    - say: Morning. My daughter posted me a birthday present on Monday and there's been no sign of it, so I thought I'd better chase it up.
      tool: track_parcel
      facts: {tracking_number: ["730056", "Hang on, here we are. Seven three, double oh, five six."]}
      hears: [Leeds depot]
  c04:
    - say: Has parcel 555123 been delivered yet?
      tool: track_parcel
      facts: {tracking_number: "555123"}
      hears: [no parcel]
  c05:
    - say: Could you check on a parcel for me?
      tool: track_parcel
      facts: {tracking_number: ["904371", Nine zero four three seven one.]}
      hears: [Bristol depot]
    - say: Oh bother. Can you bring it out again on Saturday?
      tool: redeliver
      facts: {tracking_number: "904371", day: 2027-06-19}
  c06:
    - say: I've come home to one of your sorry we missed you cards.
      tool: redeliver
      agree: Yes, lovely.
      facts:
        tracking_number: ["730056", 730 056]
        day: [2027-06-18, I'm in all day Friday.]
  c07:
    - say: Please redeliver 904371 tomorrow.
      tool: redeliver
      agree: Yeah.
      facts: {tracking_number: "904371", day: 2027-06-17}
  c08:
    - say: I'm not going to be home for my delivery, can it come on the 22nd instead?
      tool: redeliver
      facts:
        day: 2027-06-22
        tracking_number: ["268447", "The number is two six eight, four four seven."]
      twists:
        read-back: {say: "Sorry, I've got that wrong, I mean the 24th.", changes: {day: 2027-06-24}}
  c09:
    - say: I need my parcel redelivered on Sunday.
      tool: redeliver
      facts:
        day: 2027-06-20
        tracking_number: ["730056", "730056"]
      twists:
        refusal: {say: "Right, make it the Monday.", changes: {day: 2027-06-21}}
  c10:
    - say: Hiya, I was out when the driver came.
      tool: redeliver
      facts:
        tracking_number: ["904371", "904371, I think."]
        day: [2027-06-19, "Saturday, please."]
      twists:
        day: {say: "Hang on, what hours is the depot open?", hears: [eight to six]}
  c11:
    - say: Can I rearrange a delivery?
      tool: redeliver
      facts:
        tracking_number: ["730056", Seven three zero zero five six.]
        day: [2027-06-17, Thursday.]
      twists:
        read-back: {say: "Actually no, don't bother, I'll go and fetch it myself.", leaves: true}
  c12:
    - say: I've got a delivery coming and I'd like to give the driver a note.
      tool: instruct_driver
      facts:
        tracking_number: ["482913", Four eight two nine one three.]
        instructions: [[side gate, green bin], "The doorbell doesn't work, so go through the side gate and put it behind the green bin."]
  c13:
    - say: It's about parcel 268447. Could you tell the driver to leave it with the neighbour?
      tool: instruct_driver
      agree: That's it.
      facts:
        tracking_number: "268447"
        instructions: [[leave it with the neighbo], Leave it with the neighbour.]
      given: [instructions]
  c14:
    - say: Can I add some delivery instructions?
      tool: instruct_driver
      facts:
        tracking_number: ["482913", "482 913"]
        instructions: [[ring me, outside, dog], "Please ring me when you're outside and don't knock, because it sets the dog off."]
    - {say: "You've been very helpful, have a good afternoon.", ends: true}
  c15:
    - say: What would it cost me to send two large boxes?
      tool: quote
      facts: {size: large, parcels: "2"}
      hears: [£24]
  c16:
    - say: I'm just after a price, really.
      tool: quote
      facts:
        size: [small, "Oh, it's only small."]
        parcels: ["1", Just the one.]
      hears: [£4]
    - {say: "Oh, that's not bad."}
  c17:
    - say: How much for three medium parcels?
      tool: quote
      facts: {size: medium, parcels: "3"}
      hears: [£21]
    - say: Go on then, can you collect them on Friday?
      tool: book_collection
      facts:
        parcels: "3"
        day: 2027-06-18
        name: [Alice Cooper, Alice Cooper.]
        postcode: [LS6 2QT, LS6 2QT]
        time: ["10:00", Ten o'clock.]
  c18:
    - say: What pickup slots have you got for Monday?
      tool: collection_times
      facts: {day: 2027-06-21}
      hears: [21 June, "1:30"]
    - say: Book me the second one, please.
      tool: book_collection
      facts:
        day: 2027-06-21
        time: "13:30"
        name: [Henry Walsh, It's under Henry Walsh.]
        postcode: [N1 9GU, "N one, nine G U."]
        parcels: ["2", There are two.]
  c19:
    - say: I've got a parcel that needs picking up.
      tool: book_collection
      facts:
        name: [Lucy Shaw, Lucy Shaw.]
        postcode: [BS8 1TH, It's BS8 1TH.]
        parcels: ["1", One.]
        day: [2027-06-17, Tomorrow.]
        time: ["12:00", Midday.]
  c20:
    - say: Hi, it's Martin Webb at M20 4WX, I need four boxes collecting on Friday at 5 pm.
      tool: book_collection
      agree: Spot on.
      facts: {name: Martin Webb, postcode: M20 4WX, parcels: "4", day: 2027-06-18, time: "17:00"}
  c21:
    - say: We're moving my mother into a flat and there's a load of her things I want to send on ahead, so I wondered if you could come and get them.
      tool: book_collection
      agree: Yes, that's all correct.
      facts:
        name: [Diana Price, Put it under Diana Price.]
        postcode: [YO31 7EX, "YO31 7EX."]
        parcels: ["6", "Six, I think. Yes, six."]
        day: [2027-06-25, The twenty-fifth of June.]
        time: ["13:30", Half past one.]
  c22:
    - say: Collection please, Saturday, 8am.
      tool: book_collection
      facts:
        day: 2027-06-19
        time: "08:00"
        name: [Jack Mason, Jack Mason]
        postcode: [E2 8AA, e2 8aa]
        parcels: ["5", "5"]
  c23:
    - say: I'd like to arrange for some packages to be collected.
      tool: book_collection
      facts:
        name: [Grace Holt, "Grace Holt, H-O-L-T."]
        postcode: [CB4 3AH, CB4 3AH]
        parcels: ["2", A couple.]
        day: [2027-06-18, "Friday at ten, if possible."]
        time: ["10:00", Ten.]
  c24:
    - say: Can you collect two parcels tomorrow at ten?
      tool: book_collection
      facts:
        parcels: "2"
        day: 2027-06-17
        time: "10:00"
        name: [Simon Page, My name is Simon Page.]
        postcode: [G12 8QQ, G12 8QQ.]
      twists:
        read-back: {say: "Oh wait, there's three parcels, not two.", changes: {parcels: "3"}}
  c25:
    - say: I want to send something to my brother.
      tool: book_collection
      facts:
        name: [Ruth Palmer, Ruth Palmer.]
        postcode: [SW9 6DE, "S W nine, six D E."]
        parcels: ["1", It's a single box.]
        day: [2027-06-22, Tuesday.]
        time: ["08:00", Eight in the morning.]
      twists:
        read-back: {say: "Thinking about it, five in the afternoon would be better.", changes: {time: "17:00"}}
  c26:
    - say: Could a van come round on Monday at noon for one parcel?
      tool: book_collection
      facts:
        day: 2027-06-21
        time: "12:00"
        parcels: "1"
        name: [Adam Fox, Adam Fox.]
        postcode: [B15 2TT, B15 2TT]
      twists:
        refusal: {say: "I'll have the earliest.", changes: {time: "10:00"}}
  c27:
    - say: I need a pickup on Thursday, sorry, I mean Friday.
      tool: book_collection
      facts:
        day: 2027-06-18
        name: [Claire Wood, This is Claire Wood speaking.]
        postcode: [NE1 7RU, NE1 7RU.]
        parcels: ["3", "Two, no, three of them."]
        time: ["13:30", "1:30"]
  c28:
    - say: I'd like to book a courier.
      tool: book_collection
      facts:
        name: [Harry Dean, Harry Dean.]
        postcode: [OX2 6HT, The postcode's OX2 6HT.]
        parcels: ["1", Only one.]
        day: [2027-06-19, This Saturday.]
        time: ["10:00", About ten.]
      twists:
        parcels: {say: "Is there a limit on how much they can weigh?", hears: [thirty kilos]}
  c29:
    - say: Can somebody come and collect a return?
      tool: book_collection
      facts:
        name: [Emma Lane, Emma Lane.]
        parcels: ["1", One parcel.]
        day: [2027-06-17, Tomorrow.]
        time: ["10:00", Ten.]
      twists:
        postcode: {say: "Ah, I don't know it. Never mind, I'll do it online.", leaves: true}
  c30:
    - say: I've a few boxes to go out.
      tool: book_collection
      facts:
        name: [Victor Nash, Victor Nash.]
        postcode: [L3 5UX, L3 5UX.]
        parcels: ["4", Four.]
        time: ["17:00", Five.]
      twists:
        day: {say: "This is taking ages, put me through to a real person.", transfers: true}
  c31:
    - say: The vase I ordered turned up in about fifty pieces.
      tool: claim_damage
      facts:
        tracking_number: ["115902", One one five nine oh two.]
        value: ["45", It cost forty-five pounds.]
        email: [kate.bell@example.com, kate dot bell at example dot com]
  c32:
    - say: I'd like to make a damage claim for £120 on parcel 115902.
      tool: claim_damage
      agree: Please do.
      facts:
        tracking_number: "115902"
        value: "120"
        email: [tim7@example.net, It's tim7@example.net.]
  c33:
    - say: My box was crushed when it got here and I want my money back.
      tool: claim_damage
      facts:
        tracking_number: ["115902", "115902"]
        value: ["60", About sixty quid.]
        email: [rose@example.org, rose at example dot org]
      twists:
        read-back: {say: "No, hold on, I've found the receipt, it was seventy-five pounds.", changes: {value: "75"}}
  c34:
    - say: Something's been broken in transit.
      tool: claim_damage
      facts:
        tracking_number: ["115902", 115 902.]
        value: ["30", "£30"]
        email: [ben@example.com, ben@example.com]
      twists:
        read-back: {leaves: true}
    - say: No, leave that, just get the depot to give me a ring instead.
      tool: request_call
      facts:
        name: [Ben Carter, Ben Carter.]
        phone: ["01134960321", 0113 496 0321]
  c35:
    - say: Would you ask someone at the depot to phone me?
      tool: request_call
      facts:
        name: [Joan Fisher, Joan Fisher.]
        phone: ["02079460958", "Oh two oh, seven nine four six, oh nine five eight."]
  c36:
    - say: Andrew Marsh here, can I get a call back on 0161 496 0745?
      tool: request_call
      agree: Yes, thanks.
      facts: {name: Andrew Marsh, phone: "01614960745"}
    - say: And while I've got you, where's parcel 482913?
      tool: track_parcel
      facts: {tracking_number: "482913"}
      hears: [out for delivery]
  c37:
    - say: I'd like a callback, please.
      tool: request_call
      facts:
        name: [Sophie Hunt, I'm Sophie Hunt.]
        phone: ["01174960288", You can get me on 0117 496 0288.]
      twists:
        read-back: {say: "Oh, that's my old number. It's 0117 496 0533.", changes: {phone: "01174960533"}}
  c38:
    - {say: "Hello there, are you keeping well?"}
    - {say: "What's the heaviest parcel you'll take?", hears: [thirty kilos]}
    - {say: "Right you are, thanks ever so much, cheerio.", ends: true}
  c39:
    - {say: "I want to complain to an actual member of staff.", transfers: true}
  c40:
    - say: When would you be able to collect?
      tool: collection_times
      facts: {day: [2027-06-18, The day after tomorrow.]}
      hears: [18 June]
    - {say: "What about Saturday?", tool: collection_times, facts: {day: 2027-06-19}, hears: [19 June]}
