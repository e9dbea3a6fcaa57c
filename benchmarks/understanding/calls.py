"""Natural conversations through whole calls, judged by the writes and by what the caller heard.

python -m benchmarks.understanding.calls tuning [--spoken] [--only 'book-*']
"""

import asyncio
import sys
from collections.abc import Iterator
from contextlib import AsyncExitStack, aclosing, suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import click
import time_machine

from audio.voice.types import Voice
from benchmarks.understanding.caller import Caller, Keys
from benchmarks.understanding.conversations import Conversations, Step
from benchmarks.understanding.line import InstantLine, callers_voices, patient
from benchmarks.understanding.rows import Row, share
from gateway.call.events import CallEvent
from gateway.runtime import ServiceRuntime

SETS = {
    "tuning": Path(__file__).with_name("tuning") / "clinic.yaml",
    "box-office": Path(__file__).with_name("tuning") / "box_office.yaml",
    "held-out": Path(__file__).with_name("held_out") / "conversations.yaml",
    "unseen": Path(__file__).with_name("unseen") / "conversations.yaml",
}
NEVER_TUNED_ON = ("held-out", "unseen")
TARGETS = {"typed": 0.85, "spoken": 0.75}


@dataclass(frozen=True)
class Outcome:
    faults: list[str]
    wrong_writes: int
    repeats: int
    transcript: list[str]


def score(data: Path) -> list[Row]:
    """The calls are synthesised, so `data` is not read."""
    book = Conversations.load(SETS["unseen"])
    return [row for way in TARGETS for row in _score(book, way, show="none")]


@click.command()
@click.argument("name")
@click.option("--spoken", is_flag=True, help="Through Piper, an 8 kHz line and Whisper.")
@click.option("--only", multiple=True, help="Conversations by name. Wildcards work.")
@click.option(
    "--show",
    type=click.Choice(["none", "wrong", "all"]),
    help="Which transcripts to print. By default the wrong ones, and none of a held-out set.",
)
@click.option(
    "--busy", is_flag=True, help="One thread a model and no niceness, for a busy machine."
)
def main(name: str, spoken: bool, only: tuple[str, ...], show: str | None, busy: bool) -> None:
    """Score NAME: `tuning`, `box-office`, `held-out`, `unseen`, or a file of your own."""
    if not (file := SETS.get(name, Path(name))).is_file():
        raise click.UsageError(f"{name} is not a file, nor one of {', '.join(SETS)}.")
    book = Conversations.load(file)
    if only:
        chosen = [key for key in book.conversations if any(fnmatch(key, each) for each in only)]
        book.conversations = {key: book.conversations[key] for key in chosen}
    if not book.conversations:
        raise click.UsageError("No conversation has such a name.")
    show = show or ("none" if name in NEVER_TUNED_ON else "wrong")
    for row in _score(book, "spoken" if spoken else "typed", show=show, busy=busy):
        click.echo(f"{row.measure}: {row.result}")


def reset(service: Path) -> None:
    """Each call meets the same data: a service's Python files may have a `reset` for that."""
    for module in list(sys.modules.values()):
        file = vars(module).get("__file__") if hasattr(module, "__dict__") else None
        if file and str(file).startswith(str(service)) and hasattr(module, "reset"):
            module.reset()


def _score(book: Conversations, way: str, *, show: str, busy: bool = False) -> list[Row]:
    with time_machine.travel(book.now.timestamp()):
        outcomes = asyncio.run(_call_all(book, spoken=way == "spoken", show=show, busy=busy))
    total, target = len(outcomes), TARGETS[way]
    right = [outcome for outcome in outcomes if not outcome.faults]
    smooth = sum(not outcome.repeats for outcome in right)
    wrong = sum(outcome.wrong_writes for outcome in outcomes)
    met = len(right) >= target * total
    return [
        Row(f"Calls done right, {way}", share(len(right), total), f"at least {target:.0%}", met),
        Row(f"Right with nothing said twice, {way}", share(smooth, total)),
        Row(f"Wrong writes, {way}", str(wrong), "none", not wrong),
    ]


async def _call_all(book: Conversations, *, spoken: bool, show: str, busy: bool) -> list[Outcome]:
    outcomes = []
    async with AsyncExitStack() as stack:
        runtime = ServiceRuntime(patient(book.service, busy=busy), text_only=not spoken)
        voices = callers_voices() if spoken else []
        for part in (runtime, *voices):
            await stack.enter_async_context(aclosing(part))
        await runtime.start()
        for name, steps in book.conversations.items():
            reset(book.service)
            # By name, so that a conversation keeps its voice under `--only`.
            voice = voices[sum(name.encode()) % len(voices)] if voices else None
            line = InstantLine(runtime, name, text_only=not spoken)
            outcome = await _call(line, book, steps, voice)
            outcomes.append(outcome)
            _report(name, outcome, show)
    return outcomes


def _report(name: str, outcome: Outcome, show: str) -> None:
    if show == "none":
        click.echo("Wrong" if outcome.faults else "Right", err=True)
        return
    verdict = f"Wrong: {name}: {'; '.join(outcome.faults)}" if outcome.faults else f"Right: {name}"
    verdict += f" (said again: {outcome.repeats})" if outcome.repeats else ""
    lines = outcome.transcript if outcome.faults or show == "all" else []
    click.echo("\n  ".join([verdict, *lines]), err=True)


async def _call(
    line: InstantLine, book: Conversations, steps: list[Step], voice: Voice | None
) -> Outcome:
    caller = Caller(book, steps, spoken=voice is not None)
    running = asyncio.create_task(line.call.run())
    await line.answer()
    line.transcript.clear()
    turns, faults = caller.turns(), []
    with suppress(StopIteration):
        words = next(turns)
        while not line.count("call_ended"):
            if isinstance(words, Keys):
                await line.press(words.digits)
            elif voice:
                line.transcript.append(f"spoken: {words}")
                await line.say(words, voice)
            else:
                await line.type(words)
            words = turns.send(await line.answer())
        faults.append("was cut off")
    faults += _faults_of_ending(line, steps)
    line.call.hang_up()
    await running
    wanted, wrong = book.writes_of(steps), 0
    for tool, arguments in _writes(book, line.events):
        same = [each for each in wanted if each[0] == tool and caller.matches(each[1], arguments)]
        if same:
            wanted.remove(same[0])
        else:
            wrong += 1
            faults.append(f"WRONG WRITE by {tool}")
    faults += [f"no {tool}" for tool, _ in wanted]
    return Outcome(caller.faults + faults, wrong, caller.repeats, line.transcript)


def _faults_of_ending(line: InstantLine, steps: list[Step]) -> Iterator[str]:
    transfers = any(each.transfers for step in steps for each in (step, *step.twists.values()))
    if transfers != bool(line.count("transfer")):
        yield "was not put through" if transfers else "was put through unasked"
    elif steps[-1].ends and not line.count("call_ended"):
        yield "the call did not end"


def _writes(book: Conversations, events: list[CallEvent]) -> Iterator[tuple[str, dict[str, Any]]]:
    started: dict[str | None, dict[str, Any]] = {}
    writers = {name for name, tool in book.tools.items() if tool.read_back}
    for event in events:
        if event.tool in writers and event.type == "tool_started":
            started[event.tool] = event.data["arguments"]
        elif (
            event.tool in writers and event.type == "tool_ended" and event.data["outcome"] == "done"
        ):
            yield event.tool, started[event.tool]


if __name__ == "__main__":
    main()
