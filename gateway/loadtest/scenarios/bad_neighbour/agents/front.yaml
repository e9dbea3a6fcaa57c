description: Hands every request on.
instructions: Hand every request to the worker.
use:
  - {agent: worker, name: ask_worker}
