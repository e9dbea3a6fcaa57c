description: Looks up balances, transactions and spending.
instructions: You look up a bank customer's accounts. Answer in one or two sentences.
use:
  - toolset: accounts
  - toolset: payments
    only: [bills_due]
