"""What the author of a Python tool uses: the `tool` decorator and `ToolContext`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar, overload

from subagents.catalog import Rules
from subagents.durations import parse_duration

Function = TypeVar("Function", bound=Callable[..., Any])

_RULES = "__holdless_rules__"


@dataclass(slots=True)
class ToolContext:
    """Given to a parameter annotated with this class, which the model never sees."""

    variables: dict[str, Any] = field(default_factory=dict)
    """The call's variables. JSON values assigned here reach the call when the tool ends."""
    idempotency_key: str = ""
    """The same on every attempt at one tool call. Pass it to the system that you write to."""
    call_id: str = ""
    language: str = "en"
    progress: Callable[[str], None] = lambda text: None
    """Tell the caller how the work is going, in a sentence for the ear. Safe from any thread."""


@overload
def tool(function: Function, /) -> Function: ...


@overload
def tool(
    *,
    read_only: bool = False,
    writes: bool = False,
    idempotent: bool = False,
    confirm: bool | str = False,
    action: str | None = None,
    requires: str | Sequence[str] = (),
    inject: Mapping[str, str] | None = None,
    timeout: float | str | None = None,
) -> Callable[[Function], Function]: ...


def tool(
    function: Function | None = None,
    /,
    *,
    requires: str | Sequence[str] = (),
    inject: Mapping[str, str] | None = None,
    timeout: float | str | None = None,
    **flags: Any,
) -> Function | Callable[[Function], Function]:
    """Declare the `Rules` that the runtime enforces around a function, which stays as it is."""
    required = (requires,) if isinstance(requires, str) else tuple(requires)
    try:
        seconds = None if timeout is None else parse_duration(timeout)
    except ValueError as error:
        raise ValueError(f"A tool's timeout {error}") from None
    rules = Rules(requires=required, inject=dict(inject or {}), timeout=seconds, **flags)

    def declare(function: Function) -> Function:
        setattr(function, _RULES, rules)
        return function

    return declare if function is None else declare(function)


def declared_rules(function: Callable[..., Any]) -> Rules | None:
    """The rules given to `tool`, or None for a function without the decorator."""
    rules: Rules | None = getattr(function, _RULES, None)
    return rules
