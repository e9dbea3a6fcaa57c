# Model-written calls to the bundled clinic, written before any tuning. This set is tuned on.
# ../conversations.py explains the keys.
service: ../../../configs/clinic
now: 2027-03-09T15:00:00Z  # A Tuesday.
refusal: is not free|I have nothing on

fields:
  birth_date: {kind: birth_date, called: the date of birth, asked: birth|born}
  phone: {kind: phone, called: the phone number, asked: phone|number}
  email: {kind: email, called: the email address, asked: email}
  name: {kind: name, called: the name, asked: name}
  treatment: {kind: choice, called: the treatment, asked: check-up|treatment}
  time: {kind: time, called: the time, asked: time}
  day: {kind: date, called: the day, asked: day|date}
  message: {kind: text, called: the message, asked: message}

tools:
  free_times: {topic: An appointment., task: Tell me what times are free.}
  find_appointment: {topic: An appointment., task: Tell me when my appointment is.}
  book_appointment:
    topic: An appointment.
    task: Book an appointment.
    read_back: "book a {treatment} for {name}, born {birth_date}, on {day} at {time}?"
  move_appointment:
    topic: An appointment.
    task: Move my appointment.
    read_back: "move the appointment for {name}, born {birth_date}, to {day} at {time}?"
  cancel_appointment:
    topic: An appointment.
    task: Cancel my appointment.
    read_back: "cancel the appointment for {name}, born {birth_date}?"
  leave_message:
    topic: A message.
    task: Take a message.
    read_back: "leave this message from {name}, on {phone}: {message}?"
  send_forms: {topic: The forms., task: Send me the forms., read_back: "send the forms to {email}?"}

conversations:
  book-step-by-step:
    - say: I'd like to make an appointment, please.
      tool: book_appointment
      facts:
        name: [Laura Bennett, Laura Bennett.]
        birth_date: [1984-07-19, "July nineteenth, 1984."]
        treatment: [check-up, Just a check-up.]
        day: [2027-03-11, Thursday.]
        time: ["10:30", "10:30"]
  book-all-at-once:
    - say: Hello, this is Ana Ruiz, born 2 May 1980, can I book a cleaning on Friday at 9?
      tool: book_appointment
      facts: {name: Ana Ruiz, birth_date: 1980-05-02, treatment: cleaning, day: 2027-03-12, time: "09:00"}
  book-terse:
    - say: Cleaning, tomorrow.
      tool: book_appointment
      agree: Yep.
      facts:
        treatment: cleaning
        day: 2027-03-10
        name: [Mark Evans, Mark Evans]
        birth_date: [1990-12-25, 12/25/1990]
        time: ["14:00", Two.]
  book-story-first:
    - say: So I was eating popcorn last night and a bit of my back tooth came off, and I think it's going to need a filling. Could you fit me in?
      tool: book_appointment
      agree: Yes, that'd be great, thank you.
      facts:
        treatment: filling
        name: [Rachel Green, My name's Rachel Green.]
        birth_date: [1969-02-11, I was born on the eleventh of February 1969.]
        day: [2027-03-10, "Tomorrow, if you can."]
        time: ["15:30", Half past three.]
  book-for-a-child:
    - say: Hi there, I'm calling to get my son in for a check-up.
      tool: book_appointment
      facts:
        treatment: check-up
        name: [Oliver Grant, His name is Oliver Grant.]
        birth_date: [2016-09-30, "September 30th, 2016."]
        day: [2027-03-19, "How about Friday the nineteenth?"]
        time: ["16:00", "He gets out of school at three, so four o'clock."]
  book-two-details-in-one-answer:
    - say: Could I get my teeth whitened?
      tool: book_appointment
      agree: Perfect.
      facts:
        treatment: whitening
        name: [James Porter, "James Porter, and my birthday's April 8th, 1995."]
        birth_date: [1995-04-08, "April 8th, 1995."]
        day: [2027-03-16, March sixteenth at eleven.]
        time: ["11:00", Eleven in the morning.]
  book-older-caller:
    - say: Good morning dear, it's been rather a long while since I saw the dentist and I suppose I ought to come in.
      tool: book_appointment
      agree: That's right, yes.
      facts:
        name: [Margaret Hill, It's Margaret Hill.]
        birth_date: [1948-10-21, "The twenty-first of October, forty-eight."]
        treatment: [check-up, "Oh, only a check-up, I think."]
        day: [2027-03-12, Friday would be lovely.]
        time: ["09:00", Nine o'clock.]
  book-with-spelled-name:
    - say: I need to schedule a cleaning for Thursday at 2 pm.
      tool: book_appointment
      facts:
        treatment: cleaning
        day: 2027-03-11
        time: "14:00"
        name: [Peter Novak, "Peter Novak, that's N-O-V-A-K."]
        birth_date: [1977-08-15, Eight fifteen seventy-seven.]
  book-change-time-at-read-back:
    - say: Can I book a check-up for Friday at eleven?
      tool: book_appointment
      facts:
        treatment: check-up
        day: 2027-03-12
        time: "11:00"
        name: [Helen Ward, Helen Ward.]
        birth_date: [1992-01-17, January 17 1992]
      twists:
        read-back: {say: "Actually, could we make it two o'clock instead?", changes: {time: "14:00"}}
  book-change-day-at-read-back:
    - say: My name is George Adams and I need a filling done.
      tool: book_appointment
      agree: Go ahead.
      facts:
        name: George Adams
        treatment: filling
        birth_date: [1961-03-27, 27 March 1961.]
        day: [2027-03-11, This Thursday.]
        time: ["10:30", Ten thirty.]
      twists:
        read-back: {say: "Oh no, I'm working Thursday. Friday, sorry.", changes: {day: 2027-03-12}}
  book-self-correction:
    - say: I'd like a cleaning on Wednesday, no sorry, Thursday.
      tool: book_appointment
      facts:
        treatment: cleaning
        day: 2027-03-11
        name: [Nina Patel, This is Nina Patel.]
        birth_date: [1999-06-05, "June fifth, ninety-nine."]
        time: ["16:00", "Three thirty, or no, make it four."]
  book-correct-birth-year:
    - say: Hi, I want to set up an exam with the dentist.
      tool: book_appointment
      facts:
        treatment: check-up
        name: [Kevin Ross, Kevin Ross.]
        birth_date: [1986-11-20, "November 20th, 1986."]
        day: [2027-03-23, The twenty-third.]
        time: ["09:00", 9am]
      twists:
        read-back: {say: "Sorry, I gave you the wrong year, I was born in 1987.", changes: {birth_date: 1987-11-20}}
  book-taken-slot:
    - say: Could you put me down for a cleaning on Monday at nine in the morning?
      tool: book_appointment
      facts:
        treatment: cleaning
        day: 2027-03-15
        time: "09:00"
        name: [Emily Stone, "Sure, it's Emily Stone."]
        birth_date: [1983-04-26, "April 26, 1983."]
      twists:
        refusal: {say: The first one., changes: {time: "10:30"}}
  book-closed-day:
    - say: I was hoping to come in on Saturday for a check-up.
      tool: book_appointment
      facts:
        treatment: check-up
        day: 2027-03-13
        name: [Brian Cook, Brian Cook.]
        birth_date: [1970-12-01, "December first, 1970."]
        time: ["11:00", Around eleven.]
      twists:
        refusal: {say: "Oh, okay. Monday then.", changes: {day: 2027-03-15}}
  book-side-question:
    - say: I need an appointment with the hygienist.
      tool: book_appointment
      facts:
        treatment: cleaning
        name: [Sarah Young, Sarah Young.]
        birth_date: [1979-09-13, "Thirteenth of September, 1979."]
        day: [2027-03-12, Let's say Friday.]
        time: ["16:00", Four in the afternoon.]
      twists:
        time: {say: "What time do you close?", hears: [nine to five]}
  book-asks-what-is-free:
    - say: Book me in for a filling on Monday, please.
      tool: book_appointment
      facts:
        treatment: filling
        day: 2027-03-15
        name: [Daniel Wright, Daniel Wright.]
        birth_date: [1994-02-28, "February 28th, 1994."]
        time: ["16:00", The last one.]
      twists:
        time: {say: "What have you got free?", hears: ["10:30"]}
  book-backs-out-at-read-back:
    - say: I'm thinking of getting whitening done on Thursday at four.
      tool: book_appointment
      facts:
        treatment: whitening
        day: 2027-03-11
        time: "16:00"
        name: [Lisa Turner, Lisa Turner.]
        birth_date: [1991-07-07, "July 7, 1991."]
      twists:
        read-back: {say: "Hmm, you know what, let me check with work first and I'll call you back.", leaves: true}
  book-backs-out-early:
    - say: Can I get an appointment?
      tool: book_appointment
      facts:
        name: [Paul King, Paul King.]
        birth_date: [1966-05-16, "May 16, 1966."]
        treatment: [check-up, A check-up.]
        day: [2027-03-11, Thursday.]
        time: ["11:00", Eleven.]
      twists:
        day: {say: "Oh, forget it, I don't have my calendar with me.", leaves: true}
  book-asks-for-a-person:
    - say: I've got a cavity that needs seeing to.
      tool: book_appointment
      facts:
        treatment: filling
        name: [Karen Scott, Karen Scott.]
        day: [2027-03-10, Tomorrow.]
        time: ["09:00", Nine.]
      twists:
        birth_date: {say: "I'd rather just speak to somebody, if that's okay.", transfers: true}
  free-times:
    - say: Do you have any openings on Monday?
      tool: free_times
      facts: {day: 2027-03-15}
      hears: ["March 15", "10:30"]
    - {say: "And what about Thursday?", tool: free_times, facts: {day: 2027-03-11}, hears: [March 11]}
  free-times-then-book:
    - say: What's available tomorrow?
      tool: free_times
      facts: {day: 2027-03-10}
      hears: [March 10]
    - say: I'll take the ten thirty, please.
      tool: book_appointment
      facts:
        day: 2027-03-10
        time: "10:30"
        name: [Chris Morgan, Chris Morgan.]
        birth_date: [1985-10-14, "October 14th, 1985."]
        treatment: [cleaning, It's for a cleaning.]
  free-times-no-day:
    - say: I was just wondering when you've got space.
      tool: free_times
      facts: {day: [2027-03-11, The day after tomorrow.]}
      hears: [March 11]
    - {say: "Lovely, thanks so much, you have a nice day now.", ends: true}
  find:
    - say: I've lost my little card and I can't remember when I'm supposed to come in.
      tool: find_appointment
      facts:
        name: [Susan Miller, Susan Miller.]
        birth_date: [1952-05-03, "The third of May, fifty-two."]
      hears: [March 17, "11:00"]
  find-all-at-once:
    - say: David Chen here, date of birth November 2nd 1988. When's my appointment?
      tool: find_appointment
      facts: {name: David Chen, birth_date: 1988-11-02}
      hears: [March 15, "2:00"]
    - {say: Wow. Okay.}
    - {say: "That's all I needed, bye.", ends: true}
  find-nobody:
    - say: Can you check if I have anything booked?
      tool: find_appointment
      facts:
        name: [Robert Frost, Robert Frost.]
        birth_date: [1974-03-26, "March 26, 1974."]
      hears: [can't find]
  find-then-move:
    - say: Hi, could you remind me what day my cleaning is?
      tool: find_appointment
      facts:
        name: [Maria Lopez, I'm Maria Lopez.]
        birth_date: [1975-06-14, "June 14th, 1975."]
      hears: [March 15]
    - say: Ah, that's no good. Can we move it to Friday?
      tool: move_appointment
      facts:
        name: Maria Lopez
        birth_date: 1975-06-14
        day: 2027-03-12
        time: ["14:00", "Two p.m., please."]
  move:
    - say: Something's come up at work and I need to reschedule.
      tool: move_appointment
      agree: Yes please.
      facts:
        name: [Tom Baker, Tom Baker.]
        birth_date: [2001-01-23, "January twenty-third, two thousand one."]
        day: [2027-03-19, March 19th.]
        time: ["15:30", "3:30"]
  move-from-and-to:
    - say: This is David Chen. I'd like to change my appointment from Monday to Thursday at 11.
      tool: move_appointment
      facts:
        name: David Chen
        day: 2027-03-11
        time: "11:00"
        birth_date: [1988-11-02, 2 November 1988]
  move-taken-slot:
    - say: Is it possible to switch my appointment to Monday at two?
      tool: move_appointment
      facts:
        day: 2027-03-15
        time: "14:00"
        name: [Susan Miller, The name is Susan Miller.]
        birth_date: [1952-05-03, "May 3rd, 1952."]
      twists:
        refusal: {say: "Half three is fine.", changes: {time: "15:30"}}
  cancel:
    - say: I need to cancel my appointment.
      tool: cancel_appointment
      agree: Yes, cancel it.
      facts:
        name: [Maria Lopez, Maria Lopez.]
        birth_date: [1975-06-14, 6/14/75]
    - {say: "Thanks for your help, take care.", ends: true}
  cancel-story:
    - say: Hi, it's Tom Baker. I've come down with the flu, so I'm afraid I won't be able to come in next week.
      tool: cancel_appointment
      facts:
        name: Tom Baker
        birth_date: [2001-01-23, 23rd of January 2001.]
  cancel-becomes-move:
    - say: Please take my filling off the calendar.
      tool: cancel_appointment
      facts:
        name: [David Chen, David Chen.]
        birth_date: [1988-11-02, "November second, eighty-eight."]
      twists:
        read-back: {leaves: true}
    - say: Wait, no, can I move it to Friday instead?
      tool: move_appointment
      facts:
        name: David Chen
        birth_date: 1988-11-02
        day: 2027-03-12
        time: ["10:30", Half past ten.]
  message:
    - say: Can I leave a message for Doctor Shah?
      tool: leave_message
      facts:
        name: [Amy Clark, Amy Clark.]
        phone: ["4155550132", 415-555-0132]
        message: [[filling, sore, cold], "The filling she did last week is still sore when I drink anything cold, and I'd like to know if that's normal."]
  message-that-sounds-like-a-request:
    - say: I'd like somebody to call me back, please.
      tool: leave_message
      agree: Correct.
      facts:
        name: [Frank Harris, It's Frank Harris.]
        phone: ["2125550187", "Two one two, five five five, oh one eight seven."]
        message: [[cancel, appointment, charged], I had to cancel my appointment on Friday and I think I was charged for it by mistake.]
  message-all-at-once:
    - say: This is Julia Reed on 312 555 0164. Please tell the dentist that my crown has come loose.
      tool: leave_message
      facts:
        name: Julia Reed
        phone: "3125550164"
        message: [[crown, loose], My crown has come loose.]
      given: [message]
  message-correct-number:
    - say: Could you take a message?
      tool: leave_message
      facts:
        name: [Steven Hall, Steven Hall.]
        phone: ["6175550149", "My cell is 617 555 0149."]
        message: [[insurance, changed], Just that my insurance has changed.]
      twists:
        read-back: {say: "No, use my work number, 617 555 0110.", changes: {phone: "6175550110"}}
  forms:
    - say: I've just moved to the area and I'd like to register. Can you send me whatever I need to fill in?
      tool: send_forms
      facts: {email: [jo.lee@example.com, jo dot lee at example dot com]}
  forms-then-book:
    - say: Please email the new patient forms to sam42@example.org.
      tool: send_forms
      facts: {email: sam42@example.org}
    - say: Great. And can I also book a check-up for Thursday?
      tool: book_appointment
      facts:
        treatment: check-up
        day: 2027-03-11
        name: [Sam Wilson, Sam Wilson.]
        birth_date: [2000-08-31, "August 31st, 2000."]
        time: ["09:00", "First thing, nine."]
  small-talk-then-address:
    - {say: "Hi there, how's your day going?"}
    - {say: "Whereabouts are you located?", hears: [Alder Street]}
    - {say: "Brilliant, see you soon.", ends: true}
  person:
    - {say: "Is there a human being I could talk to about my bill?", transfers: true}
