"""What reached the caller's ear, worked out from the audio alone."""

from collections import deque
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from audio.sound import Samples, Sound
from gateway.client.tones import BANDS, HERTZ_PER_SLOT, Kind, Tone, Tones

RATE = 8000
FRAME = 160
FRAME_SECONDS = FRAME / RATE
AUDIBLE = 500
"""The sample value above which the line is not silent."""
GAP_SECONDS = 0.03
"""A shorter break inside a sentence is not counted as a gap."""
BRIDGE_SECONDS = 0.5
"""After a longer break, what follows is another sentence."""
LENGTH_TOLERANCE = 0.05
PAUSE_TOLERANCE = 0.1
"""A gateway knows only roughly where in a sentence the caller's buffer was cleared."""

_WINDOW = np.hanning(FRAME).astype(np.float32)
_BINS = 512
_SPEECH = 1


@dataclass(slots=True)
class Heard:
    """One sentence of a stand-in voice, or one stretch of a real voice."""

    tone: Tone
    start: float
    end: float
    seconds: float = 0.0
    """How much of it has played."""
    gaps: list[float] = field(default_factory=list)
    pauses: list[float] = field(default_factory=list)
    """When the gateway paused it, to play the rest later."""
    cleared: bool = False
    """Whether the gateway dropped the rest from the buffer."""

    @property
    def text(self) -> str:
        return self.tone.text

    @property
    def fraction(self) -> float:
        return min(1.0, self.seconds / self.tone.seconds) if self.tone.seconds else 1.0

    @property
    def complete(self) -> bool:
        if self.tone.seconds is None:
            return not self.cleared
        return self.seconds >= self.tone.seconds - LENGTH_TOLERANCE


@dataclass(frozen=True, slots=True)
class _Frame:
    start: float
    end: float
    slot: int


class Ear:
    """A playout buffer and its listener. It does no I/O: every method is told the time.

    Audio starts to play when it arrives, or after what is still playing. Without `tones` the voice
    is a real one, and only its stretches are told apart.
    """

    def __init__(self, tones: Tones | None = None, *, record: bool = False) -> None:
        self.tones = tones
        self.until = 0.0
        """When everything received so far will have played."""
        self._silence = 0.0
        self._waiting: deque[tuple[float, list[Samples]]] = deque()
        self._unsure: list[_Frame] = []
        self._heard: list[Heard] = []
        self._labels: deque[tuple[float, Tone]] = deque()
        self._tape: list[tuple[float, Samples]] | None = [] if record else None

    def play(self, samples: Samples, now: float) -> None:
        """Take audio at 8 kHz."""
        if not self._waiting or now > self.until:
            self.until = max(now, self.until)
            self._waiting.append((self.until, []))
        self._waiting[-1][1].append(samples)
        self.until += len(samples) / RATE

    def play_packet(self, samples: Samples, now: float, *, silent: bool) -> None:
        """Take audio from a line that sends its silences too.

        Like a phone's jitter buffer, the ear catches up between sentences. Otherwise one late
        packet would delay all the rest of the call.
        """
        self._silence = self._silence + len(samples) / RATE if silent else 0.0
        if self._silence <= BRIDGE_SECONDS:
            self.play(samples, now)

    def label(self, kind: Kind, text: str, now: float) -> None:
        """Name the sentence of a real voice that comes next, where the protocol tells it."""
        if not self.tones:
            self._labels.append((max(now, self.until), Tone(BANDS[kind][0], text)))

    def clear(self, now: float) -> None:
        """Drop what has not played."""
        self.heard(now)
        self._settle()
        if self._waiting and self._heard and now - self._heard[-1].end < 3 * FRAME_SECONDS:
            self._heard[-1].cleared = True
        self._waiting.clear()
        self._labels.clear()
        self.until = min(self.until, now)

    def heard(self, now: float) -> list[Heard]:
        """Everything that has played by `now`. The last entry may still grow."""
        while self._waiting:
            start, pieces = self._waiting[0]
            samples = pieces[0] if len(pieces) == 1 else np.concatenate(pieces)
            played = max(0, int((now - start) * RATE))
            if played < len(samples):
                played -= played % FRAME
                self._waiting[0] = (start + played / RATE, [samples[played:]])
                self._listen(samples[:played], start)
                break
            self._waiting.popleft()
            self._listen(samples, start)
        if self._unsure and now - self._unsure[-1].end > 3 * FRAME_SECONDS:
            self._settle()
        if self._heard and not self._unsure and now - self._heard[-1].end > 3 * FRAME_SECONDS:
            self._rejoin()
        return self._heard

    def recording(self, start: float, now: float) -> Sound:
        """What played between two times, if the ear was told to record."""
        self.heard(now)
        return lay_out(self._tape or [], start, now, RATE)

    def _listen(self, samples: Samples, start: float) -> None:
        if self._tape is not None:
            self._tape.append((start, samples))
        if not len(samples) or samples.max() <= AUDIBLE:
            return
        frames = np.zeros((-(-len(samples) // FRAME), FRAME), np.float32)
        frames.reshape(-1)[: len(samples)] = samples
        loud = np.abs(frames) > AUDIBLE
        rows = np.flatnonzero(loud.any(axis=1))
        first = (rows * FRAME + loud[rows].argmax(axis=1)) / RATE + start
        last = ((rows + 1) * FRAME - loud[rows, ::-1].argmax(axis=1)) / RATE + start
        slots = _slots(frames[rows]) if self.tones else [_SPEECH] * len(rows)
        for frame in map(_Frame, first.tolist(), last.tolist(), slots):
            self._follow(frame)

    def _follow(self, frame: _Frame) -> None:
        """A tone counts once two frames agree on it, since a frame at its edge may mislead."""
        if self._unsure and frame.start - self._unsure[-1].end > GAP_SECONDS:
            self._settle()
        self._unsure.append(frame)
        if self._continues(frame):
            self._absorb()
        elif frame.slot and len(self._unsure) > 1 and self._unsure[-2].slot == frame.slot:
            tone = self.tones.at(frame.slot) if self.tones else Tone(0)
            while self._is_labelled(frame):
                _, tone = self._labels.popleft()
            self._rejoin()
            self._heard.append(Heard(tone, self._unsure[0].start, self._unsure[0].start))
            self._absorb()

    def _is_labelled(self, frame: _Frame) -> bool:
        return bool(self._labels) and self._labels[0][0] <= frame.start

    def _continues(self, frame: _Frame) -> bool:
        if not self._heard or self._heard[-1].cleared or self._is_labelled(frame):
            return False
        last = self._heard[-1]
        pause = self._unsure[0].start - last.end
        if last.tone.seconds and last.complete and pause > GAP_SECONDS:
            return False
        return pause < BRIDGE_SECONDS and (not self.tones or frame.slot == last.tone.slot)

    def _rejoin(self) -> None:
        """Make one sentence of parts that add up to it: it was paused, and not begun again."""
        first = len(self._heard) - 1
        if first < 1 or not (last := self._heard[-1]).tone.seconds:
            return
        seconds = last.seconds
        while first and seconds < last.tone.seconds - PAUSE_TOLERANCE:
            if self._heard[first - 1].tone != last.tone or not self._heard[first - 1].cleared:
                return
            first -= 1
            seconds += self._heard[first].seconds
        if abs(seconds - last.tone.seconds) <= PAUSE_TOLERANCE:
            whole = self._heard[first]
            for part in self._heard[first + 1 :]:
                whole.pauses.append(whole.end)
                whole.gaps += [part.start - whole.end, *part.gaps]
                whole.end, whole.cleared = part.end, part.cleared
                whole.seconds = last.tone.seconds
            del self._heard[first + 1 :]

    def _settle(self) -> None:
        """Give frames of no clear tone to the sentence that they trail, or else drop them."""
        if self._unsure and self._heard and self._unsure[0].start - self._heard[-1].end < 0.005:
            self._absorb()
        self._unsure.clear()

    def _absorb(self) -> None:
        last = self._heard[-1]
        for frame in self._unsure:
            pause = frame.start - last.end
            if pause > GAP_SECONDS and self.tones:
                last.gaps.append(pause)
            last.seconds += frame.end - (frame.start if pause > 0.005 else last.end)
            last.end = frame.end
        self._unsure.clear()
        excess = last.seconds - (last.tone.seconds or last.seconds)
        if excess > 2 * LENGTH_TOLERANCE:  # The same sentence again, with no break between.
            self._heard.append(Heard(last.tone, last.end - excess, last.end, excess))
            last.end, last.seconds = last.end - excess, last.seconds - excess


def _slots(frames: NDArray[np.float32]) -> list[int]:
    """The tone in each frame, or 0 where there is no single one."""
    power = np.abs(np.fft.rfft(frames * _WINDOW, _BINS)) ** 2 + 1e-3
    peak = power[:, 1:-1].argmax(axis=1) + 1
    around = power[np.arange(len(frames))[:, None], peak[:, None] + (-1, 0, 1)]
    before, top, after = np.log(around).T
    offset = (before - after) / (2 * (before - 2 * top + after) - 1e-9)
    slots = np.rint((peak + offset) * RATE / _BINS / HERTZ_PER_SLOT).astype(int)
    # Three bins hold 56% of a steady tone's power.
    pure = around.sum(axis=1) > 0.48 * power.sum(axis=1)
    return list((slots * pure).tolist())


def lay_out(pieces: list[tuple[float, Samples]], start: float, end: float, rate: int) -> Sound:
    """Pieces of audio, each at its own time, with silence between."""
    track = np.zeros(max(0, round((end - start) * rate)), np.int16)
    for time, samples in pieces:
        room = track[max(0, round((time - start) * rate)) :][: len(samples)]
        room[:] = samples[: len(room)]
    return Sound(track, rate)
