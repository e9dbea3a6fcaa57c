"""A sentence's audio, made ahead of its turn to play."""

import asyncio
import logging
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing

from audio.errors import AudioError
from audio.sound import Sound

logger = logging.getLogger(__name__)

MAX_SENTENCE_SECONDS = 120.0


class Rendering:
    """Reads a stream of audio as fast as it comes. Call `cancel` when it is no longer needed."""

    def __init__(
        self, stream: AsyncGenerator[Sound, None], on_first_audio: Callable[[float], None]
    ) -> None:
        self.failure: str | None = None
        self._sounds: list[Sound] = []
        self._done = False
        self._changed = asyncio.Event()
        self.task = asyncio.create_task(self._read(stream, on_first_audio), name="rendering")

    async def sounds(self) -> AsyncIterator[Sound]:
        position = 0
        while position < len(self._sounds) or not self._done:
            if position < len(self._sounds):
                yield self._sounds[position]
                position += 1
            else:
                self._changed.clear()
                await self._changed.wait()

    def cancel(self) -> None:
        self.task.cancel()

    async def _read(
        self, stream: AsyncGenerator[Sound, None], on_first_audio: Callable[[float], None]
    ) -> None:
        loop = asyncio.get_running_loop()
        began, seconds = loop.time(), 0.0
        try:
            async with aclosing(stream):
                async for sound in stream:
                    if not len(sound.samples):
                        continue
                    if not self._sounds:
                        on_first_audio(loop.time() - began)
                    self._sounds.append(sound)
                    self._changed.set()
                    if (seconds := seconds + sound.seconds) > MAX_SENTENCE_SECONDS:
                        break
            if not self._sounds:
                self.failure = "the voice made no sound"
        except AudioError as error:
            self.failure = str(error)
        except Exception as error:
            logger.exception("A voice failed")
            self.failure = f"the voice raised {type(error).__name__}"
        finally:
            self._done = True
            self._changed.set()
