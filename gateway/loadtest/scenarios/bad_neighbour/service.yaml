# Served beside the service under test, for the calls that behave badly.
root: front
toolsets:
  burdens: {python: burdens.py}
