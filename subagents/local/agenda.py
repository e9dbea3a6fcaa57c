"""What a run still has to do, and what it has yet to tell the caller."""

from dataclasses import dataclass, field

from subagents.local.drafts import Draft
from subagents.runs.wording import Wording

_MAX_MISSES = 3


@dataclass(slots=True)
class Agenda:
    wording: Wording
    drafts: list[Draft] = field(default_factory=list)
    """The first is the one in hand."""
    unsaid: list[str] = field(default_factory=list)
    offered: str = ""
    """The latest words that listed free times or days. A reply may pick from them."""
    done: Draft | None = None
    """The latest that the caller asked for and got, which a correction is about."""
    providers: set[str] = field(default_factory=set)
    """The tools that have been tried for something that another requires."""

    @property
    def goal(self) -> Draft | None:
        return next((draft for draft in self.drafts if not draft.aside), None)

    @property
    def asks(self) -> bool:
        """A tool's own words end in a question, which stands in for the argument's."""
        return bool(self.unsaid) and self.unsaid[-1].endswith("?")

    def first(self, draft: Draft) -> None:
        self.drafts.insert(0, draft)

    def replace(self, old: Draft, new: Draft) -> None:
        """Whatever was serving the old draft goes too."""
        self.providers -= {each.tool.name for each in self.drafts}
        self.drafts[: self.drafts.index(old) + 1] = [new]

    def miss(self, draft: Draft, *sentences: str) -> None:
        draft.misses += 1
        if draft.misses < _MAX_MISSES:
            self.unsaid += sentences
        else:
            self.unsaid = [each for each in self.unsaid if not each.endswith("?")]
            self.give_up(self.wording.failed)

    def give_up(self, *sentences: str) -> None:
        """Drop the present draft, with any that it was serving."""
        while self.drafts and self.drafts.pop(0).aside:
            pass
        self.unsaid += sentences
