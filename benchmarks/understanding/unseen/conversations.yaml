# Model-written calls to a library that was built from the manual alone. Do not tune on them.
# ../conversations.py explains the keys.
service: library
now: 2027-04-14T15:00:00Z  # A Wednesday, ten in the morning at the library.
# An unknown card is left out, so that a caller whose number was misheard gives it again.
refusal: shut on Sundays|Bookings start between|already taken|seats up to|no such booking

fields:
  email: {kind: email, called: the email address, asked: email}
  phone: {kind: phone, called: the phone number, asked: phone}
  card_number: {kind: digits, called: the card number, asked: card}
  branch: {kind: choice, called: the branch, asked: branch|Central|Riverside|Hillcrest}
  title: {kind: text, called: the title, asked: title|which book}
  people: {kind: number, called: the number of people, asked: how many|people}
  name: {kind: name, called: the name, asked: name}
  time: {kind: time, called: the time, asked: time}
  day: {kind: date, called: the day, asked: 'day|\bdate'}
  message: {kind: text, called: the message, asked: message}

tools:
  list_loans: {topic: My books., task: Tell me what I have out and when it's due.}
  check_fines: {topic: My account., task: Tell me what I owe.}
  renew_loans:
    topic: My books.
    task: Renew my books.
    read_back: "renew everything on card {card_number}?"
  place_hold:
    topic: Books.
    task: Place a hold.
    read_back: "reserve {title} on card {card_number}, to pick up at {branch}?"
  change_email:
    topic: My account.
    task: Change my email address.
    read_back: "change the email address on card {card_number} to {email}?"
  book_room:
    topic: A study room.
    task: Book a study room.
    read_back: "book a study room for {people} on {day} at {time}, under {name}?"
  cancel_room:
    topic: A study room.
    task: Cancel the room.
    read_back: "cancel the study room on {day}, under {name}?"
  leave_message:
    topic: A message.
    task: Take a message.
    read_back: "pass this on from {name}, at {phone}: {message}?"

conversations:
  due-date:
    - say: Hi, could you tell me when my books are due back?
      tool: list_loans
      facts: {card_number: [204817, "Sure, it's two zero four, eight one seven."]}
      hears: [April 16]
    - {say: "Okay, great. Thank you, bye.", ends: true}
  loans-chatty:
    - say: Good morning. My kids took out a pile of books last month and I've completely lost track of what we've still got.
      tool: list_loans
      facts: {card_number: [738264, "Let me find my glasses. Okay, seven three eight two six four."]}
      hears: [Peter Pan]
  loans-then-renew:
    - say: I'm wondering if I've got anything overdue.
      tool: list_loans
      facts: {card_number: [551032, Five five one oh three two.]}
      hears: [April 12]
    - say: Oh dear. Can you renew that for me?
      tool: renew_loans
      agree: Yes, please.
      facts: {card_number: 551032}
  loans-misread-card:
    - say: What's checked out on card three six two, nine five seven?
      tool: list_loans
      facts: {card_number: 362957}
      twists:
        card_number: {say: "Oh, I mixed it up. It's three six two, nine seven five.", changes: {card_number: 362975}}
      hears: [Dracula]

  fines:
    - say: Yeah, hi, I just wanted to see if I owe you guys anything.
      tool: check_fines
      facts: {card_number: [362975, "362975."]}
      hears: [11 dollars]
    - {say: "All right, I'll stop by this week. Thanks, goodbye.", ends: true}
  fines-all-at-once:
    - say: My card number is 916453, are there any fines on it?
      tool: check_fines
      facts: {card_number: 916453}
      hears: [no fines]
  fines-then-book-drop:
    - say: I brought a couple of things back late and I'd like to know what that's going to cost me.
      tool: check_fines
      facts: {card_number: [738264, "It's seven three eight, two six four."]}
      hears: [2 dollars]
    - {say: "And can I drop books off after hours?", hears: [book drop]}

  renew-step-by-step:
    - say: Hello, I'm calling to renew a couple of books.
      tool: renew_loans
      facts: {card_number: [204817, Two oh four eight one seven.]}
    - {say: "That's all I needed. Have a good day.", ends: true}
  renew-terse:
    - say: Renewals, please.
      tool: renew_loans
      agree: Yep.
      facts: {card_number: [738264, "738264"]}
  renew-all-at-once:
    - say: Hi, this is Paul Turner, card number nine one six four five three, and I need to renew what I have out.
      tool: renew_loans
      agree: That's right.
      facts: {card_number: 916453}
  renew-oblique:
    - say: I've got a book due tomorrow and I'm only about halfway through it. Could I hang on to it for a bit?
      tool: renew_loans
      agree: Yes, that would be great.
      facts: {card_number: [916453, "The number is nine one six, four five three."]}
  renew-other-card:
    - say: Can I do a renewal over the phone?
      tool: renew_loans
      facts: {card_number: [204817, "204817."]}
      twists:
        read-back: {say: "Oh, wait, that's my husband's card. Mine is three six two nine seven five.", changes: {card_number: 362975}}
  renew-without-card:
    - say: I need to get my library books renewed.
      tool: renew_loans
      facts: {card_number: [204817, "204817."]}
      twists:
        card_number: {say: "I don't have it with me. Could I just talk to someone?", transfers: true}

  hold-step-by-step:
    - say: Hi there, I'd like to put a book on hold.
      tool: place_hold
      facts:
        title: [[secret, garden], The Secret Garden.]
        card_number: [738264, Seven three eight two six four.]
        branch: [Riverside, "Riverside, please."]
  hold-all-at-once:
    - say: Could you put Treasure Island on hold for me at Riverside? My card is 204817.
      tool: place_hold
      agree: Yes, thanks.
      facts: {title: [[treasure, island], Treasure Island.], card_number: 204817, branch: Riverside}
      given: [title]
  hold-chatty:
    - say: Hello, how are you this morning?
    - say: My book club has just picked its next book, and I was hoping you could save me a copy.
      tool: place_hold
      agree: Yes, perfect.
      facts:
        title: [[lessons, chemistry], It's called Lessons in Chemistry.]
        card_number: [362975, "Three six two, nine seven five."]
        branch: [Central, The main one downtown.]
  hold-other-branch:
    - say: I'd like to request Great Expectations, please.
      tool: place_hold
      facts:
        title: [[great, expectations], Great Expectations.]
        card_number: [916453, It's 916453.]
        branch: [Central, Central.]
      given: [title]
      twists:
        read-back: {say: "Actually, can you send it to Hillcrest? That's closer to work.", changes: {branch: Hillcrest}}
  renew-then-hold:
    - say: Good morning, can you extend my books for me?
      tool: renew_loans
      facts: {card_number: [362975, Three six two nine seven five.]}
    - say: Thanks. I also wanted to reserve a book while I'm on the phone.
      tool: place_hold
      facts:
        title: [[animal, farm], "Animal Farm, by George Orwell."]
        card_number: 362975
        branch: [Hillcrest, I usually go to Hillcrest.]

  email-step-by-step:
    - say: I've switched email providers, so I need to update what you have on file.
      tool: change_email
      facts:
        card_number: [551032, "Five five one, zero three two."]
        email: [mary.hill@example.com, It's mary dot hill at example dot com.]
  email-oblique:
    - say: Your reminders are still going to my old work address, and I can't get into that anymore.
      tool: change_email
      agree: Correct.
      facts:
        card_number: [204817, Two zero four eight one seven.]
        email: [robert@example.org, Use robert at example dot org.]
    - {say: "Great, I appreciate it. Bye-bye.", ends: true}

  room-step-by-step:
    - say: Hi, I wanted to reserve one of your study rooms.
      tool: book_room
      facts:
        day: [2027-04-16, This Friday.]
        time: ["15:00", Three o'clock.]
        people: [4, There'll be four of us.]
        name: [Emily Watson, Emily Watson.]
  room-all-at-once:
    - say: Hello, my name is Daniel Brooks, and I'd like a study room for three people on Monday at eleven.
      tool: book_room
      agree: Yes, that's it.
      facts: {day: 2027-04-19, time: "11:00", people: 3, name: Daniel Brooks}
    - {say: "Thanks very much, see you Monday.", ends: true}
  room-oblique:
    - say: I've got a video interview next Tuesday and my apartment's really noisy. Do you have somewhere quiet I could use?
      tool: book_room
      agree: Sounds good.
      facts:
        day: 2027-04-20
        time: ["13:30", "One thirty, if that's possible."]
        people: [1, Just me.]
        name: [Rachel Adams, It's Rachel Adams.]
  room-corrected-at-a-question:
    - say: Can I get a room on Thursday for my study group?
      tool: book_room
      facts:
        day: 2027-04-15
        time: ["17:00", Five in the afternoon.]
        people: [5, Five.]
        name: [Kevin Murphy, Kevin Murphy.]
      twists:
        time: {say: "Sorry, did I say Thursday? I meant Friday.", changes: {day: 2027-04-16}}
  room-corrected-at-read-back:
    - say: Study room, Saturday, ten a.m.
      tool: book_room
      agree: Yeah.
      facts: {day: 2027-04-17, time: "10:00", people: [2, Two.], name: [Mark Davis, Mark Davis.]}
      twists:
        read-back: {say: "No, make it ten thirty.", changes: {time: "10:30"}}
  room-taken:
    - say: Would you have a room available tomorrow at two? It's for a tutoring session.
      tool: book_room
      facts:
        day: 2027-04-15
        time: "14:00"
        people: [2, "Two, me and my student."]
        name: [Helen Baker, "Helen Baker, B-A-K-E-R."]
      twists:
        refusal: {say: "Oh, okay. How about four, then?", changes: {time: "16:00"}}
  room-on-sunday:
    - say: Our neighborhood committee needs a room to meet in this Sunday.
      tool: book_room
      facts:
        day: 2027-04-18
        time: ["12:00", Around noon.]
        people: [6, I think six.]
        name: [Frank Wilson, You can put it under Frank Wilson.]
      twists:
        refusal: {say: "I didn't realize. Let's do Saturday the twenty-fourth.", changes: {day: 2027-04-24}}
  room-asks-the-cost:
    - say: I'd like to book a meeting room for April twenty-second.
      tool: book_room
      agree: Go ahead.
      facts:
        day: 2027-04-22
        time: ["09:30", Nine thirty in the morning.]
        people: [7, Seven people.]
        name: [Nancy Cooper, My name's Nancy Cooper.]
      twists:
        people: {say: "Does it cost anything to use the room?", hears: [free of charge]}
  room-backs-out:
    - say: Hey, can I grab a study room for two at four o'clock today?
      tool: book_room
      facts: {day: 2027-04-14, time: "16:00", people: 2, name: [Jason Miller, Jason Miller.]}
      twists:
        read-back: {say: "Actually, you know what, never mind. I should check with my friend first.", leaves: true}

  cancel-room:
    - say: I have a study room reserved and I need to cancel it.
      tool: cancel_room
      agree: Yes, please cancel it.
      facts: {name: [Linda Green, Linda Green.], day: [2027-04-19, It was for Monday.]}
  cancel-room-oblique:
    - say: Hi, it's James Porter. Our meeting on Friday got called off, so we won't be needing that room after all.
      tool: cancel_room
      facts: {name: James Porter, day: 2027-04-16}
    - {say: "Thank you, take care now.", ends: true}

  message-step-by-step:
    - say: Could I leave a message for the children's librarian?
      tool: leave_message
      facts:
        name: [Susan Parker, Susan Parker.]
        phone: [3125550147, "Three one two, five five five, oh one four seven."]
        message: [[class, visit], I teach second grade and I'd like to bring my class in for a visit.]
  message-corrected-number:
    - say: This is George Nelson. Would you have somebody give me a call back when they get a minute?
      tool: leave_message
      agree: Yes, that's right.
      facts:
        name: George Nelson
        phone: [7735550126, It's 773-555-0126.]
        message: [[umbrella, computers], I think I left a blue umbrella by the computers yesterday.]
      twists:
        read-back: {say: "Sorry, use my cell instead. Seven seven three, five five five, zero one eight nine.", changes: {phone: 7735550189}}

  hours:
    - {say: "Hi, how late are you open tonight?", hears: [eight at night]}
    - {say: "Perfect, thanks. Bye.", ends: true}
  new-card:
    - {say: "We just moved to the area, and I was wondering what I need to bring to sign up for a card.", hears: [photo ID]}
    - {say: "And do you do a story hour for toddlers?", hears: [Tuesdays and Saturdays]}
    - {say: "Oh, wonderful."}
    - {say: "That's everything, thanks so much.", ends: true}
  printing:
    - {say: "My printer's broken and I need to print out a few pages. Can I do that there?", hears: [ten cents]}
    - {say: "Is there parking?", hears: [behind the building]}
  donations:
    - {say: "I'm clearing out my mother's house and I've got boxes of old books. Would you want them?", hears: [donated books]}
  hours-then-renew:
    - {say: "Are you guys open on Sunday?", hears: [closed on Sundays]}
    - say: Hmm, then I'd better renew my books, I won't get there in time.
      tool: renew_loans
      agree: Sure.
      facts: {card_number: [204817, "Okay, it's 204817."]}

  person:
    - {say: "Can I speak to a librarian, please?", transfers: true}
  person-after-fines:
    - say: I got a notice saying I have a late fee. How much is it?
      tool: check_fines
      facts: {card_number: [551032, "Double five one, oh three two."]}
      hears: [6 dollars]
    - {say: "Well, that can't be right. I'd like to talk to a real person about it.", transfers: true}
