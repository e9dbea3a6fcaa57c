"""Scripted conversations: what `holdless test` runs."""
