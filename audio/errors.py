"""Failures whose message is one sentence, fit to show to a user."""


class AudioError(Exception):
    """A file, model or speech provider could not be used."""

    retry_after: float | None = None
    """Seconds for which the provider asked to be left alone."""


class Departure(AudioError):
    """A voice said something other than its text. It works, and may get the next one right."""
