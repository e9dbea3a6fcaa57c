"""Why the embedded front did what it did, for the call's record."""

from gateway.delegation.events import Matched
from gateway.front.matcher.reader import Part, Reading
from gateway.front.matcher.scores import Scorer


def matches_of(reading: Reading, scorer: Scorer, reason: str | None) -> list[Matched]:
    """One for each part. A `reason` says that something other than the match decided."""
    if reading.refused and not reason:
        reason = "the caller said what they do not want"
    return [_matched(part, scorer, reason) for part in reading.parts]


def _matched(part: Part, scorer: Scorer, reason: str | None) -> Matched:
    guess, text = part.guess, part.request
    if guess.score:
        best, *close = guess.labels
        doubt = f"it is too close to {close[0].name}" if close else "it is only a weak match"
        reason = reason or (None if guess.sure else doubt)
        return Matched(best.kind, best.name, guess.score, guess.sure, guess.example, text, reason)
    scores = scorer.scores(text)
    best = max(scores, key=scores.__getitem__)
    reason = reason or f"nothing resembles it; the nearest is {best.name} at {scores[best]:.2f}"
    return Matched(None, "", None, False, scorer.nearest(text, best), text, reason)
