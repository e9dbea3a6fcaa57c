"""Subtracts an echo that is a delayed, lightly filtered copy, as a telephone network's is."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from audio.hearing.frames import FRAME, Frame, level_of
from audio.hearing.likeness import Match, Waveform, best_match
from audio.hearing.playback import MAX_DELAY, Playback
from audio.resample import to_samples
from audio.sound import Samples

_REACH = 8  # Samples to each side of the delay that the filter takes in.
_CANCELLED = 18.0  # Decibels that a filter must remove to be believed.


def heard_in(frames: Sequence[Frame]) -> Waveform:
    return np.concatenate([frame.narrow for frame in frames]).astype(np.float64)


def find_echo(playback: Playback, frames: Sequence[Frame]) -> Match:
    """What these consecutive frames are most like. The offset is a sample number."""
    heard, end = heard_in(frames), (frames[-1].index + 1) * FRAME
    start = end - len(heard) - MAX_DELAY * FRAME
    sent = playback.waveform(start, end + 2 * FRAME)
    # Differences weigh the higher bands, where two voices of one pitch still differ.
    match = best_match(np.diff(heard), np.diff(sent))
    return match._replace(offset=start + match.offset)


class Canceller:
    """A filter holds for one sentence, since the next is sent with a slightly different delay."""

    def __init__(self, playback: Playback) -> None:
        self._playback = playback
        self._taps: Waveform | None = None
        self._delay = 0
        self._sentence: int | None = None

    def fit(self, frames: Sequence[Frame]) -> None:
        """Take up the filter that explains these frames, if they are echo and nothing else."""
        heard = heard_in(frames)
        match = find_echo(self._playback, frames)
        sent = self._playback.waveform(match.offset - _REACH, match.offset + len(heard) + _REACH)
        shifts = sliding_window_view(sent, 2 * _REACH + 1)
        gram = np.einsum("ti,tj->ij", shifts, shifts)
        gram += np.eye(len(gram)) * (gram[0, 0] * 1e-4 + 1)
        taps = np.linalg.solve(gram, np.einsum("ti,t->i", shifts, heard))
        left = heard - np.correlate(sent, taps)
        if level_of(to_samples(left)) < level_of(to_samples(heard)) - _CANCELLED:
            self._taps = taps
            self._delay = (frames[-1].index + 1) * FRAME - len(heard) - match.offset
            self._sentence = self._playback.sentence_at(match.offset + len(heard))

    def forget(self) -> None:
        self._taps = None

    def without_echo(self, frame: Frame) -> Samples | None:
        """What is left of the frame, or None if no filter holds."""
        start = frame.index * FRAME - self._delay
        if self._taps is None or self._playback.sentence_at(start + 3 * FRAME) != self._sentence:
            return None
        sent = self._playback.waveform(start - _REACH, start + FRAME + _REACH)
        return to_samples(frame.narrow - np.correlate(sent, self._taps))
