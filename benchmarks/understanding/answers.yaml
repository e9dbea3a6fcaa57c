# Model-written answers to narrow questions, as they are said. None was used to choose the hints.
- {kind: name, ask: "Who am I speaking with?", say: [Daniel Moore., Sara Patel., "It's James Carter.", Lucy Chen., Robert Hughes.]}
- {kind: name, ask: "How do you spell that?", say: ["W, A, L, S, H.", "K, H, A, N.", "F, O, R, D.", "G, U, P, T, A."]}
- {kind: date, ask: "What day suits you?", say: [Wednesday., The fifth of June., Next Monday., October the ninth.]}
- kind: birth_date
  ask: And your date of birth?
  say: ["The tenth of April, nineteen ninety.", "February third, nineteen fifty-eight.", "Twelfth of December, eighty-three.", "The first of March, two thousand four."]
- kind: time
  after: I have 8:30 AM, 11:00 AM, 1:45 PM and 4:00 PM.
  ask: Which time would you like?
  say: [Eight thirty., Eleven., "Four o'clock.", One forty-five., Half past eight.]
- {kind: digits, length: 4, ask: "What is your PIN?", say: [Three one eight five., Six six two oh., Four two two eight., One nine eight four.]}
- {kind: phone, ask: "What number can we call?", say: ["Six one seven, five five five, zero one three three.", "Two zero two, five five five, zero one nine nine."]}
- {kind: email, ask: "What is your email address?", say: [mark at gmail dot com., lucy dot brown at example dot com., david seven at outlook dot com., sales at red fox dot net.]}
- {kind: postcode, ask: "What is your postcode?", say: ["E one, six J F.", "G four, two R S.", "N W three, one Q T.", three zero three one eight.]}
- {ask: "Is it a cut, a trim or a shave?", say: [Cut., Trim., A shave., Perm.]}
- {ask: "Checking or savings?", say: [Checking., Savings., "No.", Stop.]}
- {ask: "Which size: small, medium or large?", say: [Small., Large., Medium., "Yes."]}
