description: Sells gift vouchers.
instructions: You sell a theatre's gift vouchers.
use:
  - toolset: {python: gifts.py}
