"""The sentences that the gateway says by itself. `data/en/phrases.toml` says when."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass

from holdless.language.folders import built_in, language_for

Alternatives = tuple[str, ...]
_UNRENDERED = ("briefing_", "good_")


@dataclass(frozen=True, slots=True)
class Phrases:
    acknowledge: Alternatives
    reassure: Alternatives
    apology: Alternatives
    trouble: Alternatives
    cannot_say: Alternatives
    reprompt: Alternatives
    failed: Alternatives
    timed_out: Alternatives
    cancelled: Alternatives
    dismissed: Alternatives
    too_late: Alternatives
    still_there: Alternatives
    goodbye: Alternatives
    transferring: Alternatives
    transfer_failed: Alternatives
    transfer_unavailable: Alternatives
    transfer_closed: Alternatives
    opens_today: Alternatives
    opens_later: Alternatives
    briefing_opening: Alternatives
    briefing_said: Alternatives
    briefing_then: Alternatives
    briefing_details: Alternatives
    briefing_done: Alternatives
    briefing_unconfirmed: Alternatives
    briefing_under_way: Alternatives
    briefing_question: Alternatives
    briefing_accepted: Alternatives
    briefing_declined: Alternatives
    hello: Alternatives
    welcome: Alternatives
    identity: Alternatives
    decline: Alternatives
    cannot_help: Alternatives
    not_found: Alternatives
    which: Alternatives
    is_it: Alternatives
    offer: Alternatives
    go_on: Alternatives
    was_that_yes: Alternatives = ("Was that a yes?",)
    cannot_transfer: Alternatives = ("Sorry, I can't put you through from here.",)
    good_morning: Alternatives = ("Good morning",)
    good_afternoon: Alternatives = ("Good afternoon",)
    good_evening: Alternatives = ("Good evening",)

    def good_day(self, hour: int) -> str:
        if 4 <= hour < 12:
            return self.good_morning[0]
        return (self.good_afternoon if 12 <= hour < 18 else self.good_evening)[0]

    def fixed(self) -> Iterator[str]:
        """Whole sentences that can be rendered ahead. No caller waits on those of a briefing."""
        kinds = (texts for kind, texts in asdict(self).items() if not kind.startswith(_UNRENDERED))
        return (text for texts in kinds for text in texts if "{" not in text)


def phrases_for(language: str, overrides: Mapping[str, Alternatives] | None = None) -> Phrases:
    """English stands in for a kind that neither the overrides nor the language has."""
    tables = (built_in("en").table("phrases"), language_for(language).table("phrases"))
    phrases: dict[str, Alternatives] = {}
    for table in (*tables, overrides or {}):
        given = {kind: tuple(texts) for kind, texts in table.items() if texts}
        if "transfer_failed" in given:  # Its own words for a failure may say what to do instead.
            given.setdefault("cannot_transfer", given["transfer_failed"])
        phrases |= given
    return Phrases(**phrases)
