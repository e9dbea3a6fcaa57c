"""What answers in place of a service's tools during one script."""

import asyncio
import copy
from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import chain, repeat
from typing import Any

from gateway.scripts.files import Script
from gateway.scripts.schema import StandIn, as_list
from subagents import ToolContext, ToolError

StandIns = dict[str, Callable[[dict[str, Any], ToolContext], Any]]

_BARRED = StandIn(error="That cannot be done on this call.")


def stand_ins_for(script: Script, writing: Collection[str]) -> StandIns:
    file = script.file
    barred = set(writing) - script.expected_calls().keys() if file.expect.no_other_writes else ()
    given = dict.fromkeys(barred, _BARRED) | file.stand_ins
    series = {name: as_list(each) for name, each in given.items()}
    return {name: partial(_act, chain(each, repeat(each[-1]))) for name, each in series.items()}


async def _act(series: Iterator[StandIn], arguments: dict[str, Any], context: ToolContext) -> Any:
    stand_in = next(series)
    await asyncio.sleep(stand_in.delay or 0)
    context.variables.update(copy.deepcopy(stand_in.variables))
    if stand_in.error is not None:
        raise ToolError(stand_in.error)
    return copy.deepcopy(stand_in.result)
