name: Stock is counted by a product's code
turns:
  - say: How many of H1 are in stock?
    tools:
      count_stock: {code: H1}
    hear_any: ["14", fourteen]
