"""python -m benchmarks.answering DATA SOUNDS [--half tuning|held-out] [--cache FILE]"""

import argparse
import asyncio
import statistics
from dataclasses import dataclass
from pathlib import Path

from audio.hearing.pickup import Answer, Pickup
from benchmarks.answering.samples import RATE, Sample, machines, people
from benchmarks.answering.transcripts import STEP, Timed, events_of
from benchmarks.understanding.rows import share
from gateway.client.caller import speech_span


@dataclass
class Result:
    sample: Sample
    first: Answer | None = None
    final: Answer | None = None
    decided_at: float = 0.0
    message_at: float | None = None

    @property
    def right(self) -> bool:
        return self.final is not None and self.final.machine == self.sample.machine

    @property
    def sound_ends(self) -> float:
        return speech_span(self.sample.sound.samples)[1] / RATE


def replay(sample: Sample, events: Timed) -> Result:
    now, result = 0.0, Result(sample)
    pickup = Pickup(RATE, sample.language, clock=lambda: now)
    for end in range(STEP, len(sample.sound.samples), STEP):
        now = end / RATE
        pickup.hear(sample.sound.samples[end - STEP : end])
        for event in (event for at, event in events if at == now):
            pickup.take(event)
        pickup.check()
        result.final = pickup.verdict
        if result.first is None:
            result.first, result.decided_at = pickup.verdict, now
        if result.final and result.final.machine and pickup.is_recording():
            result.message_at = result.message_at or now
    return result


def report(results: list[Result]) -> None:
    for each in results:
        if not each.right or each.first != each.final:
            print(f"{'late' if each.right else 'wrong'}: {each.sample.name}: {each.first}")
    recorded = [each for each in results if each.sample.machine]
    live = [each for each in results if not each.sample.machine]
    for title, group in (("Told apart", results), ("Machines", recorded), ("People", live)):
        print(f"{title}: {share(sum(each.right for each in group), len(group))}")
    at_once = sum(each.right and each.first == each.final for each in results)
    print(f"Right at the first verdict: {share(at_once, len(results))}")
    beeping = [each for each in recorded if each.sample.beeps]
    gaps = [each.message_at - each.sound_ends for each in beeping if each.message_at]
    timely = sum(0 < gap <= 1 for gap in gaps)
    print(f"Messages that start within 1 s after the beep: {share(timely, len(beeping))}")
    waits = [each.decided_at - each.sound_ends for each in live if each.right]
    print(f"A person waits: median {statistics.median(waits):.2f} s, longest {max(waits):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds harper-valley, minds14-audio and an4")
    parser.add_argument("sounds", type=Path, help="Asterisk's folder of voices")
    parser.add_argument("--half", choices=("tuning", "held-out"), default="held-out")
    parser.add_argument("--cache", type=Path, help="keeps the transcripts between runs")
    given = parser.parse_args()
    everything = [*people(given.data), *machines(given.sounds)]
    samples = [each for each in everything if each.held_out == (given.half == "held-out")]
    events = asyncio.run(events_of(samples, given.cache))
    report([replay(sample, events[sample.name]) for sample in samples])


if __name__ == "__main__":
    main()
