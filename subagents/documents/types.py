"""Documents as plain data, which a catalog holds."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph, a list or a table's row, without its markup."""

    heading: str
    sentences: tuple[str, ...]

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


@dataclass(frozen=True, slots=True)
class DocumentsTarget:
    passages: tuple[Passage, ...] = field(repr=False)
    language: str = "en"
    matcher: str | None = None
    spoken: bool = False
    """The result is heard as it stands, so it is a few sentences and not several passages."""
    not_found: str | None = None
    """Said in place of the language's own phrase."""
