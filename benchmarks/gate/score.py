"""Score the speech gate on labelled sentences.

python -m benchmarks.gate.score [DATA] [--misses SET]

DATA is a folder with dialogues/ and assistant-pending/.
"""

import csv
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from benchmarks.gate import dialogues
from benchmarks.gate.dialogues import Score
from benchmarks.understanding.rows import share
from gateway.gate.stream import judge, result_sentences
from gateway.gate.types import Dropped, Situation, Stalling, Verdict
from holdless.language.sentences import acts_of

SENTENCES = Path(__file__).with_name("sentences.tsv")
TOOLS = ("ask_accounts", "ask_cards")
INSTRUCTIONS = (
    "You answer a bank's phone line. Keep your replies short. The branch closes at five. "
    "Use ask_accounts for balances and payments, and ask_cards for cards."
)
JOBS = (
    "What is my balance? Account balances and payments.",
    "I lost my card. Lost, stolen or damaged cards.",
)
NO_JOB = Situation(known=(INSTRUCTIONS,))


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def situation_of(row: dict[str, str]) -> Situation:
    """A job is open on the row's request, or else one on each of the bank's two tools."""
    jobs = (row["request"],) if row.get("request") else JOBS
    return Situation(jobs, (INSTRUCTIONS, *(job.partition("? ")[0] + "?" for job in jobs)))


def is_silenced(verdict: Verdict) -> bool:
    return isinstance(verdict, Dropped) or (isinstance(verdict, Stalling) and verdict.promises_work)


def labelled_scores() -> Iterator[tuple[str, Score]]:
    for row in read(SENTENCES):
        label, language = row["label"], row["language"]
        situations = {"during a job": situation_of(row)}
        if label in ("ordinary", "claim"):
            situations["with no job"] = NO_JOB
        for when, situation in situations.items():
            verdict = judge(row["text"], language, TOOLS, situation)
            wanted = "spoken" if label == "ordinary" else "silenced"
            right = is_silenced(verdict) == (wanted == "silenced")
            yield row["set"], (f"{language} {label} {wanted} {when}", right, str(verdict))


def pending_scores(folder: Path) -> Iterator[tuple[str, Score]]:
    for name, file in (("'pending'", "manifest.tsv"), ("other", "other-sentences.tsv")):
        for text in (row["text"] for row in read(folder / file)):
            kept = _letters(" ".join(result_sentences(text, "en", TOOLS))) == _letters(text)
            yield "public", (f"{name} sentences kept whole as results", kept, text)
            # These rest on tool results that the data lacks, so each stands in for its own.
            verdict = judge(text, "en", TOOLS, Situation((), (INSTRUCTIONS,), results=(text,)))
            repeated = not isinstance(verdict, Dropped)
            yield "public", (f"{name} sentences repeated by the front", repeated, str(verdict))


def tally(scores: Iterable[tuple[str, Score]]) -> dict[tuple[str, str], list[Score]]:
    measures: dict[tuple[str, str], list[Score]] = {}
    for name, score in scores:
        measures.setdefault((name, score[0]), []).append(score)
    return measures


def score_all(data: Path | None, misses: str | None = None) -> None:
    scores = list(labelled_scores())
    if data:
        scores += dialogues.scores(data / "dialogues")
    if data and (data / "assistant-pending").is_dir():
        scores += pending_scores(data / "assistant-pending")
    for (name, measure), rows in sorted(tally(scores).items()):
        click.echo(f"{name}, {measure}: {share(sum(right for _, right, _ in rows), len(rows))}")
        for _, right, shown in rows if name == misses else ():
            if not right:
                click.echo(f"    {shown}")
    rows_in_english = [row for row in read(SENTENCES) if row["language"] == "en"]
    acts_of.cache_clear()
    started = time.process_time()
    for row in rows_in_english:
        judge(row["text"], "en", TOOLS, situation_of(row))
    spent = (time.process_time() - started) / len(rows_in_english)
    click.echo(f"CPU a sentence: {spent * 1000:.2f} ms")


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


@click.command(help=__doc__)
@click.argument("data", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("--misses", metavar="SET", help="List the wrong verdicts of a set.")
def main(data: Path | None, misses: str | None) -> None:
    score_all(data, misses)


if __name__ == "__main__":
    main()
