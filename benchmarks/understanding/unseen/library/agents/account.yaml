description: Looks after a member's loans, holds, fines and email address.
instructions: You look after the accounts of a public library's members. Never guess a detail.
use:
  - toolset: {python: accounts.py}
