import asyncio
import gc

import psutil

from gateway.admission.seat import Seat
from gateway.call.call import Call
from gateway.call.line import Line
from gateway.records.record import CallRecord
from gateway.transports.socket import CallSocket
from tests.support.callers import ScriptedCaller, until
from tests.support.line import desk

CALLS, AT_ONCE = 500, 20


async def brief_call(line, number):
    """Every other call is dropped with no goodbye, and every fifth before it has been greeted."""
    caller = ScriptedCaller(line.twilio(), line.stand_ins)
    await caller.dial()
    if number % 5:
        await until(lambda: caller.ear.until)
    await caller.hang_up(abruptly=number % 2 == 0)


def remains():
    gc.collect()
    kinds = (Call, Seat, CallSocket, CallRecord)
    left = [each for each in gc.get_objects() if type(each) in kinds or Line in type(each).__mro__]
    return len(left), len(asyncio.all_tasks()), psutil.Process().num_fds()


async def test_after_500_calls_tasks_sockets_and_objects_are_back_at_their_baseline():
    async with desk(examples=False) as line:
        await brief_call(line, 1)
        baseline = remains()
        for first in range(0, CALLS, AT_ONCE):
            await asyncio.gather(*(brief_call(line, first + n) for n in range(AT_ONCE)))
        await until(
            lambda: all(now <= before for now, before in zip(remains(), baseline, strict=True)),
            lambda: f"{remains()} against {baseline}",
        )
