"""Questions put to a folder of documents: `python -m benchmarks.understanding.documents SET`."""

import asyncio
from pathlib import Path

import click
import yaml

from benchmarks.understanding.rows import Row, share
from gateway.service.documents import read_documents
from gateway.service.faults import Faults, Place
from subagents.documents.search import open_search
from subagents.documents.types import DocumentsTarget

SETS = {"tuning": "tuning", "held-out": "held_out"}


def score(data: Path) -> list[Row]:
    """The questions are in this folder, so `data` is not read."""
    return asyncio.run(_rows("held-out"))


@click.command()
@click.argument("name", type=click.Choice(list(SETS)))
def main(name: str) -> None:
    """Score the sentences that the embedded line would speak, and what a larger model is given."""
    for row in asyncio.run(_rows(name)):
        click.echo(f"{row.measure}: {row.result}")


async def _rows(name: str) -> list[Row]:
    file = Path(__file__).with_name(SETS[name]) / "documents.yaml"
    spoken: list[tuple[str | None, str]] = []
    given, strays = 0, []
    for questions in yaml.safe_load(file.read_text(encoding="utf-8")):
        passages = read_documents(file.parent / questions["folder"], Place(file), Faults())
        search = await open_search(DocumentsTarget(passages))
        for question, words in questions["answered"].items():
            spoken.append((search.answer(question), words))
            given += words in (search.excerpts(question) or "")
        strays += [search.answer(question) is not None for question in questions["unanswered"]]
    right = sum(words in answer for answer, words in spoken if answer)
    wrong = sum(words not in answer for answer, words in spoken if answer)
    return [
        Row("Questions on documents answered right", share(right, len(spoken))),
        Row("Answered with other sentences", share(wrong, len(spoken))),
        Row("Answered although no document does", share(sum(strays), len(strays))),
        Row("The answer is among a larger model's passages", share(given, len(spoken))),
    ]


if __name__ == "__main__":
    main()
