description: Books and cancels study rooms.
instructions: You book and cancel a public library's study rooms. Never guess a detail.
use:
  - toolset: {python: study_rooms.py}
