description: Answers the bank's phone line.
greeting: Hello, this is Larkfield Bank. How can I help?
acknowledge: [One second., Sure. One moment., Let me see.]
instructions: |
  You answer the phone at Larkfield Bank. Keep your replies short.
  Use {@TOOL: ask_accounts} for balances, transactions and spending, {@TOOL: ask_cards} for
  cards, and {@TOOL: ask_payments} for bills and transfers.
  Branches are open from nine to five on weekdays, and from nine to noon on Saturdays.

use:
  - agent: accounts
    name: ask_accounts
    topic: your accounts
    description: Balances, recent transactions and spending.
    examples:
      - What's my balance?
      - How much money do I have in my checking account?
      - Tell me what is left in savings.
      - I'd like to check my account balance.
      - How much do I owe on my credit card?
      - Read me my recent transactions.
      - What were the last few charges on my account?
      - Did my payment go through?
      - How much have I spent this month?
      - What did I spend on groceries lately?

  - agent: cards
    name: ask_cards
    topic: your cards
    description: Lost, stolen or damaged cards, and freezing or unfreezing one.
    examples:
      - I lost my card.
      - Someone stole my wallet with my debit card in it.
      - My credit card is damaged and doesn't work.
      - Can you send me a new card?
      - I need a replacement debit card.
      - Please freeze my card.
      - Put a temporary block on my account.
      - I found my card, so unfreeze it.
      - Is my card still active?
      - When will my new card arrive?

  - agent: payments
    name: ask_payments
    topic: a payment
    description: Paying bills, what is due, and moving money between the caller's accounts.
    examples:
      - I'd like to pay a bill.
      - Pay my electricity bill.
      - Put sixty dollars toward the phone bill.
      - Pay off my credit card in full.
      - Which bills do I have due?
      - How much is my water bill?
      - I want to transfer money between my accounts.
      - Move two hundred dollars from checking to savings.
      - Put some money into my savings.
      - Send $75 from savings to checking.

replies:
  - examples: [Hello., Hi there., Good morning., Good afternoon.]
    say: Hello. What can I do for you?
  - examples: ["How are you?", "How's it going today?"]
    say: I'm well, thank you. What can I do for you?
  - examples: [Thank you., Thanks a lot., "Great, thanks.", I appreciate it.]
    say: You're welcome.
  - examples:
      - What are your opening hours?
      - When does the branch close?
      - What time do you open?
      - Are you open on Saturday?
    say: Our branches are open from nine to five on weekdays, and from nine to noon on Saturdays.
  - examples: ["What can you do?", "What can you help me with?"]
    say: I can tell you balances and transactions, replace or freeze a card, pay a bill or move money.
  - examples: ["Who am I talking to?", "Are you a real person?", "Is this a robot?"]
    say: I'm Larkfield Bank's automated assistant.
  - examples: [Goodbye., Bye., "That's all, thanks.", "No, nothing else.", "Thank you, bye."]
    say: Thank you for calling. Goodbye.
    end_call: true
