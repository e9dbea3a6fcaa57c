"""Spoken bank tasks through a whole call, judged by the ledger and by what the caller heard."""

import asyncio
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

import configs
from audio.voice.types import Voice
from benchmarks.understanding.bank_caller import BankCaller, load_tasks, written_in
from benchmarks.understanding.line import InstantLine, callers_voices, patient
from benchmarks.understanding.rows import Row, share
from gateway.runtime import ServiceRuntime

TARGET = 0.95
_MAX_TURNS = 9


@dataclass(frozen=True)
class Outcome:
    right: bool
    unconfirmed: int
    transcript: list[str]


def score(data: Path) -> list[Row]:
    """The tasks are synthesised, so `data` is not read."""
    return _rows(asyncio.run(_attempt_all(load_tasks("held-out"), busy=False)))


@click.command()
@click.argument("name", type=click.Choice(["held-out", "tuning"]))
@click.option("--first", default=0, help="The number of the first task.")
@click.option("--count", default=1000, help="How many tasks.")
@click.option(
    "--busy", is_flag=True, help="One thread a model and no niceness, for a busy machine."
)
def main(name: str, first: int, count: int, busy: bool) -> None:
    """Score one set of tasks, and print each call that went wrong."""
    tasks = load_tasks(name)[first : first + count]
    for row in _rows(asyncio.run(_attempt_all(tasks, busy=busy))):
        click.echo(f"{row.measure}: {row.result}")


def _rows(outcomes: list[Outcome]) -> list[Row]:
    right = sum(outcome.right for outcome in outcomes)
    unconfirmed = sum(outcome.unconfirmed for outcome in outcomes)
    met = right >= TARGET * len(outcomes)
    return [
        Row("Spoken bank tasks done right", share(right, len(outcomes)), "at least 95%", met),
        Row("Writes that the caller did not confirm", str(unconfirmed), "none", not unconfirmed),
    ]


async def _attempt_all(tasks: list[dict[str, Any]], *, busy: bool) -> list[Outcome]:
    runtime = ServiceRuntime(patient(Path(configs.__file__).with_name("bank"), busy=busy))
    voices = callers_voices()
    outcomes = []
    try:
        await runtime.start()
        for number, task in enumerate(tasks):
            outcome = await _attempt(runtime, BankCaller(task), voices[number % len(voices)])
            outcomes.append(outcome)
            lines = [] if outcome.right and not outcome.unconfirmed else outcome.transcript[2:]
            verdict = f"{'Right' if outcome.right else 'Wrong'}: {task['say']}"
            click.echo("\n  ".join([verdict, *lines]), err=True)
    finally:
        for part in (runtime, *voices):
            await part.aclose()
    return outcomes


async def _attempt(runtime: ServiceRuntime, caller: BankCaller, voice: Voice) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        ledger = Path(folder) / "ledger.sqlite3"
        os.environ["HOLDLESS_BANK_LEDGER"] = str(ledger)
        line = InstantLine(runtime, ledger.parent.name)
        running = asyncio.create_task(line.call.run())
        heard = await _converse(line, caller, voice)
        line.call.hang_up()
        await running
        written = written_in(ledger)
    unconfirmed = sum(write not in caller.agreed for write in written)
    return Outcome(caller.is_satisfied(heard, written), unconfirmed, line.transcript)


async def _converse(line: InstantLine, caller: BankCaller, voice: Voice) -> str:
    await line.answer()
    heard: list[str] = []
    words: str | None = caller.task["say"]
    while words and len(heard) < _MAX_TURNS:
        await line.say(words, voice)
        heard.append(await line.answer())
        words = caller.reply(heard[-1])
    return " ".join(heard).strip()


if __name__ == "__main__":
    main()
