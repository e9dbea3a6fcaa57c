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
    questions = yaml.safe_load(file.read_text(encoding="utf-8"))
    passages = read_documents(file.parent / questions["folder"], Place(file), Faults())
    search = await open_search(DocumentsTarget(passages))
    answered, unanswered = questions["answered"], questions["unanswered"]
    spoken = [(search.answer(question), words) for question, words in answered.items()]
    right = sum(words in answer for answer, words in spoken if answer)
    wrong = sum(words not in answer for answer, words in spoken if answer)
    given = sum(words in (search.excerpts(question) or "") for question, words in answered.items())
    strays = sum(search.answer(question) is not None for question in unanswered)
    return [
        Row("Questions on documents answered right", share(right, len(answered))),
        Row("Answered with other sentences", share(wrong, len(answered))),
        Row("Answered although no document does", share(strays, len(unanswered))),
        Row("The answer is among a larger model's passages", share(given, len(answered))),
    ]


if __name__ == "__main__":
    main()
