"""Waits for a service's files to be saved, for `serve --watch`."""

import asyncio
import logging
import sys
from collections.abc import Sequence
from contextlib import aclosing

from watchfiles import awatch

from gateway.errors import EXPLAINED
from gateway.service.inputs import Inputs
from gateway.service.types import Service

logger = logging.getLogger(__name__)

QUIET_MILLISECONDS = 150
"""A burst of saves, or an editor's remove and rename, is over after this long."""
LONGEST_BURST_MILLISECONDS = 3000
LOOK_MILLISECONDS = 2000
"""Files are also looked at this often, as a container's mount may tell of no changes."""


async def next_save(services: Sequence[Inputs]) -> list[Inputs]:
    """Those whose files differ from what they were loaded from, as soon as there are any."""

    def look() -> list[Inputs]:
        return [each for each in services if each.changed()]

    if await asyncio.to_thread(look):
        await asyncio.sleep(QUIET_MILLISECONDS / 1000)
        return await asyncio.to_thread(look)
    folders = await asyncio.to_thread(lambda: {f for each in services for f in each.folders()})
    watching = awatch(
        *folders,
        watch_filter=None,
        recursive=False,
        step=QUIET_MILLISECONDS,
        debounce=LONGEST_BURST_MILLISECONDS,
        rust_timeout=LOOK_MILLISECONDS,
        yield_on_timeout=True,
    )
    try:
        async with aclosing(watching):
            async for _ in watching:
                if changed := await asyncio.to_thread(look):
                    return changed
    except (OSError, RuntimeError) as error:  # A folder has gone, or no watches are left.
        logger.debug("Looking for changes by the clock: %s", error)
    while True:
        await asyncio.sleep(LOOK_MILLISECONDS / 1000)
        if changed := await asyncio.to_thread(look):
            return changed


def load_once_mended(inputs: Inputs) -> Service:
    """There is no good version to serve yet, so print the faults and wait for a save."""
    while True:
        try:
            return inputs.load()
        except EXPLAINED as error:
            if not inputs.folder.exists():
                raise
            print(error, "Waiting for a save.", sep="\n", file=sys.stderr, flush=True)
        asyncio.run(next_save([inputs]))
