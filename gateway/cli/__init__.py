"""The holdless command."""
