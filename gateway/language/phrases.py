"""The sentences that the gateway says by itself. Each field's alternatives rotate."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass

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

    def fixed(self) -> Iterator[str]:
        """Those that can be rendered ahead of any call."""
        return (text for texts in astuple(self) for text in texts if "{" not in text)
