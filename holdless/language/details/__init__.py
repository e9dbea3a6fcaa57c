"""The details that a line takes down, read from a caller's words."""
