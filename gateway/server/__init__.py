"""The process that answers calls."""
