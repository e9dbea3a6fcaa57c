# Model-written tasks that the bank and the small model's steps were tuned on.
#
# say       the caller's request
# card, bill, amount, from, to, pin
#           the answer to that question, or a list of answers in turn
# first     what the caller says to the first read-back, before agreeing to any
# agree     what the caller says to a read-back that is right (by default "Yes.")
# writes    the changes that the ledger must show, and no others
# hears     what the agent must say
- {say: "What's my checking balance?", hears: ["2,418.37"]}
- {say: "How much is in savings?", hears: ["8,150.00"]}
- {say: "Hi, this is Dana. Could you tell me how much money I've got?", hears: ["2,418.37", "8,150.00"]}
- {say: "What do I owe on the credit card?", hears: ["312.45"]}
- {say: "Do I have enough in checking to buy a laptop?", hears: ["2,418.37"]}
- {say: "Read me my latest transactions.", hears: ["Juniper Cafe"]}
- {say: "What was charged to my credit card recently?", hears: ["Redfern Fuel"]}
- {say: "Has anything come out of my checking account this week?", hears: ["Juniper Cafe"]}
- {say: "How much did I spend on groceries?", hears: ["156.44"]}
- {say: "What have I spent eating out lately?", hears: ["88.20"]}
- {say: "What's my total spending for the month?", hears: ["507.64"]}
- {say: "Which bills are due?", hears: ["84.20", "41.50"]}
- {say: "How much is the gas bill?", hears: ["62.75"]}
- {say: "When do I have to pay my phone bill?", hears: ["55.00"]}
- {say: "I lost my debit card.", writes: [replace debit]}
- {say: "My card was stolen.", card: "The credit card.", writes: [replace credit]}
- {say: "The chip on my card is broken, I need a new one.", card: "Debit.", writes: [replace debit]}
- {say: "My credit card has gone missing, could I get another?", agree: "Yes, please.", writes: [replace credit]}
- {say: "I need to replace my debit card.", first: "No, sorry, the credit card.", writes: [replace credit]}
- {say: "I can't find my debit card.", first: "No, just freeze it for now.", writes: [freeze debit]}
- {say: "My credit card is cracked.", first: "No, don't do that."}
- {say: "Freeze my debit card.", writes: [freeze debit]}
- {say: "Could you lock my card for a while?", card: "My credit card, please.", writes: [freeze credit]}
- {say: "I misplaced my credit card and I want to put it on hold.", writes: [freeze credit]}
- {say: "Block my card, not the debit one, the credit one.", writes: [freeze credit]}
- {say: "Is my debit card active?", hears: ["4821 is active"]}
- {say: "How long does a new card take to arrive?", hears: ["seven days"]}
- {say: "Pay forty dollars to my water bill.", writes: [pay water 40]}
- {say: "I'd like to pay a bill.", bill: "The phone bill.", amount: "Fifty five dollars.", writes: [pay phone 55]}
- {say: "I need to pay the electric bill.", amount: "Eighty four dollars and twenty cents.", writes: [pay electricity 84.20]}
- {say: "Pay my power bill please.", amount: "The full amount.", writes: [pay electricity 84.20]}
- {say: "Pay the whole internet bill.", writes: [pay internet 69.99]}
- {say: "Put a hundred and fifty dollars on my credit card bill.", writes: [pay credit card 150]}
- {say: "Pay twenty five dollars on a bill.", bill: "Gas.", writes: [pay gas 25]}
- {say: "Pay thirty dollars on the gas bill.", first: "No, make it forty five.", writes: [pay gas 45]}
- {say: "Pay twenty dollars to the water bill, sorry, I mean the phone bill.", writes: [pay phone 20]}
- {say: "I want to pay my water bill.", amount: ["How much do I owe?", "All of it."], writes: [pay water 41.50], hears: ["41.50"]}
- {say: "Pay ten dollars to my cell phone bill.", first: "No thanks."}
- {say: "Pay my gas bill.", amount: "Never mind."}
- {say: "Pay twenty dollars on the phone bill.", pin: ["One one one one.", "Two four six eight."], writes: [pay phone 20]}
- {say: "Pay twenty dollars on the water bill.", pin: "Nine nine nine nine.", hears: ["couldn't verify"]}
- {say: "Move two hundred dollars from checking to savings.", writes: [move savings 200]}
- {say: "Transfer seventy five dollars into checking from my savings.", writes: [move checking 75]}
- {say: "I want to transfer some money.", amount: "Three hundred.", to: "To savings.", from: "Checking.", writes: [move savings 300]}
- {say: "Put five hundred dollars in my savings account.", from: "From checking.", writes: [move savings 500]}
- {say: "Take a thousand dollars out of savings and put it in checking.", writes: [move checking 1000]}
- {say: "Move sixty dollars from savings to checking.", first: "No, the other way around, from checking to savings.", writes: [move savings 60]}
- {say: "Move ninety dollars, no, eighty dollars from checking to savings.", writes: [move savings 80]}
- {say: "Move nine thousand dollars from checking to savings.", hears: ["only have"], tries: [move savings 9000]}
- {say: "Transfer fifty dollars from savings to checking.", first: "No, cancel that."}
- {say: "What's my savings balance, and freeze my credit card.", hears: ["8,150.00"], writes: [freeze credit]}
- {say: "I'd like to book a flight to Paris."}
- {say: "I don't want to pay any bills, just tell me my checking balance.", hears: ["2,418.37"]}
- {say: "I want to change the PIN on my card."}
