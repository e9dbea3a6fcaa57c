# Model-written questions on two folders, which the search was tuned on.
# `answered` maps each to words of its answer. The documents answer none of `unanswered`.
- folder: ../../../configs/clinic/documents
  answered:
    Is there anywhere to leave the car?: free parking
    Do you have parking?: free parking
    What if your lot is full?: garage
    Which bus do I take?: "14"
    How far are you from the station?: five-minute
    My mother uses a wheelchair, can she get in?: ramp
    Are there any stairs?: ground floor
    Do I need to bring anything?: photo ID
    What documents do you need from a new patient?: photo ID
    How early should I turn up?: ten minutes
    Do you treat kids?: first birthday
    Can my fourteen year old come on her own?: guardian
    Does anyone there speak Spanish?: Spanish
    Could you get a translator for my dad?: interpreter
    How much is a cleaning?: $95
    What do you charge for a check-up?: $65
    What's the price of teeth whitening?: $320
    I was wondering what a filling would set me back.: $150
    Do you take Cigna?: Cigna
    Is Medicaid okay?: Medicaid
    Will my insurance work with you guys?: Delta
    Can I pay by card?: credit cards
    Do you do payment plans?: installments
    Is cash all right?: cash
    Will I be charged if I don't show up?: $40
    What's your cancellation policy?: 24 hours
    Who do I call if I'm in agony at night?: 415-555-0199
    My son just knocked a tooth out, what should I do?: 415-555-0199
    How soon after a filling can I have lunch?: two hours
    How long will my mouth be numb?: two hours
    Can I drink coffee after having my teeth whitened?: Avoid coffee
    Does whitening wear off?: about a year
    I'm terrified of dentists.: your pace
    Do you offer sedation?: laughing gas
    I'm pregnant, is it okay to have an X-ray?: low dose
  unanswered:
    - Do you do braces?
    - How much is a root canal?
    - Do you have wifi in the waiting room?
    - Can I bring my dog?
    - Are you hiring?
    - Which toothpaste do you recommend?
    - How long has the dentist been practising?
    - Can I get a copy of my records?
    - Do you sell electric toothbrushes?
    - Do you take out wisdom teeth?
    - Is there a pharmacy nearby?
    - Can I get a sick note for work?
    - Do you make dentures?
    - Is there a student discount?
    - How often should I floss?
    - What's the weather like tomorrow?
    - Who won the game last night?
    - I'd like to order a pizza.
    - How do I reset my password?
    - Can you recommend a good restaurant?
- folder: campsite
  answered:
    What time can we check in?: from one
    When do we have to be out by?: eleven
    We won't get there until midnight, is that a problem?: barrier is locked
    How fast can I drive on the site?: five miles
    How much is it to pitch a tent?: $18
    What do the cabins cost in summer?: $110
    What's the rate for a camper van?: $29
    Do I have to pay anything up front?: deposit
    Do I get my money back if we can't come?: refunded
    Is it noisy at night?: Quiet hours
    Can we have a campfire?: Open fires
    Are we allowed to grill?: barbecues
    Can I bring my labrador?: two dogs
    Are pets allowed?: two dogs
    Could my sister pop in to see us for the afternoon?: Day visitors
    Do you have to pay for showers?: no charge
    Is there somewhere to change the baby?: changing table
    Where can I wash my clothes?: laundry
    Can we plug the caravan in?: hook-up
    Can I charge my Tesla?: Electric cars
    Can I buy groceries there?: bread
    Do you sell camping gas?: gas cylinders
    Will I be able to get online?: Wi-Fi
    Is there phone reception?: Mobile signal
    Do you recycle?: glass
    Where does the rubbish go?: Bins
    Can I go fishing?: trout
    Do you hire out boats?: Canoes
    Is there anything for the kids?: playground
    Where can we get a pint?: Anchor
    What if somebody gets hurt?: first aid
    Is there staff there overnight?: warden
  unanswered:
    - Is there a swimming pool?
    - Do you rent bicycles?
    - Can I store my caravan over the winter?
    - Is there a restaurant?
    - Do you take credit cards?
    - Is there a bus into town?
    - Are there bears?
    - Do the cabins have a television?
    - Can we have a wedding there?
    - Is there a golf course nearby?
    - Do you have a freezer we can use?
    - Are drones permitted?
    - Do you give discounts to veterans?
    - Is the ground flat?
    - Are you open in February?
    - What's two plus two?
    - Who is the president?
    - I want to check my bank balance.
    - Play some music.
    - My printer is jammed.
