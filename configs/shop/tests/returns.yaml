name: A return goes to the returns desk, and a complaint to the manager
turns:
  - say: I want to return a helmet.
    transfer: returns
    hear: [returns desk]
  - say: It arrived cracked, and I want to make a complaint.
    transfer: manager
    ends: true
