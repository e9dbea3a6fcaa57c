"""Runs as Temporal workflows. Needs the `temporal` extra."""
