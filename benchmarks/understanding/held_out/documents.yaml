# Model-written before the search was tuned, and run only to score. See ../tuning/documents.yaml.
- folder: leisure_centre
  answered:
    How much does it cost to join?: "£15"
    What's the monthly price?: £38
    Do pensioners get it cheaper?: £26
    Is there a student rate?: £26
    Are classes included?: all classes
    How do I cancel my membership?: thirty days
    Am I tied in to a contract?: minimum term
    I've broken my leg, can I pause my payments?: suspend
    Can I put my membership on hold while I'm abroad?: suspend
    Can I bring a friend along?: one guest
    I can't find my card, what do I do?: £3
    How old do you have to be for the gym?: "16"
    Will somebody show me how to use the equipment?: induction
    When is the gym least busy?: quietest
    What should I wear to work out?: trainers and
    How much is a personal trainer?: £32
    How big is the pool?: 25 metres
    Is the water warm?: 29 degrees
    How deep does it get?: deep end
    Can my six year old swim by himself?: under eight
    Do you have ladies only sessions?: Tuesday
    I never learned to swim, do you teach grown-ups?: Thursday
    What day are the toddler lessons?: Monday
    Have you got a sauna?: adults only
    Is the steam room extra?: included
    Do I need change for the lockers?: one pound
    Can I leave my stuff in a locker overnight?: emptied
    I left my goggles there last week.: four weeks
    Can I get something to eat there?: sandwiches
    Do you do any vegan food?: vegan
    Is there childcare while I exercise?: creche
    Could I have my daughter's birthday party there?: £55
    How much is badminton?: £11
    Where can I lock up my bike?: racks
    Are you open on Christmas Day?: closed
  unanswered:
    - Do you have tennis courts?
    - Is there a car park?
    - Can I get a massage?
    - Do you have a climbing wall?
    - What time is the yoga class?
    - Is there a diving board?
    - Do you sell gift vouchers?
    - Are there hairdryers in the changing rooms?
    - Have you any jobs for lifeguards?
    - Is there wifi?
    - Can I bring my dog?
    - Do you have sunbeds?
    - Which bus stops near you?
    - Can I pay by cheque?
    - Who is the manager?
    - What's the capital of Peru?
    - Will it rain at the weekend?
    - I need a taxi to the airport.
    - Tell me a joke.
    - My internet has stopped working.
