name: The warehouse's dispatcher estimates a delivery
turns:
  - say: How soon could you deliver a floor pump to Portland?
    tools:
      estimate_delivery: {code: P1, city: Portland}
    hear: [days]
