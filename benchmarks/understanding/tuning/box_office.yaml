# Model-written calls to a box office that was built from the manual alone.
# ../conversations.py explains the keys.
service: box_office
now: 2027-03-09T15:00:00Z  # A Tuesday.
refusal: closed on Mondays|no such booking

fields:
  booking_number: {kind: digits, called: the booking number, asked: booking number}
  email: {kind: email, called: the email address, asked: email}
  amount: {kind: number, called: the amount, asked: amount}
  tickets: {kind: number, called: the number of tickets, asked: how many}
  section: {kind: choice, called: the section, asked: orchestra|section}
  show: {kind: choice, called: the show, asked: which show|Hamlet}
  name: {kind: name, called: the name, asked: name}
  day: {kind: date, called: the day, asked: day|date}

tools:
  list_shows: {topic: Tickets., task: Tell me what is on.}
  find_booking: {topic: Tickets., task: Look up my booking.}
  book_tickets:
    topic: Tickets.
    task: Book tickets.
    read_back: "book {tickets} in the {section} for {show} on {day}, under {name}?"
  move_booking:
    topic: Tickets.
    task: Move my booking.
    read_back: "move booking {booking_number} to {day}?"
  cancel_booking:
    topic: Tickets.
    task: Cancel my booking.
    read_back: "cancel and refund booking {booking_number}?"
  resend_tickets:
    topic: Tickets.
    task: Send my tickets again.
    read_back: "send booking {booking_number} to {email}?"
  buy_voucher:
    topic: A gift voucher.
    task: Buy a gift voucher.
    read_back: "send a voucher for {amount} dollars to {email}?"

conversations:
  book-step-by-step:
    - say: Hi, I'd like to get some tickets, please.
      tool: book_tickets
      facts: {show: [Hamlet, Hamlet.], day: [2027-03-12, This Friday.], tickets: [2, "Two, please."], section: [orchestra, The orchestra.], name: [Julia Marsh, Julia Marsh.]}
  book-all-at-once:
    - say: Hello, this is Owen Price, could I have four balcony seats for Cabaret on Saturday?
      tool: book_tickets
      facts: {show: Cabaret, day: 2027-03-13, tickets: 4, section: balcony, name: Owen Price}
  book-terse:
    - say: Two for Hamlet, tomorrow.
      tool: book_tickets
      agree: Yep.
      facts: {show: Hamlet, day: 2027-03-10, tickets: 2, section: [balcony, Balcony], name: [Sam Doyle, Sam Doyle]}
  book-story-first:
    - say: My granddaughter's turning seven and she's mad about Cinderella, so I thought I'd take her along.
      tool: book_tickets
      agree: Yes, that's lovely, thank you.
      facts: {show: Cinderella, day: [2027-03-14, "Sunday, if you have it."], tickets: [2, Just the two of us.], section: [orchestra, "Downstairs, I think, so she can see."], name: [Edith Cole, It's Edith Cole.]}
  book-two-details-in-one-answer:
    - say: I was hoping to catch Cabaret before it closes.
      tool: book_tickets
      agree: Perfect.
      facts: {show: Cabaret, day: [2027-03-18, "March eighteenth, and there'll be three of us."], tickets: [3, Three.], section: [balcony, The balcony's fine.], name: [Priya Nair, Put them under Priya Nair.]}
  book-self-correction:
    - say: Can I get three tickets for Hamlet on Thursday, no sorry, Friday?
      tool: book_tickets
      facts: {show: Hamlet, day: 2027-03-12, tickets: 3, section: [orchestra, "Orchestra, please."], name: [Leo Brandt, "Leo Brandt, that's B-R-A-N-D-T."]}
  book-one-more-at-read-back:
    - say: I need four seats for Cinderella this Saturday.
      tool: book_tickets
      facts: {show: Cinderella, day: 2027-03-13, tickets: 4, section: [balcony, We'll go upstairs.], name: [Carla Diaz, My name's Carla Diaz.]}
      twists:
        read-back: {say: "Actually, make it five, my sister's coming too.", changes: {tickets: 5}}
  book-change-section:
    - say: Could you do me two in the balcony for the musical?
      tool: book_tickets
      agree: Go ahead.
      facts: {show: Cabaret, tickets: 2, section: balcony, day: [2027-03-20, Saturday the twentieth.], name: [Martin Shaw, Martin Shaw.]}
      twists:
        read-back: {say: "You know what, let's do the orchestra instead.", changes: {section: orchestra}}
  book-closed-day:
    - say: We'd like to come and see Hamlet on Monday.
      tool: book_tickets
      facts: {show: Hamlet, day: 2027-03-15, tickets: [6, There are six of us.], section: [balcony, Balcony.], name: [Ruth Allen, Ruth Allen.]}
      twists:
        refusal: {say: "Oh, right. Wednesday the seventeenth, then.", changes: {day: 2027-03-17}}
  book-asks-the-price:
    - say: Good afternoon, I'm after a couple of tickets for Cabaret.
      tool: book_tickets
      facts: {show: Cabaret, tickets: [2, Two.], day: [2027-03-11, Thursday night.], section: [balcony, "The balcony, then."], name: [Ian Foster, Ian Foster.]}
      twists:
        section: {say: "What's the difference in price?", hears: [forty dollars]}
  book-backs-out:
    - say: One orchestra seat for Hamlet tonight, please.
      tool: book_tickets
      facts: {show: Hamlet, day: 2027-03-09, tickets: 1, section: orchestra, name: [Nora Quinn, Nora Quinn.]}
      twists:
        read-back: {say: "Hmm, hold off for now, I'd better see if I can get a sitter.", leaves: true}
  book-backs-out-early:
    - say: Can I book over the phone?
      tool: book_tickets
      facts: {show: [Cinderella, The Cinderella one.], tickets: [2, Two.], section: [balcony, Balcony.], name: [Ted Lane, Ted Lane.], day: [2027-03-12, Friday.]}
      twists:
        day: {say: "Oh, never mind, I'll have to ask my wife.", leaves: true}
  book-after-small-talk:
    - say: Hi there, how are you today?
    - say: I'd like to reserve five seats for Cabaret on the nineteenth.
      tool: book_tickets
      agree: That's right.
      facts: {show: Cabaret, day: 2027-03-19, tickets: 5, section: [orchestra, In the orchestra if possible.], name: [Grace Kim, "Sure, it's Grace Kim."]}
    - {say: "Wonderful, thanks a lot. Bye now.", ends: true}
  book-then-parking:
    - say: My name is Victor Hale and I want two tickets to Cinderella.
      tool: book_tickets
      facts: {show: Cinderella, tickets: 2, name: Victor Hale, day: [2027-03-11, The day after tomorrow.], section: [orchestra, Orchestra.]}
    - {say: "And is there somewhere to leave the car?", hears: [Mill Street]}
  shows:
    - {say: "What have you got on this Saturday?", tool: list_shows, facts: {day: 2027-03-13}, hears: [March 13]}
    - {say: "And Sunday?", tool: list_shows, facts: {day: 2027-03-14}, hears: [March 14]}
  shows-then-book:
    - {say: "Is there anything on tomorrow night?", tool: list_shows, facts: {day: 2027-03-10}, hears: [March 10]}
    - say: Great, I'll take two for Cabaret.
      tool: book_tickets
      facts: {show: Cabaret, day: 2027-03-10, tickets: 2, section: [balcony, "Balcony, please."], name: [Alan Reed, Alan Reed.]}
  shows-no-day:
    - {say: "We're in town for a few days and wondered what's showing.", tool: list_shows, facts: {day: [2027-03-11, Probably Thursday.]}, hears: [March 11]}
    - {say: "Okay, we'll have a think. Thanks, bye.", ends: true}
  find:
    - {say: "I booked a while back and I can't for the life of me remember which night we're going.", tool: find_booking, facts: {booking_number: [48213, It's four eight two one three.]}, hears: [March 12]}
  find-all-at-once:
    - {say: "Could you check booking 70655 for me?", tool: find_booking, facts: {booking_number: 70655}, hears: [Cinderella]}
    - {say: "Oh, good."}
    - {say: "That's everything, thank you.", ends: true}
  find-wrong-number:
    - say: I just want to make sure my reservation's in the system.
      tool: find_booking
      facts: {booking_number: [31970, "31970"]}
      twists:
        refusal: {say: "Sorry, I misread it. 31907.", changes: {booking_number: 31907}}
      hears: [Cabaret]
  find-then-move:
    - {say: "Can you tell me what date my tickets are for?", tool: find_booking, facts: {booking_number: [31907, Three one nine oh seven.]}, hears: [March 18]}
    - {say: "Ah, I'm away then. Can we switch to the twentieth?", tool: move_booking, facts: {booking_number: 31907, day: 2027-03-20}}
  move:
    - say: Something's come up and I need to change my tickets to another evening.
      tool: move_booking
      agree: Yes please.
      facts: {booking_number: [48213, "48213."], day: [2027-03-19, March 19th.]}
  move-from-and-to:
    - {say: "My booking number is 70655, and I'd like to move it from Saturday to Sunday.", tool: move_booking, facts: {booking_number: 70655, day: 2027-03-14}}
  move-story:
    - say: My husband's been put on the late shift the night we're meant to come. Is there any way we could do another day?
      tool: move_booking
      facts: {booking_number: [31907, "Hang on, here it is, 31907."], day: [2027-03-21, "How about Sunday the twenty-first?"]}
  move-change-at-read-back:
    - say: Is it possible to swap my seats for Thursday?
      tool: move_booking
      facts: {booking_number: [70655, Seven oh six double five.], day: 2027-03-11}
      twists:
        read-back: {say: "Oh wait, Thursday's no good. Friday.", changes: {day: 2027-03-12}}
  cancel:
    - {say: "I need to cancel a booking, please.", tool: cancel_booking, agree: "Yes, cancel it.", facts: {booking_number: [48213, 4 8 2 1 3]}}
    - {say: "Thanks for your help, have a good one.", ends: true}
  cancel-story:
    - {say: "The kids have both got chickenpox, so I'm afraid we're not going to make it on Saturday.", tool: cancel_booking, facts: {booking_number: [70655, The number's 70655.]}}
  cancel-all-at-once:
    - {say: "Hi, could I get my money back on order 31907?", tool: cancel_booking, agree: Please do., facts: {booking_number: 31907}}
  cancel-becomes-move:
    - say: I'd like to give back my Hamlet tickets.
      tool: cancel_booking
      facts: {booking_number: [48213, "48213"]}
      twists:
        read-back: {leaves: true}
    - {say: "Actually, no, could I move them to Sunday instead?", tool: move_booking, facts: {booking_number: 48213, day: 2027-03-14}}
  resend:
    - say: I bought tickets last week but nothing's turned up in my inbox.
      tool: resend_tickets
      facts: {booking_number: [70655, "70655."], email: [kate.moss@example.com, kate dot moss at example dot com]}
  resend-all-at-once:
    - {say: "Could you send the tickets for booking 48213 to dan@example.org?", tool: resend_tickets, agree: Correct., facts: {booking_number: 48213, email: dan@example.org}}
  resend-other-address:
    - say: I think I deleted my tickets by accident.
      tool: resend_tickets
      facts: {booking_number: [31907, It's 31907.], email: [joy@example.com, It's joy@example.com.]}
      twists:
        read-back: {say: "Sorry, use my work one, joy@example.org.", changes: {email: joy@example.org}}
  voucher:
    - say: Do you do gift vouchers? I'd like to get one for my mother.
      tool: buy_voucher
      facts: {amount: [75, Seventy-five dollars.], email: [pat@example.com, pat at example dot com]}
  voucher-oblique:
    - say: A colleague's retiring and we wanted to get her something she can spend on any show.
      tool: buy_voucher
      agree: Sounds good.
      facts: {amount: [120, We've collected a hundred and twenty.], email: [lin.wu@example.com, Send it to lin.wu@example.com.]}
  voucher-change-amount:
    - say: I'd like a $50 gift card, please.
      tool: buy_voucher
      facts: {amount: 50, email: [rob@example.net, rob@example.net]}
      twists:
        read-back: {say: "Let's make it eighty, actually.", changes: {amount: 80}}
    - {say: "Brilliant, cheers. Goodbye.", ends: true}
  start-time:
    - {say: "What time does the curtain go up tonight?", hears: [half past seven]}
    - {say: "Got it, thanks, see you later.", ends: true}
  wheelchair-then-book:
    - {say: "My father uses a wheelchair, will he be able to get in?", hears: [step-free]}
    - say: Good, then two in the orchestra for Hamlet on Sunday, please.
      tool: book_tickets
      facts: {show: Hamlet, day: 2027-03-14, tickets: 2, section: orchestra, name: [Ben Carter, Ben Carter.]}
  bar-and-price:
    - {say: "Quick question, is there a bar?", hears: [drinks and snacks]}
    - {say: "And what do seats go for?", hears: [forty dollars]}
  parking:
    - {say: "Hello, we're driving in on Friday, what's the parking like?", hears: [Mill Street]}
    - {say: "Oh, that's handy."}
    - {say: "No, that's it. Bye.", ends: true}
  book-then-voucher:
    - say: Three balcony tickets for Cinderella on March 21st, under Mia Torres.
      tool: book_tickets
      facts: {show: Cinderella, day: 2027-03-21, tickets: 3, section: balcony, name: Mia Torres}
    - say: While I've got you, can I get a gift voucher as well?
      tool: buy_voucher
      facts: {amount: [40, Forty.], email: [mia@example.com, mia at example dot com]}
