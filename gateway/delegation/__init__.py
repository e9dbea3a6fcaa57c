"""The promises, as a state machine without I/O."""
