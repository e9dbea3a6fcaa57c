"""Plays scripts against a service, one call after another."""

from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, nullcontext
from dataclasses import replace

from audio.voice.service import create_voice
from audio.voice.types import Voice
from gateway.runtime import ServiceRuntime
from gateway.scripts.files import Script
from gateway.scripts.models import ScriptModels
from gateway.scripts.play import Play, Stage
from gateway.scripts.results import ScriptResult
from gateway.scripts.service_tools import ServiceTools
from gateway.scripts.stand_ins import StandIns, stand_ins_for
from gateway.service.types import Service
from holdless import clock
from subagents.runs.settings import RunSettings


async def run_scripts(
    service: Service, scripts: Sequence[Script], *, audio: bool, repeat: int, pass_rate: float
) -> AsyncIterator[ScriptResult]:
    """Runs are made in this process, and no record or webhook comes of them."""
    stand_ins: StandIns = {}
    service = replace(
        service,
        settings=service.settings.model_copy(update={"runs": RunSettings()}),
        catalog=replace(service.catalog, stand_ins=stand_ins),
    )
    text_only = not audio and not any(script.has_recordings for script in scripts)
    async with AsyncExitStack() as stack:
        models = await stack.enter_async_context(aclosing(ScriptModels(service)))
        await models.start(dict.fromkeys(_model_names(scripts)))
        if any(script.file.expect.outcome for script in scripts):
            await models.start_outcome_reader()
        runtime = await stack.enter_async_context(
            aclosing(ServiceRuntime(service, text_only=text_only))
        )
        await runtime.start()
        voice = await stack.enter_async_context(_callers_voice(service)) if audio else None
        stage = Stage(runtime, ServiceTools(service), models, voice)
        for script in scripts:
            attempts = []
            for _ in range(repeat):
                stand_ins.clear()
                stand_ins |= stand_ins_for(script, stage.tools.writing())
                with clock.fixed(script.file.now) if script.file.now else nullcontext():
                    attempts.append(await Play(stage, script).run())
            yield ScriptResult(script, attempts, pass_rate)


def _model_names(scripts: Sequence[Script]) -> Iterator[str]:
    for script in scripts:
        if script.file.judge_model and script.first_judged():
            yield script.file.judge_model
        if script.file.simulate and script.file.simulate.model:
            yield script.file.simulate.model


@asynccontextmanager
async def _callers_voice(service: Service) -> AsyncIterator[Voice]:
    language = service.speakers[service.root].language
    async with aclosing(create_voice(service.settings.speech.tts, language=language)) as voice:
        await voice.start(())
        yield voice
