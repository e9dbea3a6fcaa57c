"""Judges from its sound whether speech came to its end or was broken off.

Whisper closes nearly any fragment with a full stop, so its text says little. How nearly it wrote
"..." instead says more. The weights are a logistic fit to real English speech, cut and whole.
"""

import math
from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise

from audio.hearing.recogniser import Transcript

_RANGE = 42.0  # Decibels below the peak, under which all levels are the same silence.
_DEAD_STOP = 25.0
_LONG_SECONDS = 3.0
_BROKEN, _BROKEN_ANSWER, _CHOPPED = 0.0, 2.0, 6.0


class Stop(IntEnum):
    NATURAL = 0
    ABRUPT = 1
    """The voice stopped dead, which is too little to doubt a whole sentence."""
    BROKEN = 2
    CHOPPED = 3
    """So badly that even a "no" is more likely the first syllable of something else."""


def steepest_fall(levels: Sequence[float], peak: float) -> float:
    """The most that the voice fell from one frame to the next, in decibels."""
    heard = [max(level, peak - _RANGE) for level in levels]
    return max((first - second for first, second in pairwise(heard)), default=0.0)


def judge_stop(transcript: Transcript, fall: float, seconds: float, *, answering: bool) -> Stop:
    """`seconds` is the length of the speech. An answer may be as short as it likes."""
    if transcript.doubts is None:
        return Stop.ABRUPT if fall >= _DEAD_STOP else Stop.NATURAL
    score = (
        0.49 * min(max(transcript.doubts.trails_off, -8), 0)
        + 0.22 * math.log(0.01 - max(transcript.doubts.last_word, -2))
        + 0.24 * min(fall, _DEAD_STOP)
        - 1.82 * math.log(_LONG_SECONDS if answering else min(seconds, _LONG_SECONDS))
        - 0.14
    )
    if score > _CHOPPED:
        return Stop.CHOPPED
    return Stop.BROKEN if score > (_BROKEN_ANSWER if answering else _BROKEN) else Stop.NATURAL
