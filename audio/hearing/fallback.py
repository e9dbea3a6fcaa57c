"""A list of recognisers that answers as one, within a deadline."""

import asyncio
import copy
import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

from audio.errors import AudioError
from audio.hearing.recogniser import Hint, LiveTranscription, Recogniser, SecondHearing, Transcript
from audio.reports import Report, Retried, Usage, unreported
from audio.sound import Sound

_TIMEOUT, _LOCAL_TIMEOUT = 3.0, 20.0
_FAILURES_TO_REST = 3
_REST_SECONDS, _LONGEST_REST_SECONDS = 15.0, 300.0
_RETRY_PAUSE = 0.1

logger = logging.getLogger(__name__)


@dataclass(eq=False)
class _Member:
    recogniser: Recogniser
    failures: int = 0
    rests_until: float = 0.0

    def failed(self, reason: str, retry_after: float | None = None) -> str:
        logger.warning("Speech recognition failed: %s", reason)
        self.failures += 1
        rest = max(retry_after or 0, _REST_SECONDS * (self.failures >= _FAILURES_TO_REST))
        if rest:
            self.rests_until = time.monotonic() + min(rest, _LONGEST_REST_SECONDS)
        return reason


class Fallbacks:
    """Each recogniser has an equal share of the deadline before the next is asked as well.

    The first answer wins. One that keeps failing goes to the back of the list for a while.
    """

    def __init__(self, recognisers: Sequence[Recogniser], timeout: float | None) -> None:
        self.timeout = timeout or _TIMEOUT
        # A model in this process is slow on a busy machine, not broken, and is the last resort.
        local_last = timeout is None and recognisers[-1].in_process
        self._overtime = _LOCAL_TIMEOUT - _TIMEOUT if local_last else 0.0
        self._members = [_Member(recogniser) for recogniser in recognisers]
        self._report: Report = unreported

    def reporting_to(self, report: Report) -> Self:
        """The same recognisers, for one call."""
        view = copy.copy(self)
        view._report = report
        return view

    async def start(self) -> None:
        """Succeeds if any recogniser does."""
        errors = []
        for member in self._members:
            try:
                await member.recogniser.start()
            except AudioError as error:
                errors.append(error)
        if len(errors) == len(self._members):
            raise errors[0]
        for failure in errors:
            logger.warning("%s The other recognisers will stand in.", failure)

    def open_live(self, rate: int, on_text: Callable[[str], None]) -> LiveTranscription | None:
        return self._in_order()[0].recogniser.open_live(rate, on_text, self._report)

    def prepare(self) -> None:
        self._in_order()[0].recogniser.prepare()

    def hear_again(self, sound: Sound) -> SecondHearing | None:
        return self._in_order()[0].recogniser.hear_again(sound)

    async def glance(self, sound: Sound) -> str:
        """One attempt at something that can be done without. A failure is no text."""
        try:
            async with asyncio.timeout(self.timeout):
                return (await self._ask(self._in_order()[0].recogniser, sound)).text
        except Exception:
            return ""

    async def transcribe(
        self, sound: Sound, *, spent: float = 0.0, hint: Hint | None = None
    ) -> Transcript:
        """Raises `AudioError` when the timeout, less the seconds already `spent`, has passed."""
        untried = self._in_order()
        if len(untried) == 1 and not untried[0].recogniser.in_process:
            untried *= 2  # With nobody to fall back on, a second request is the best hope.
        deadline = time.monotonic() + self.timeout - spent
        asked: dict[asyncio.Task[Transcript], _Member] = {}
        reason = "The speech recogniser gave no answer in time."
        try:
            while (untried or asked) and time.monotonic() < deadline + self._overtime:
                left = deadline - time.monotonic()
                wait = left / len(untried) if len(untried) > 1 else left + self._overtime
                if untried:
                    member = untried.pop(0)
                    asked[asyncio.create_task(self._hear(member.recogniser, sound, hint))] = member
                done, _ = await asyncio.wait(asked, timeout=wait, return_when="FIRST_COMPLETED")
                for task in done:
                    member = asked.pop(task)
                    if (error := task.exception()) is None:
                        member.failures = 0
                        self._blame_slower(member, asked)
                        return task.result()
                    pause = error.retry_after if isinstance(error, AudioError) else None
                    reason = member.failed(_describe(member.recogniser, error), pause)
                    if member in untried and (pause or 0) > (deadline - time.monotonic()) / 2:
                        untried.remove(member)
                    if untried or asked:
                        self._report(Retried("hearing_retried", reason))
                    if member in untried:
                        await asyncio.sleep(pause or _RETRY_PAUSE)
            for member in set(asked.values()):
                reason = member.failed(_too_slow(member.recogniser))
            raise AudioError(reason)
        finally:
            for task in asked:
                if not task.cancel():
                    task.exception()

    async def aclose(self) -> None:
        for member in self._members:
            await member.recogniser.aclose()

    async def _hear(self, recogniser: Recogniser, sound: Sound, hint: Hint | None) -> Transcript:
        if hint is not None and recogniser.takes_hints:
            transcript = await self._ask(recogniser, sound, hint)
            if not hint.is_recited_in(transcript.text):
                return transcript
        return await self._ask(recogniser, sound)

    async def _ask(
        self, recogniser: Recogniser, sound: Sound, hint: Hint | None = None
    ) -> Transcript:
        """A request that is given up on is paid for too. One that is refused is not."""
        tokens: tuple[int, int] | None = (0, 0)
        try:
            transcript = await (
                recogniser.transcribe_answer(sound, hint) if hint else recogniser.transcribe(sound)
            )
            tokens = transcript.tokens
            return transcript
        except Exception:
            tokens = None
            raise
        finally:
            if tokens is not None and not recogniser.in_process:
                self._report(Usage("stt", recogniser.model, sound.seconds, 0, *tokens))

    def _in_order(self) -> list[_Member]:
        now = time.monotonic()
        return sorted(self._members, key=lambda member: member.rests_until > now)

    def _blame_slower(
        self, winner: _Member, asked: dict[asyncio.Task[Transcript], _Member]
    ) -> None:
        for member in self._members[: self._members.index(winner)]:
            if member in asked.values():
                reason = member.failed(_too_slow(member.recogniser))
                self._report(Retried("hearing_retried", reason))


def _too_slow(recogniser: Recogniser) -> str:
    return f"{recogniser.name} gave no answer in time."


def _describe(recogniser: Recogniser, error: BaseException) -> str:
    if isinstance(error, AudioError):
        return str(error)
    return f"{recogniser.name} failed with {type(error).__name__}."
