"""What the author of a Python tool uses: the `tool` decorator and `ToolContext`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, overload

from subagents.catalog import Rules
from subagents.durations import parse_duration

Function = TypeVar("Function", bound=Callable[..., Any])

_RULES = "__holdless_rules__"
_IF_COMPUTED: dict[str, Any] = {"confirm": True, "action": None}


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
    confirm: bool | str | Callable[..., Any] = False,
    action: str | Callable[..., Any] | None = None,
    hide: str | Sequence[str] = (),
    requires: str | Sequence[str] = (),
    inject: Mapping[str, str] | None = None,
    timeout: float | str | None = None,
) -> Callable[[Function], Function]: ...


def tool(
    function: Function | None = None,
    /,
    *,
    hide: str | Sequence[str] = (),
    requires: str | Sequence[str] = (),
    inject: Mapping[str, str] | None = None,
    timeout: float | str | None = None,
    **flags: Any,
) -> Function | Callable[[Function], Function]:
    """Declare the `Rules` that the runtime enforces around a function, which stays as it is."""
    required, hidden = (
        (each,) if isinstance(each, str) else tuple(each) for each in (requires, hide)
    )
    try:
        seconds = None if timeout is None else parse_duration(timeout)
    except ValueError as error:
        raise ValueError(f"A tool's timeout {error}") from None
    rules = Rules(requires=required, inject=dict(inject or {}), timeout=seconds, hide=hidden)
    rules = overridden(rules, flags)

    def declare(function: Function) -> Function:
        setattr(function, _RULES, rules)
        return function

    return declare if function is None else declare(function)


def overridden(rules: Rules, given: Mapping[str, Any]) -> Rules:
    """The rules with some replaced. A `confirm` or `action` that is a function is kept apart."""
    functions = {key: given[key] for key in _IF_COMPUTED if callable(given.get(key))}
    computed = {key: each for key, each in rules.computed.items() if key not in given} | functions
    plain = {**given, **{key: _IF_COMPUTED[key] for key in functions}}
    return replace(rules, **plain, computed=computed)


def declared_rules(function: Callable[..., Any]) -> Rules | None:
    """The rules given to `tool`, or None for a function without the decorator."""
    rules: Rules | None = getattr(function, _RULES, None)
    return rules
