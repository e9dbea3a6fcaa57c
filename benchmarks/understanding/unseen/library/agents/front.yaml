greeting: "{{good_day}}, Fernwood Public Library. How can I help?"
use:
  - agent: account
    name: ask_account
    topic: your books and account
    description: Loans, due dates, renewals, holds, fines, and the email address on a library card.
    examples:
      - When are my books due?
      - What do I have checked out?
      - Is anything overdue on my card?
      - Which items have I borrowed?
      - When do I have to return my book?
      - I'd like to renew my books.
      - Can I keep my book longer?
      - Please extend my loan.
      - I need more time with a book.
      - Can you push back the due date?
      - I'd like to place a hold.
      - Can I reserve a book?
      - Please set a copy aside for me.
      - Put me on the waiting list for a novel.
      - I want to request a title from another branch.
      - Do I have any fines?
      - How much do I owe?
      - What is the balance on my account?
      - Are there late fees on my card?
      - Have I been charged for anything?
      - I need to change my email address.
      - Please update the email on my account.
      - I have a new email.
      - Send my notices to a different address.
      - I'm not getting your reminder emails.

  - agent: rooms
    name: ask_rooms
    topic: a study room
    description: Books or cancels a study room.
    examples:
      - I'd like to book a study room.
      - Can I reserve a room for Friday afternoon?
      - Is there a meeting room free tomorrow?
      - We need a space for our group.
      - I'm looking for a private place to work.
      - Please cancel my study room.
      - I don't need the room any more.
      - I want to cancel a room reservation.
      - We can't come for our room booking.
      - Take my name off the room schedule.

  - agent: messages
    name: ask_messages
    topic: a message for the staff
    description: Takes a message for a librarian, who calls back.
    examples:
      - I'd like to leave a message.
      - Can a librarian call me back?
      - Please pass something on to the staff.
      - Could you take a note for the manager?
      - Tell the reference librarian that I called.

  - toolset: {documents: documents}
    topic: a general question
