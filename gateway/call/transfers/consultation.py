"""Briefs the person on a second line, and learns whether they take the call."""

import asyncio
from contextlib import aclosing, suppress

from audio.errors import AudioError
from audio.hearing import types as hearing
from audio.hearing.pickup import Pickup
from audio.sound import Samples, Sound
from gateway.call.line import Line
from gateway.call.resources import Kit
from gateway.call.transfers.types import Ending
from holdless.language.acceptance import accepts
from holdless.language.awaited import Awaited

ACCEPT_KEY, DECLINE_KEY = "1", "2"
HELLO_SECONDS = 1.5
ANSWER_SECONDS = 5.0
TIMES_ASKED = 3
LONGEST_SECONDS = 120.0
PARTING_SECONDS = 5.0


class Consultation:
    """The line reports to it as to a `CallControl`, and must confirm playout."""

    def __init__(self, line: Line, kit: Kit, briefing: tuple[str, ...]) -> None:
        assert kit.hearing and kit.voice
        self._line, self._voice, self._role, self._briefing = line, kit.voice, kit.role, briefing
        self._question = kit.role.phrases.briefing_question[0]
        self._pickup = Pickup(line.input_rate, kit.role.language, HELLO_SECONDS)
        self._listener = kit.hearing.listen(line.input_rate, self._take)
        self._ending: asyncio.Future[Ending] = asyncio.get_running_loop().create_future()
        self._marks: dict[str, asyncio.Event] = {}
        self._asked = self._answering = False
        self._replied, self._silent = asyncio.Event(), asyncio.Event()
        self._silent.set()

    async def run(self, gone: asyncio.Event) -> Ending:
        """`connected` means that the person accepts. `gone` is set when they hang up."""
        talking = asyncio.create_task(self._talk())
        watching = asyncio.create_task(self._watch_for_a_machine())
        leaving = asyncio.create_task(gone.wait())
        try:
            await asyncio.wait(
                (self._ending, talking, leaving),
                timeout=LONGEST_SECONDS,
                return_when=asyncio.FIRST_COMPLETED,
            )
            if talking.done():
                talking.result()
            talking.cancel()
            self._decide(Ending("unanswered", "the person neither accepted nor declined"))
            if not gone.is_set():
                await self._part(self._ending.result())
            ending = self._ending.result()
            hung_up = gone.is_set() and ending.outcome in ("connected", "unanswered")
            return Ending("declined", "the person hung up") if hung_up else ending
        finally:
            self._ending.cancel()
            for task in (talking, watching, leaving):
                task.cancel()
            await self._listener.aclose()

    def hear(self, samples: Samples) -> None:
        if not self._ending.done():
            self._listener.hear(samples)
            self._pickup.hear(samples)

    def press(self, key: str) -> None:
        if key in (ACCEPT_KEY, DECLINE_KEY):
            self._decide(Ending("connected" if key == ACCEPT_KEY else "declined", "a key"))

    def played(self, mark: str) -> None:
        if reached := self._marks.pop(mark, None):
            reached.set()

    def hold(self, held: bool) -> None:
        """The briefing waits in the line's queue."""

    async def _talk(self) -> None:
        if (await self._pickup.answer()).machine:
            await self._watch_for_a_machine()
            return
        try:
            await self._say("briefing", self._role.phrases.briefing_opening[0], *self._briefing)
            self._asked = True
            self._listener.expect(Awaited(self._question, confirmation=True))
            for _ in range(TIMES_ASKED):
                await self._say("question", self._question)
                self._replied.clear()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._replied.wait(), ANSWER_SECONDS)
                await self._silent.wait()
        except AudioError as error:
            self._decide(Ending("refused", f"the voice failed: {error}"))

    async def _watch_for_a_machine(self) -> None:
        if (answer := await self._pickup.final_answer()).machine:
            self._decide(Ending("voicemail", answer.why))

    async def _part(self, ending: Ending) -> None:
        self._line.clear()
        self._listener.playback_cleared()
        phrases = self._role.phrases
        words = {"connected": phrases.briefing_accepted, "declined": phrases.briefing_declined}
        if ending.outcome in words:
            with suppress(AudioError, TimeoutError):
                async with asyncio.timeout(PARTING_SECONDS):
                    await self._say("parting", words[ending.outcome][0])

    async def _say(self, mark: str, *sentences: str) -> None:
        """Returns when they have been heard."""
        for sentence in sentences:
            if phrase := self._voice.phrase(sentence, self._line.output_rate):
                self._send(phrase)
                continue
            async with aclosing(self._voice.speak(sentence, self._line.output_rate)) as sounds:
                async for sound in sounds:
                    self._send(sound)
        self._marks[mark] = reached = asyncio.Event()
        self._line.mark(mark)
        await reached.wait()

    def _send(self, sound: Sound) -> None:
        self._line.send(sound)
        self._listener.playing(sound)

    def _take(self, event: hearing.HearingEvent) -> None:
        self._pickup.take(event)
        match event:
            case hearing.VoiceStarted():
                # "Yes?" is also how people pick up, and how they show that they are listening.
                self._answering = self._asked
                self._silent.clear()
            case hearing.TurnEnded(text):
                if self._answering:
                    self._read(text)
                self._silent.set()
            case hearing.NothingHeard() | hearing.HearingFailed():
                self._silent.set()

    def _read(self, text: str) -> None:
        if self._pickup.verdict and self._pickup.verdict.machine:
            return
        accepted = accepts(text, self._question, self._role.language)
        if accepted is not None:
            self._decide(Ending("connected", "a yes") if accepted else Ending("declined", "a no"))
        self._replied.set()

    def _decide(self, ending: Ending) -> None:
        if not self._ending.done():
            self._ending.set_result(ending)
