"""Tells when a call and the last of its runs have both ended."""

from collections import Counter
from collections.abc import Callable
from functools import partial


class OpenCalls:
    def __init__(self, on_over: Callable[[str], None]) -> None:
        self._on_over = on_over
        self._runs: Counter[str] = Counter()
        self._ended: set[str] = set()
        self._unseen: set[str] = set()

    def begin_run(self, call_id: str) -> Callable[[bool], None]:
        """Gives the function to call once, with whether the run goes on out of sight."""
        self._runs[call_id] += 1
        return partial(self._end_run, call_id)

    def end(self, call_id: str) -> None:
        if call_id in self._runs:
            self._ended.add(call_id)
        elif call_id in self._unseen:  # Nobody here will learn when that call is over.
            self._unseen.remove(call_id)
        else:
            self._on_over(call_id)

    def _end_run(self, call_id: str, goes_on: bool) -> None:
        if goes_on:
            self._unseen.add(call_id)
        self._runs[call_id] -= 1
        if not self._runs[call_id]:
            del self._runs[call_id]
            if call_id in self._ended:
                self._ended.remove(call_id)
                self.end(call_id)
