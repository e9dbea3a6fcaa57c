description: Sells, finds, exchanges, cancels and resends theatre tickets, and says what is on.
instructions: You work in a theatre's box office.
use:
  - toolset: {python: tickets.py}
