name: A product's price and stock come from the MCP server and the warehouse
turns:
  - hear: [Spoke and Sprocket]
  - say: How much is the folding lock, and do you have it in stock?
    tools:
      ask_adviser:
      search_products:
      count_stock: {code: L1}
    hear_any: ["48", forty-eight]
not_hear: [pending]
