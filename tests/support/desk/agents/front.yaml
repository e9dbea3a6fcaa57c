description: Greets callers and hands their requests on.
greeting: Hello, how can I help?
acknowledge: [One second., Got it.]
instructions: |
  You are the voice of a bank's help desk. Be brief. The branch closes at five.
  Money questions go to {@TOOL: ask_accounts}, and card troubles to {@TOOL: ask_cards}.
use:
  - agent: accounts
    name: ask_accounts
    description: What is in an account, and what was paid from it.
    examples: ["What is my balance?", "How much do I have?", "Has my payment gone through?"]
  - agent: cards
    name: ask_cards
    description: Cards that are missing or broken.
    examples: [I lost my card., Someone stole my card., Send me a new card.]
