"""The sentences that the gateway says by itself. Each field's alternatives rotate."""

from collections.abc import Iterator, Mapping
from dataclasses import astuple, dataclass

from holdless.language.folders import built_in, language_for

Alternatives = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Phrases:
    acknowledge: Alternatives
    reassure: Alternatives
    apology: Alternatives
    """A recogniser, the front model or a voice failed."""
    trouble: Alternatives
    """The voice failed on a result, which is about to be tried again."""
    cannot_say: Alternatives
    """The voice failed on it for good."""
    reprompt: Alternatives
    failed: Alternatives
    timed_out: Alternatives
    cancelled: Alternatives
    dismissed: Alternatives
    """The caller waved a result away."""
    too_late: Alternatives
    """The caller would cancel a write that has been made."""
    still_there: Alternatives
    goodbye: Alternatives
    transferring: Alternatives
    transfer_failed: Alternatives
    hello: Alternatives
    welcome: Alternatives
    identity: Alternatives
    decline: Alternatives
    """The caller said what they do not want."""
    cannot_help: Alternatives
    which: Alternatives
    """A choice between `{first}` and `{second}`."""
    is_it: Alternatives
    """A guess at `{first}`."""
    offer: Alternatives
    """A list of `{topics}`."""
    go_on: Alternatives
    was_that_yes: Alternatives = ("Was that a yes?",)
    """The reply to a read-back was neither a yes nor a no."""

    def fixed(self) -> Iterator[str]:
        """Those that can be rendered ahead of any call."""
        return (text for texts in astuple(self) for text in texts if "{" not in text)


def phrases_for(language: str, overrides: Mapping[str, Alternatives] | None = None) -> Phrases:
    """English stands in for a kind that neither the overrides nor the language has."""
    tables = (built_in("en").table("phrases"), language_for(language).table("phrases"))
    given = (pair for table in (*tables, overrides or {}) for pair in table.items())
    return Phrases(**{kind: tuple(texts) for kind, texts in given if texts})
