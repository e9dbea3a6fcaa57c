"""The life of a `holdless worker` process."""

import asyncio
import logging
import signal
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress

from gateway.runtime.models import create_models, subagent_models
from gateway.service.languages import load_languages, speaking
from gateway.service.providers import SPEECH_TO_SPEECH
from gateway.service.types import Service
from subagents.catalog import Catalog
from subagents.errors import SubagentError
from subagents.runs.temporal.worker import working

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 2.0


async def work(service: Service, max_steps: int, drain: float, say: Callable[[str], None]) -> None:
    """Work until SIGTERM or Ctrl-C. While something is down at the start, say so and retry."""
    catalog = service.catalog
    models = create_models(catalog, _model_keys(catalog))
    stopping = asyncio.Event()

    async def start() -> None:
        said = ""
        while True:
            try:
                await asyncio.gather(*(model.start() for model in models.values()))
                worker = working(catalog, models, service.settings.runs, max_steps, drain)
                say(f"Working on the task queue {await stack.enter_async_context(worker)}.")
                return
            except SubagentError as error:
                if str(error) != said:
                    logger.warning("%s Trying again.", said := str(error))
            with suppress(TimeoutError):
                await asyncio.wait_for(stopping.wait(), _RETRY_SECONDS)
                return

    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    async with AsyncExitStack() as stack:
        stack.enter_context(speaking(service))
        await load_languages(service)
        for model in models.values():
            stack.push_async_callback(model.aclose)
        await start()
        await stopping.wait()


def _model_keys(catalog: Catalog) -> set[str]:
    """The subagents' models, and a front's if it is a hosted one: it may have to redo a call."""
    hosted = {
        key
        for key, each in catalog.models.items()
        if each.provider not in ("local", *SPEECH_TO_SPEECH)
    }
    return hosted | subagent_models(catalog)
