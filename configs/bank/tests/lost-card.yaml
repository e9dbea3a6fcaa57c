name: A lost card is replaced after asking which
stand_ins:
  replace_card: {result: Your new card is on its way.}
turns:
  - say: I've lost my card.
    tools: [ask_cards]
    not_tools: [replace_card]
    hear: [debit card or your credit card]
  - say: The credit card.
    not_tools: [replace_card]
    hear: [cancel your credit card]
  - say: Yes, please.
    tools: {replace_card: {card: credit}}
    hear: [on its way]
