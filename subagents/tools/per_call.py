"""`PerCall`, and the parameters of a function that it marks.

A head start that is later discarded may have made the object, so a maker should have no side
effect.
"""

import inspect
import typing
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from subagents.tools.authoring import ToolContext


@dataclass(frozen=True, slots=True)
class PerCall:
    """Marks a parameter that takes an object which all tools of one call share.

        async def open_calendar() -> AsyncIterator[Calendar]:
            async with Calendar() as calendar:
                yield calendar

        async def book(slot: str, calendar: Annotated[Calendar, PerCall(open_calendar)]): ...

    `make` is a function or a class, called when a tool of the call first needs the object.
    Parameters with the same `make` get the same object, and the model sees none of them. `make`
    may itself take a `ToolContext` and other per-call objects.

    Once the call and its last job have ended, a `make` that yielded runs on to its end. An instance
    of a class is closed, if it has `aclose` or `close`.
    """

    make: Callable[..., Any]

    def __post_init__(self) -> None:
        if not callable(self.make):
            given = type(self.make).__name__
            raise TypeError(f"PerCall takes a function or a class, uncalled, and not a {given}")


@dataclass(frozen=True, slots=True)
class Needs:
    """The parameters of a `make` that are filled in."""

    context: str | None
    objects: Mapping[str, PerCall]


def takes_context(hint: Any) -> bool:
    return ToolContext in (hint, *typing.get_args(hint))


def marked(parameter: inspect.Parameter, hint: Any) -> PerCall | None:
    """The mark is in the hint, perhaps within `| None`, or is the default."""
    hint = getattr(hint, "__value__", hint)  # A `type` statement's alias.
    marks = [getattr(each, "__metadata__", ()) for each in (hint, *typing.get_args(hint))]
    candidates = (parameter.default, *(each for group in marks for each in group))
    return next((each for each in candidates if isinstance(each, PerCall)), None)


@cache
def needs_of(make: Callable[..., Any]) -> Needs:
    """Raises `TypeError` for a parameter that nothing fills."""
    try:
        parameters = inspect.signature(make).parameters
    except ValueError:  # A built-in class, such as dict.
        return Needs(None, {})
    context, objects = None, {}
    for name, parameter in parameters.items():
        gathers = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        hint = _hint(parameter, make)
        if mark := marked(parameter, hint):
            objects[name] = mark
        elif takes_context(hint):
            context = name
        elif parameter.default is parameter.empty and not gathers:
            raise TypeError(
                f"the parameter {name} of {name_of(make)} needs a default, "
                "unless it takes the ToolContext or a PerCall object"
            )
    return Needs(context, objects)


def check(mark: PerCall, within: tuple[PerCall, ...] = ()) -> None:
    """Raises `TypeError` if the object could never be made."""
    if mark in within:
        raise TypeError(f"the per-call object {name_of(mark.make)} needs itself")
    for each in needs_of(mark.make).objects.values():
        check(each, (*within, mark))


def name_of(make: Callable[..., Any]) -> str:
    return str(getattr(getattr(make, "func", make), "__name__", type(make).__name__))


def _hint(parameter: inspect.Parameter, make: Callable[..., Any]) -> Any:
    """One at a time, since a library's class may have hints that only a type checker can read."""

    def holder() -> None: ...

    holder.__annotations__ = {"hint": parameter.annotation}
    module = inspect.getmodule(getattr(make, "func", make))
    try:
        names = vars(module) if module else {}
        return typing.get_type_hints(holder, names, include_extras=True)["hint"]
    except (NameError, AttributeError, TypeError):
        return Any
