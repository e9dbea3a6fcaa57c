"""Spoken bank tasks through a whole call, judged by the ledger and by what the caller heard."""

import asyncio
import os
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click
import numpy as np

import configs
from audio.settings import TtsSettings
from audio.sound import Sound
from audio.voice.service import create_voice
from audio.voice.types import Voice
from benchmarks.understanding.bank_caller import BankCaller, load_tasks, written_in
from benchmarks.understanding.feed import by_phone, padded
from benchmarks.understanding.rows import Row, share
from gateway.call.events import CallEvent
from gateway.call.line import Line
from gateway.runtime import ServiceRuntime
from gateway.service.hooks import CallInfo
from gateway.service.loader import load_service
from gateway.service.types import Service

VOICES = ("en_US-john-medium", "en_GB-cori-high")
TARGET = 0.85
_RATE = 8000
_CHUNK = 800
_HASTE = 5
_BREATH_SECONDS = 0.5
"""A yes that seems to begin before its question has ended does not count."""
_MAX_TURNS = 9
_TURN_SECONDS = 60
_UNHEARD_SECONDS = 15
_ANSWERS = ("reply", "question", "result", "apology")


@dataclass(frozen=True)
class Outcome:
    right: bool
    unconfirmed: int
    transcript: list[str]


class InstantLine(Line):
    """Whatever is sent has played at once, so that no time is spent on listening to it."""

    confirms_playout = True

    def __init__(self, runtime: ServiceRuntime, name: str) -> None:
        self.info = CallInfo(name, "benchmark")
        self.transcript: list[str] = []
        self.call = runtime.call(self)
        self.call.subscribe(self._note)
        self._events: asyncio.Queue[CallEvent] = asyncio.Queue()
        self._played = 0

    def send(self, sound: Sound) -> None:
        self._played += len(sound.samples)

    def clear(self) -> None:
        pass

    def mark(self, name: str) -> None:
        asyncio.get_running_loop().call_soon(self.call.played, name)

    async def say(self, sound: Sound) -> None:
        """The listener counts time in samples, so it first gets the silence under the agent."""
        self.call.hear(np.zeros(self._played, np.int16))
        self._played = 0
        await asyncio.sleep(_BREATH_SECONDS)
        samples = padded(by_phone(sound)).samples
        for start in range(0, len(samples), _CHUNK):
            self.call.hear(samples[start : start + _CHUNK])
            await asyncio.sleep(_CHUNK / _RATE / _HASTE)

    async def answer(self) -> str:
        """What the agent says until it has answered. Empty if it never took the turn."""
        said: list[str] = []
        patience = _UNHEARD_SECONDS
        while True:
            try:
                event = await asyncio.wait_for(self._events.get(), patience)
            except TimeoutError:
                break
            if event.type == "caller":
                patience = _TURN_SECONDS
            if event.type in _ANSWERS:
                said.append(event.text or "")
            if event.type == "call_ended" or (event.type == "answered" and said):
                break
        return " ".join(said)

    def _note(self, event: CallEvent) -> None:
        self._events.put_nowait(event)
        if event.type == "caller" or event.type in _ANSWERS:
            self.transcript.append(f"{event.type}: {event.text}")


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
        Row("Spoken bank tasks done right", share(right, len(outcomes)), "at least 85%", met),
        Row("Writes that the caller did not confirm", str(unconfirmed), "none", not unconfirmed),
    ]


async def _attempt_all(tasks: list[dict[str, Any]], *, busy: bool) -> list[Outcome]:
    runtime = ServiceRuntime(_patient_bank(busy=busy))
    voices = [create_voice(TtsSettings(voice=name), language="en") for name in VOICES]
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


def _patient_bank(*, busy: bool) -> Service:
    """Understanding is scored here, not speed, so a slow transcript is waited for."""
    bank = load_service(Path(configs.__file__).with_name("bank"))
    speech = bank.settings.speech
    stt = speech.stt.model_copy(update={"timeout": 60, "options": {"threads": 1} if busy else {}})
    speech = speech.model_copy(update={"stt": stt})
    options = {"nice": 0, "threads": 1} if busy else {}
    models = {
        key: model.model_copy(update={"options": options})
        for key, model in bank.catalog.models.items()
    }
    return replace(
        bank,
        settings=bank.settings.model_copy(update={"speech": speech}),
        catalog=replace(bank.catalog, models=models),
    )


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
        await voice.start([words])  # Rendered as a phrase, so that each run hears the same audio.
        await line.say(voice.phrase(words, _RATE))
        heard.append(await line.answer())
        words = caller.reply(heard[-1])
    return " ".join(heard).strip()


if __name__ == "__main__":
    main()
