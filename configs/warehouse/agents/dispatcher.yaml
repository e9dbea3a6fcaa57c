description: Plans deliveries.
instructions: |
  You plan a warehouse's deliveries. A product in stock takes the days that {@TOOL: days_by_road}
  gives. If {@TOOL: count_stock} finds none, it takes ten days more.
use:
  - toolset: inventory
  - toolset: routes

export:
  shipping:
    tools:
      estimate_delivery:
        description: Estimate how many days a product takes to reach a city.
        args:
          code: {type: string, description: The product's code.}
          city: {type: string, description: "Which city is it going to?"}
        returns:
          days: integer
          in_stock: boolean
      track_order:
        passthrough: {python: "stock.py:track_order"}
        returns:
          status: string
          arrives: {type: string, required: false}
