"""Scores how well callers are understood: `python -m benchmarks.understanding DATA`."""
