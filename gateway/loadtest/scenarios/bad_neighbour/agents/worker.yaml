description: Does what a gateway should be spared.
instructions: Do as the request says.
use:
  - toolset: burdens
