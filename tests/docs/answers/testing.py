"""The restaurant of the `hosted` template, and a judge of its calls."""

import json

from tests.configs.test_hosted import bookings, front


def fast(prompt):
    if prompt.tools:
        return front(prompt)
    return json.dumps({"reason": "It says so.", "verdict": "booked" in prompt.said})


def deep(prompt):
    return bookings(prompt) if prompt.tools else fast(prompt)
