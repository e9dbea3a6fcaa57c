description: Products, prices, stock and delivery times.
model: deep
instructions: |
  You advise a bicycle shop's callers. Find the product with {@TOOL: search_products}, then use its
  code with {@TOOL: count_stock} or {@TOOL: estimate_delivery}. Answer in one or two sentences.
use:
  - toolset: products                       # an MCP server
    only: [search_products]
  - toolset: warehouse/inventory            # exported by the other service
  - toolset: warehouse/dispatcher/shipping  # exported by one of its agents
    only: [estimate_delivery]
policy: {max_tool_calls: 6, time_budget: 90s}
