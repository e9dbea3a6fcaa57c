"""A run beside an earlier one."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from math import comb
from typing import Literal

from gateway.scripts.saved import Counts, SavedRun, SavedScript
from gateway.service.faults import printable

Change = Literal["worse", "better", "unclear", "same", "new", "gone"]

MOST_CHANCE = 0.025
"""In each direction, so an unchanged script is called better or worse at most once in 20 times."""


def change_between(before: Counts, after: Counts) -> Change:
    """By Fisher's exact test. A call that ended in a model's error counts for neither side."""
    old, new = before.passed + before.failed, after.passed + after.failed
    if not (old and new):
        return "unclear"
    if before.passed * new == after.passed * old:
        return "same"
    fell = after.passed * old < before.passed * new
    # The chance that the passes of both runs, dealt out at random, would fall this unevenly.
    passes = before.passed + after.passed
    shares = range(after.passed + 1) if fell else range(after.passed, min(passes, new) + 1)
    ways = sum(comb(new, share) * comb(old, passes - share) for share in shares)
    if ways / comb(old + new, passes) > MOST_CHANCE:
        return "unclear"
    return "worse" if fell else "better"


@dataclass(frozen=True, slots=True)
class Comparison:
    before: SavedRun
    after: SavedRun
    existing: Collection[str]
    """The scripts in the folder. One that was only left out of this run is not gone."""

    def changes(self) -> dict[str, Change]:
        old, new = self.before.scripts, self.after.scripts
        changes: dict[str, Change] = {
            key: change_between(old[key], new[key]) if key in old else "new" for key in new
        }
        return changes | {key: "gone" for key in old if key not in self.existing}

    def lines(self) -> list[str]:
        before, after, changes = self.before, self.after, self.changes()
        said = [f"Compared with the run of {before.finished.astimezone():%Y-%m-%d %H:%M}:"]
        if before.service != after.service:
            said.append(f"  That run was of another service, {before.service}.")
        if before.audio != after.audio:
            said.append(f"  That run was {'spoken' if before.audio else 'typed'}, unlike this one.")
        for key, change in changes.items():
            old, new = before.scripts.get(key), after.scripts.get(key)
            said.append(f"  {change:<8}{key}: {', '.join(_figures(old, new))}")
        counts = Counter(changes.values())
        said.append(", ".join(f"{count} {change}" for change, count in counts.items()) + ".")
        if counts["unclear"]:
            said.append("Unclear: chance could explain the difference. Raise --repeat to tell.")
        return [printable(line) for line in said]


def _figures(old: SavedScript | None, new: SavedScript | None) -> Iterator[str]:
    both = [each for each in (old, new) if each]
    yield " -> ".join(f"{each.passed} of {each.passed + each.failed}" for each in both)
    if old and new:
        if old.answer_seconds is not None and new.answer_seconds is not None:
            yield f"median answer {old.answer_seconds:.2f} -> {new.answer_seconds:.2f} s"
        if old.tokens or new.tokens:
            yield f"tokens a call {old.tokens} -> {new.tokens}"
        if old.cost is not None and new.cost is not None:
            yield f"cost a call {_cost(old)} -> {_cost(new)}"
        if old.digest != new.digest:
            yield "the test itself has changed"
    if models := dict.fromkeys(v.model for each in both for v in each.model_verdicts):
        yield f"judged by model {' and '.join(models)}"


def _cost(script: SavedScript) -> str:
    return f"{'at least ' if script.has_unpriced_tokens else ''}{script.cost:.6f}"
