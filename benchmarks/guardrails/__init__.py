"""Scores declared guardrails: `python -m benchmarks.guardrails [--split NAME] [DATA]`."""
