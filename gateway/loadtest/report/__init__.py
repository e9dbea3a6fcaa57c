"""A run's figures for people to read."""
