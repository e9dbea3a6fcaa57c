import asyncio
import gc
import weakref

from gateway.server.collector import Collector
from tests.support.callers import until


class Version:
    def __init__(self):
        self.itself = self


async def test_a_replaced_version_is_freed_once_no_call_is_on():
    idle, version = asyncio.Event(), Version()
    collector, old = Collector(idle.wait), weakref.ref(version)
    tending = asyncio.create_task(collector.refreeze_after_reloads())
    try:
        collector.freeze()
        del version
        collector.note_reload()
        await asyncio.sleep(0)
        gc.collect()
        assert old() is not None
        idle.set()
        await until(lambda: old() is None)
    finally:
        tending.cancel()
        gc.unfreeze()
