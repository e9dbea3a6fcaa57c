# The load test puts its stand-ins in the place of the models and the voice.
root: front
models:
  deep: {provider: local}
limits: {max_calls: 2000}
