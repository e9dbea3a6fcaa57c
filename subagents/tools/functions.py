"""Calls a Python tool: a coroutine on the event loop, anything else on a thread of its own."""

import contextvars
import inspect
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from subagents.tools.authoring import ToolContext
from subagents.tools.faults import (
    MAX_RESULT_CHARACTERS,
    Rejected,
    ToolFault,
    UnusableResult,
    too_large,
)
from subagents.tools.per_call import PerCall
from subagents.tools.python import Signature, signature_of
from subagents.tools.sizes import surely_longer
from subagents.tools.threads import result_of

provider: contextvars.ContextVar[Callable[[PerCall], Awaitable[Any]]]
provider = contextvars.ContextVar("provider")
"""Gives the per-call objects of the call that this task works for."""


async def call_function(
    function: Callable[..., Any], arguments: dict[str, Any], context: ToolContext
) -> Any:
    """The function's result as JSON values."""
    signature = signature_of(function)
    try:
        bound = signature.bind(arguments, context)
    except ValidationError as error:
        raise Rejected(f"Correct the arguments: {_explain(error)}.") from None
    objects = {name: await provider.get()(mark) for name, mark in signature.objects.items()}
    call = partial(function, **bound, **objects)
    try:
        result = await result_of(call, _drawn)
    except SystemExit:
        raise ToolFault("The tool tried to exit.") from None
    return _as_json(_drawn(result), signature)


def _drawn(result: Any) -> Any:
    """A generator does its work as it is read, and may never end."""
    if isinstance(result, Iterator) and not inspect.isawaitable(result):
        return list(islice(result, MAX_RESULT_CHARACTERS))
    return result


def _as_json(result: Any, signature: Signature) -> Any:
    if surely_longer(result, MAX_RESULT_CHARACTERS):
        raise too_large()
    try:
        if signature.returns is not None:
            signature.returns.validate_python(result)
        return to_jsonable_python(result, inf_nan_mode="null")
    except ValidationError as error:
        raise UnusableResult(
            f"Its result is not of the declared type: {_explain(error)}."
        ) from None
    except ValueError:
        raise UnusableResult(f"Its result, of type {type(result).__name__}, is not JSON.") from None


def _explain(error: ValidationError) -> str:
    return "; ".join(
        f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}".removeprefix(": ")
        for fault in error.errors(include_input=False)[:5]
    )
