"""Failures whose message is one sentence, fit to show to a user."""


class AudioError(Exception):
    """A file, model or speech provider could not be used."""
