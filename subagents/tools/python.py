"""A Python function as a tool: its schemas come from its type hints and docstring."""

import inspect
import typing
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

import docstring_parser
from pydantic import BaseModel, ConfigDict, Field, PydanticUserError, TypeAdapter, create_model

from subagents.catalog import JsonSchema, PythonTarget, Rules, Tool
from subagents.errors import SubagentError
from subagents.tools import per_call
from subagents.tools.authoring import ToolContext, declared_rules
from subagents.tools.schemas import simplified, without

_ARGUMENTS_CONFIG = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)


@dataclass(frozen=True, slots=True)
class Signature:
    arguments: type[BaseModel]
    """Its fields are numbered, with the parameters as aliases, so that any name is allowed."""
    context: str | None
    """The parameter that takes the `ToolContext`."""
    returns: TypeAdapter[Any] | None
    objects: Mapping[str, per_call.PerCall]
    """The parameters that take per-call objects."""

    def bind(self, arguments: dict[str, Any], context: ToolContext) -> dict[str, Any]:
        """JSON values as keyword arguments of the hinted types. Raises `ValidationError`."""
        values = self.arguments.model_validate(arguments)
        bound = {
            str(field.alias): getattr(values, name)
            for name, field in self.arguments.model_fields.items()
        }
        return bound if self.context is None else {**bound, self.context: context}


def describe(
    function: Callable[..., Any], *, name: str | None = None, rules: Rules | None = None
) -> Tool:
    """The function as a tool. `rules` replace its decorator's. Raises `SubagentError`."""
    name = name or function.__name__
    rules = rules or declared_rules(function) or Rules()
    try:
        signature = signature_of(function)
        parameters = simplified(signature.arguments.model_json_schema())
        returns = _result_schema(signature)
    except (NameError, TypeError, PydanticUserError) as error:
        cause = str(error).split(". ")[0].splitlines()[0]
        raise SubagentError(f"The function {name} cannot be a tool: {cause}.") from None
    for argument in rules.inject:
        if argument not in parameters["properties"]:
            raise SubagentError(f"The function {name} has no parameter {argument} to inject.")
    docstring = docstring_parser.parse(inspect.getdoc(function) or "")
    for documented in docstring.params:
        if documented.arg_name in parameters["properties"] and documented.description:
            schema = parameters["properties"][documented.arg_name]
            schema.setdefault("description", " ".join(documented.description.split()))
    description = " ".join((docstring.description or name.replace("_", " ")).split())
    visible = without(parameters, rules.inject)
    return Tool(name, description, visible, PythonTarget(function), returns, rules)


@cache
def signature_of(function: Callable[..., Any]) -> Signature:
    hints = typing.get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {}
    context, objects = None, {}
    for name, parameter in inspect.signature(function).parameters.items():
        hint = hints.get(name, Any)
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise TypeError(f"its parameter {name} cannot be passed by name")
        if mark := per_call.marked(parameter, hint):
            per_call.check(mark)
            objects[name] = mark
            continue
        if per_call.takes_context(hint):
            context = name
            continue
        default = ... if parameter.default is parameter.empty else parameter.default
        fields[f"field_{len(fields)}"] = (Annotated[hint, Field(alias=name)], default)
    arguments = create_model("Arguments", __config__=_ARGUMENTS_CONFIG, **fields)
    returned = hints.get("return", Any)
    returns = None if returned is Any else TypeAdapter(returned)
    return Signature(arguments, context, returns, objects)


def takes_objects(tool: Tool) -> bool:
    """Whether it, or a function that words it, takes a per-call object."""
    own = [tool.target.function] if isinstance(tool.target, PythonTarget) else []
    return any(signature_of(each).objects for each in (*own, *tool.rules.computed.values()))


def _result_schema(signature: Signature) -> JsonSchema | None:
    if signature.returns is None:
        return None
    return simplified(signature.returns.json_schema(mode="serialization"))
