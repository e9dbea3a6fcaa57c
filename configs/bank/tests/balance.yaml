name: A balance needs no verification
not_hear: [pending, PIN]
turns:
  - hear: [Larkfield Bank]
  - say: How much is in my savings account?
    tools: {ask_accounts: {}, balance: {account: savings}}
    hear: [in savings]
  - say: What time do you close?
    hear: [nine to five]
  - say: Goodbye.
    ends: true
