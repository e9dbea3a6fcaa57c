"""The restaurant of the `hosted` template, and a reader of its calls' outcomes."""

from tests.configs.test_hosted import bookings
from tests.configs.test_hosted import front as fast
from tests.support.scripts import Call

__all__ = ["deep", "fast"]


def deep(prompt):
    if prompt.tools != ["record_outcome"]:
        return bookings(prompt)
    read = {"fields": {"booked": True, "name": "Okafor"}, "quotes": {"name": "name is Okafor"}}
    return Call("record_outcome", {"summary": "Booked a table for Friday."} | read)
