"""A service with its models warm, from which calls are made."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING

from audio.hearing.service import create_hearing
from audio.hearing.types import Hearing
from audio.voice.service import create_voice
from audio.voice.types import Voice
from gateway.call.call import Call
from gateway.call.line import CallControl, Line
from gateway.call.resources import Kit, Resources
from gateway.call.screening import declared_secrets
from gateway.delegation.role import Role
from gateway.errors import GatewayError
from gateway.front.chat import ChatFront
from gateway.front.embedded import create_embedded_front
from gateway.front.matcher import create_matcher
from gateway.front.tripwires import create_tripwires
from gateway.front.types import Front, Matcher
from gateway.runtime.choices import choices_of
from gateway.runtime.models import create_audio_model, create_models, subagent_models
from gateway.runtime.roles import phrases_to_render, role_of
from gateway.service.languages import load_languages, speaking
from gateway.service.providers import REALTIME, SPEECH_TO_SPEECH, is_embedded_front
from gateway.service.types import Service, Speaker
from holdless.clock import time_variables
from subagents.chat.types import ChatModel, Warmable
from subagents.runs.engines import create_engine
from subagents.runs.inline import Report

if TYPE_CHECKING:
    from gateway.front.audio_models import AudioModel

logger = logging.getLogger(__name__)


class ServiceRuntime:
    """Faults of configuration are raised at once, and those of providers by `start`.

    With `text_only`, no speech model is loaded and every line must be `text_only` too.
    `report_job` takes the events for `runs.webhook`, in place of posting them from memory.
    """

    def __init__(
        self, service: Service, *, text_only: bool = False, report_job: Report | None = None
    ) -> None:
        self.service = service
        self._report_job = report_job
        with ExitStack() as stack:
            stack.enter_context(speaking(service))
            self._create_providers(service, text_only)
            self._languages = stack.pop_all()
        self._resources: Resources | None = None

    def _create_providers(self, service: Service, text_only: bool) -> None:
        catalog, speech = service.catalog, service.settings.speech
        fronts = {catalog.agents[key].model for key in service.speakers}
        self._audio_fronts = {
            key: create_audio_model(catalog.models[key])
            for key in fronts
            if catalog.models[key].provider in SPEECH_TO_SPEECH
        }
        embedded = {key for key in fronts if is_embedded_front(catalog.models[key])}
        chat_fronts = fronts - embedded - self._audio_fronts.keys()
        in_process = service.settings.runs.engine != "temporal"
        self._models = create_models(
            catalog, chat_fronts | (subagent_models(catalog) if in_process else set())
        )
        self._engine = create_engine(catalog, self._models, service.settings.runs, self._report_job)
        languages = set() if text_only else {each.language for each in service.speakers.values()}
        self._hearing: dict[str, Hearing] = {
            language: create_hearing(speech.stt, language=language, choices=choices_of(catalog))
            for language in languages
        }
        self._voices: dict[str, Voice] = {
            language: create_voice(speech.tts, language=language) for language in languages
        }

    async def start(self) -> None:
        """Load, connect and render. After a failure it may be called again."""
        if self._resources is not None:
            return
        await load_languages(self.service)
        speakers = self.service.speakers.values()
        for language, voice in self._voices.items():
            own = (speaker for speaker in speakers if speaker.language == language)
            await voice.start([text for speaker in own for text in phrases_to_render(speaker)])
        for part in (*self._hearing.values(), *self._language_models(), self._engine):
            await part.start()
        kits = {speaker.key: await self._kit(speaker) for speaker in speakers}
        tools = (
            tool for agent in self.service.catalog.agents for tool in self._engine.tools(agent)
        )
        self._resources = Resources(self.service, kits, self._engine, declared_secrets(tools))

    def problem(self) -> str | None:
        """Why calls would not be served in full just now, if they would not."""
        return "The service is starting." if self._resources is None else self._engine.problem()

    def kits(self) -> list[Kit]:
        return list(self._resources.kits.values()) if self._resources else []

    def call(self, line: Line) -> CallControl:
        if self._resources is None:
            raise GatewayError(f"The service {self.service.name} has not started.")
        return Call(self._resources, line)

    async def aclose(self) -> None:
        # Jobs that outlive their calls finish first, and they need the models.
        await self._engine.aclose()
        parts = (*self._language_models(), *self._hearing.values(), *self._voices.values())
        for outcome in await asyncio.gather(*(p.aclose() for p in parts), return_exceptions=True):
            if isinstance(outcome, Exception):
                logger.error("A provider did not close cleanly", exc_info=outcome)
        self._languages.close()

    def _language_models(self) -> "list[ChatModel | AudioModel]":
        return [*self._models.values(), *self._audio_fronts.values()]

    async def _kit(self, speaker: Speaker) -> Kit:
        matcher = await create_matcher(speaker)
        role = role_of(self.service, speaker, self._engine.tools(speaker.key))
        return Kit(
            role=role,
            matcher=matcher,
            new_front=await self._front_factory(speaker, role, matcher),
            hearing=self._hearing.get(speaker.language),
            voice=self._voices.get(speaker.language),
            chat=self._chat_model(speaker),
            tripwires=await create_tripwires(speaker),
        )

    def _chat_model(self, speaker: Speaker) -> ChatModel | None:
        key = self.service.catalog.agents[speaker.key].model
        if audio := self._audio_fronts.get(key):
            return audio.spare
        return None if is_embedded_front(self.service.catalog.models[key]) else self._models[key]

    async def _front_factory(
        self, speaker: Speaker, role: Role, matcher: Matcher
    ) -> Callable[[], Front]:
        key = self.service.catalog.agents[speaker.key].model
        settings = self.service.catalog.models[key]
        if (audio := self._audio_fronts.get(key)) is None:
            front = await self._text_front(speaker, role, matcher, self._chat_model(speaker))
            return lambda: front
        if settings.provider == REALTIME:
            return audio.realtime_front
        backend = await self._text_front(speaker, role, matcher, audio.spare)
        return partial(audio.live_front, role, backend)

    async def _text_front(
        self, speaker: Speaker, role: Role, matcher: Matcher, model: ChatModel | None
    ) -> Front:
        """It keeps nothing between turns, so one serves all of a speaker's calls."""
        if model is None:
            tools = self._engine.tools
            return await create_embedded_front(speaker, tools(speaker.key), tools)
        if isinstance(model, Warmable):
            system = role.system(time_variables(self.service.settings.timezone))
            await model.warm(role.request([{"role": "system", "content": system}]))
        return ChatFront(model, matcher if speaker.replies else None)
