"""Callers who pursue a goal, by fixed answers or on a model."""
