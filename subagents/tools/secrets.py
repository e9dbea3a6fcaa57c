"""The one place where a placeholder becomes its value: the call of the tool that takes it."""

import asyncio
import json
import logging
import traceback
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import replace
from functools import cache, partial
from typing import Any

from holdless.language.details import as_argument
from holdless.language.details.types import Detail
from subagents.catalog import Tool
from subagents.tools.details import declared
from subagents.tools.toolbox import Toolbox
from subagents.tools.types import Invocation, Outcome
from subagents.vault import concealed, concealed_json

_conceal: ContextVar[Callable[[str], str] | None] = ContextVar("conceal", default=None)


def secrets_of(tool: Tool) -> dict[str, Detail]:
    properties = tool.parameters.get("properties", {})
    details = {name: declared(schema) for name, schema in properties.items()}
    return {name: detail for name, detail in details.items() if detail and detail.secret}


async def call_with_secrets(
    toolbox: Toolbox,
    invocation: Invocation,
    values: Mapping[str, str],
    progress: Callable[[str], None],
) -> Outcome:
    """`values` are by placeholder. Whatever the tool returns, sets, says or logs is rid of them."""
    if not invocation.secrets:
        return await toolbox.call(invocation, progress)
    if not values.keys() >= set(invocation.secrets.values()):
        return Outcome("not_reached", "The call could not hand over a secret detail.")
    agent = toolbox.catalog.agents.get(invocation.agent)
    tool = toolbox.tools(invocation.agent).get(invocation.tool) if agent else None
    if agent is None or tool is None:
        return await toolbox.call(invocation, progress)
    schemas = tool.parameters.get("properties", {})
    revealed = {
        name: as_argument(values[placeholder], Detail("text"), schemas.get(name, {}))
        for name, placeholder in invocation.secrets.items()
    }
    conceal = partial(concealed, values=values, language=agent.language)
    _conceal_in_logs()
    token = _conceal.set(conceal)
    try:
        outcome = await toolbox.call(
            replace(invocation, arguments=invocation.arguments | revealed),
            lambda text: progress(conceal(text)),
        )
    finally:
        _conceal.reset(token)
    return await asyncio.to_thread(_without_values, outcome, values, agent.language)


def _without_values(outcome: Outcome, values: Mapping[str, str], language: str) -> Outcome:
    if outcome.structured:
        result = concealed_json(json.loads(outcome.text), values, language)
        text = json.dumps(result, ensure_ascii=False)
    else:
        text = concealed(outcome.text, values, language)
    variables = concealed_json(outcome.variables, values, language)
    cause = concealed(outcome.cause, values, language)
    return replace(outcome, text=text, variables=variables, cause=cause)


@cache
def _conceal_in_logs() -> None:
    """Where records are made, so that it holds for a tool's own logger and for any handler."""
    make = logging.getLogRecordFactory()

    def make_concealed(*arguments: Any, **named: Any) -> logging.LogRecord:
        record = make(*arguments, **named)
        if (conceal := _conceal.get()) is None:
            return record
        try:
            message = record.getMessage()
        except (TypeError, ValueError):
            message = str(record.msg)
        if record.exc_info:
            message += "\n" + "".join(traceback.format_exception(record.exc_info[1])).rstrip()
        record.msg, record.args, record.exc_info = conceal(message), None, None
        return record

    logging.setLogRecordFactory(make_concealed)
