greeting: "{{good_day}}, Lantern Theatre box office. How can I help?"
use:
  - agent: tickets
    name: ask_tickets
    topic: tickets
    examples:
      - I'd like to buy tickets.
      - Can I book two seats for Hamlet?
      - We want to see Cinderella on Saturday.
      - Reserve three places in the balcony.
      - I want to come to a show.
      - What's playing on Friday?
      - Are there seats left for Cabaret?
      - Which shows are on?
      - Is the performance sold out?
      - What is on the programme this week?
      - Can you look up my booking?
      - Which night are my tickets for?
      - Where are my seats?
      - Did my order go through?
      - I want to check my reservation.
      - I need to exchange my tickets.
      - Can we go on a different night?
      - Please change the date of my booking.
      - Could I swap to another performance?
      - I booked the wrong day.
      - I want to cancel my tickets.
      - I'd like a refund.
      - We can't come any more.
      - Can I return my seats?
      - Please cancel my order.
      - Please resend my tickets.
      - I never got the confirmation email.
      - I've lost my tickets.
      - Can you email me my tickets?
      - I need another copy of my e-ticket.
  - agent: gifts
    name: ask_gifts
    topic: a gift voucher
    examples:
      - I'd like to buy a gift voucher.
      - Do you sell gift cards?
      - I want to give someone a present.
      - Can I get a fifty dollar voucher?
      - Send a gift certificate to my friend.
  - toolset: {documents: documents}
