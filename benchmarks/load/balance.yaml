# Requests for a balance, in a local voice, for the bundled bank on its own models.
patience: 30s
turns:
  - say: What is my checking balance?
  - say: How much is in my savings account?
  - say: Can you tell me the balance of my checking account?
  - say: I'd like to know my savings balance.
  - say: How much money do I have in checking?
  - say: What's the balance on my savings account?
  - say: Please check the balance in my checking account.
  - say: How much do I have in savings right now?
  - say: Tell me my checking account balance.
