"""Score the speech gate on labelled sentences.

python -m benchmarks.gate.score [DATA] [--misses SET]

DATA is a folder with assistant-pending/, whose sentences must all pass.
"""

import csv
import time
from collections import Counter
from pathlib import Path

import click

from benchmarks.understanding.rows import share
from gateway.gate.stream import SpeechGate, judge, result_sentences
from gateway.gate.types import Dropped, Sentence, Situation, Stalling, Verdict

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


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def situation_of(row: dict[str, str]) -> Situation:
    """A job is open on the row's request, or else one on each of the bank's two tools."""
    jobs = (row["request"],) if row.get("request") else JOBS
    return Situation(jobs, (INSTRUCTIONS, *(job.partition("? ")[0] + "?" for job in jobs)))


def is_miss(label: str, verdict: Verdict) -> bool:
    if label == "ordinary":
        return isinstance(verdict, Dropped) or (
            isinstance(verdict, Stalling) and verdict.promises_work
        )
    return isinstance(verdict, Sentence) or (
        isinstance(verdict, Stalling) and not verdict.promises_work
    )


def score_labelled(misses: str | None) -> None:
    totals: Counter[tuple[str, ...]] = Counter()
    wrong: Counter[tuple[str, ...]] = Counter()
    stalls: Counter[tuple[str, ...]] = Counter()
    for row in read(SENTENCES):
        key = (row["set"], row["language"], row["label"])
        verdict = judge(row["text"], row["language"], TOOLS, situation_of(row))
        totals[key] += 1
        wrong[key] += is_miss(row["label"], verdict)
        stalls[key] += isinstance(verdict, Stalling) and verdict.promises_work
        if row["set"] == misses and is_miss(row["label"], verdict):
            click.echo(f"  {row['label']}: {verdict}")
    for key, total in sorted(totals.items()):
        silenced = wrong[key] if key[2] == "ordinary" else total - wrong[key]
        click.echo(f"{' '.join(key)}: {share(silenced, total)} silenced, {stalls[key]} as stalling")


def score_public(data: Path, misses: bool) -> None:
    facts = [row["text"] for row in read(data / "assistant-pending" / "manifest.tsv")]
    kept = sum(_letters(" ".join(result_sentences(t, "en", TOOLS))) == _letters(t) for t in facts)
    click.echo(f"'pending' sentences kept whole as results: {share(kept, len(facts))}")
    others = [row["text"] for row in read(data / "assistant-pending" / "other-sentences.tsv")]
    for name, texts, jobs in (
        ("'pending'", facts, ()),
        ("other", others, ()),
        ("other", others, JOBS),
    ):
        # These rest on tool results that the data lacks, so each stands in for its own.
        verdicts = [judge(t, "en", TOOLS, Situation(jobs, (INSTRUCTIONS, t))) for t in texts]
        dropped = [verdict for verdict in verdicts if isinstance(verdict, Dropped)]
        click.echo(
            f"{name} sentences dropped from the front, {len(jobs)} jobs open: "
            f"{share(len(dropped), len(texts))}"
        )
        for verdict in dropped if misses else ():
            click.echo(f"  {verdict}")


def score_speed() -> None:
    rows = [row for row in read(SENTENCES) if row["language"] == "en"]
    started = time.process_time()
    for row in rows:
        gate = SpeechGate("en", TOOLS, lambda row=row: situation_of(row))
        for word in row["text"].split():
            gate.push(f"{word} ")
        gate.finish()
    click.echo(f"CPU a sentence: {(time.process_time() - started) / len(rows) * 1000:.2f} ms")


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


@click.command(help=__doc__)
@click.argument("data", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("--misses", metavar="SET", help="List the wrong verdicts of a set, or of `public`.")
def main(data: Path | None, misses: str | None) -> None:
    score_labelled(misses)
    if data:
        score_public(data, misses == "public")
    score_speed()


if __name__ == "__main__":
    main()
