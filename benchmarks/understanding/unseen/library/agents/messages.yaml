description: Takes messages for the staff.
instructions: You take messages for a public library's staff.
use:
  - toolset: {python: staff_inbox.py}
