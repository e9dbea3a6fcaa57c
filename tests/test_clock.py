"""The tests' own clock, which keeps them independent of the machine's speed."""

import asyncio
import time

import pytest

from tests.support import clock


async def test_a_stall_trips_no_deadline():
    async with asyncio.timeout(0.1):
        time.sleep(0.2)  # noqa: ASYNC251
        await asyncio.sleep(0.01)


async def test_a_wait_still_takes_its_time_and_trips_one():
    began = clock.real_time()
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(asyncio.Event().wait(), 0.1)
    assert clock.real_time() - began >= 0.1


@pytest.mark.real_time
async def test_a_test_may_keep_the_real_time():
    began = time.monotonic()
    time.sleep(0.05)  # noqa: ASYNC251
    assert time.monotonic() - began >= 0.05
