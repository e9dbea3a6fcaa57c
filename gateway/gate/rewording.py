"""Checks the front's own wording of results."""

from collections.abc import Sequence

from gateway.gate import figures
from gateway.gate.types import Situation


def fault_in(
    sentences: Sequence[str], results: Sequence[str], language: str, situation: Situation
) -> str | None:
    """Why the rewording is unfaithful, in a sentence for the model, or None."""
    known = (*results, *situation.results, *situation.known, situation.turn)
    allowed = set[str]().union(*(figures.allowed(text, language) for text in known))
    if invented := figures.stated(" ".join(sentences), language) - allowed:
        return f"Nobody gave this figure: {', '.join(sorted(invented))}."
    return None
