"""One tool's entry as a `Tool`: its target, schemas and rules."""

from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any
from urllib.parse import urlsplit

from gateway.service.faults import Faults, quoted, suggestion
from gateway.service.fields import declared_details, declared_schema
from gateway.service.node import Node
from gateway.service.source import Source
from gateway.service.toolset_schema import FunctionEntry, HttpEntry, Passthrough, ToolEntry
from subagents.catalog import FIELD, AgentTarget, HttpTarget, JsonSchema, Rules, Tool
from subagents.errors import SubagentError
from subagents.runs.formats import formatted
from subagents.tools import details
from subagents.tools.authoring import declared_rules, overridden
from subagents.tools.python import describe
from subagents.tools.read_backs import read_back_faults
from subagents.tools.schemas import without

RULE_KEYS = tuple(field.name for field in fields(Rules) if field.name != "computed")

_NO_ARGUMENTS: JsonSchema = {"type": "object", "properties": {}, "required": []}
_NUMBERS = (1, 1.5)
_ANY_VALUES = (*_NUMBERS, "text", "2027-03-02T09:30:00")


class ToolBuilder:
    def __init__(self, source: Source, name: str, entry: ToolEntry, node: Node) -> None:
        self._source = source
        self._faults = source.faults
        self._name = name
        self._entry = entry
        self._node = node

    @property
    def has_target(self) -> bool:
        entry = self._entry
        return bool(entry.python or entry.http) or "passthrough" in entry.model_fields_set

    def from_own_target(self) -> Tool | None:
        """A tool that names its function or endpoint, itself or under `passthrough`."""
        entry, through = self._entry, self._entry.passthrough
        if isinstance(through, str):
            through = Passthrough(python=through) if through else None
        holder, where = (through, self._node.at("passthrough")) if through else (entry, self._node)
        targets = [entry.python, entry.http, *((through.python, through.http) if through else ())]
        if len([target for target in targets if target]) > 1:
            self._faults.add(where, f"The tool {quoted(self._name)} has two targets.", "Keep one.")
        elif holder.http:
            return self._from_endpoint(holder.http, where.at("http", "url"))
        elif holder.python:
            function = self._source.code.function(holder.python, where.at("python"))
            return function and self.from_function(function)
        elif not self._node.damaged:
            self._faults.add(
                self._node.at("passthrough"),
                f"The passthrough of {quoted(self._name)} has no target.",
                "Add `python: FILE.py:FUNCTION` or `http: {url: ...}` under it.",
            )
        return None

    def from_function(self, function: Callable[..., Any]) -> Tool | None:
        rules = self.rules(declared_rules(function))
        try:
            tool = describe(function, name=self._name, rules=rules)
        except SubagentError as error:
            self._faults.add(self._node, str(error))
            return None
        if (declared := self._arguments()) is not None:
            declared = without(declared, rules.inject)
            self._compare(declared, tool.parameters)
            declared = self._with_hinted_details(declared, tool.parameters)
            tool = replace(tool, parameters=declared)
        return self._finished(tool)

    def rules(self, declared: Rules | None = None) -> Rules:
        """The entry's rules, over those that a function has declared."""
        given = self._entry.given(*RULE_KEYS)
        for key, value in given.items():
            if isinstance(value, FunctionEntry):
                given[key] = self._source.code.function(value.python, self._node.at(key, "python"))
        if "details" in given:
            given["details"] = declared_details(self._node.at("details"), self._faults)
        return overridden(declared or Rules(), given)

    def answered_by(self, agent: str) -> Tool:
        return self._declared(AgentTarget(agent, typed=True))

    def _from_endpoint(self, http: HttpEntry, where: Node) -> Tool:
        tool = self._declared(HttpTarget(http.url, http.method, http.headers))
        check_fields(http.url, tool, where, self._faults, formats=False)
        if not where.unset and FIELD.search(urlsplit(http.url).netloc):
            self._faults.add(where, "An argument cannot choose the host.", "Move it to the path.")
        return tool

    def _declared(self, target: AgentTarget | HttpTarget) -> Tool:
        rules = self.rules()
        parameters = without(self._arguments() or _NO_ARGUMENTS, rules.inject)
        description = self._name.replace("_", " ")
        return self._finished(Tool(self._name, description, parameters, target, None, rules))

    def _arguments(self) -> JsonSchema | None:
        if self._entry.args is None:
            return None
        schema = declared_schema(self._node.at("args"), self._faults)
        if schema.get("type") != "object":
            self._faults.add(self._node.at("args"), "`args` must be a mapping of named fields.")
        return schema

    def _with_hinted_details(self, written: JsonSchema, actual: JsonSchema) -> JsonSchema:
        """`args` replaces the type hints, but does not make a secret public."""
        hinted = {
            name: details.declared(actual["properties"].get(name)) for name in written["properties"]
        }
        try:
            return details.with_details(
                written, {name: each for name, each in hinted.items() if each}
            )
        except TypeError as error:
            self._faults.add(self._node.at("args"), f"This does not fit the function: {error}.")
            return written

    def _compare(self, declared: JsonSchema, actual: JsonSchema) -> None:
        for name in declared["properties"].keys() - actual["properties"].keys():
            advice = suggestion(name, actual["properties"], "Add it to the function.")
            where = self._node.at("args", name)
            self._faults.add(where, f"The function has no parameter {quoted(name)}.", advice)
        for name in set(actual["required"]) - set(declared["required"]):
            self._faults.add(
                self._node.at("args"),
                f"The function needs {quoted(name)}, which `args` does not require.",
                "Require it here, or give the parameter a default.",
            )

    def _finished(self, tool: Tool) -> Tool:
        if self._entry.returns is not None:
            tool = replace(tool, returns=declared_schema(self._node.at("returns"), self._faults))
        try:
            tool = replace(
                tool, parameters=details.with_details(tool.parameters, tool.rules.details)
            )
        except TypeError as error:
            self._faults.add(self._node.at("details"), f"The `details` do not fit: {error}.")
        for key, fault in read_back_faults(tool):
            self._faults.add(self._node.at(key), fault)
        for key, text in (("confirm", tool.rules.confirm), ("action", tool.rules.action)):
            if isinstance(text, str):
                check_fields(text, tool, self._node.at(key), self._faults)
        if tool.rules.read_only and tool.rules.writes:
            where = self._node.at("read_only")
            self._faults.add(where, "A tool that `writes` is not `read_only`.", "Remove one.")
        return replace(tool, description=self._entry.description or tool.description)


def check_fields(
    template: str, tool: Tool, where: Node, faults: Faults, *, formats: bool = True
) -> None:
    """Report each `{field}`, or `{field:format}` if allowed, that is not one of the arguments."""
    known = [*tool.parameters["properties"], *tool.rules.inject]
    for field in FIELD.finditer(template):
        name = field[1] if formats else field[0][1:-1]
        # `${NAME}` and `{{name}}` are variables.
        if name not in known and not template.endswith(("$", "{"), 0, field.start()):
            advice = suggestion(name, known, "Declare it under `args`.")
            faults.add(where, f"{quoted(tool.name)} has no argument {quoted(name)}.", advice)
        elif formats and field[2] and name in known and not _may_apply(field[2], tool, name):
            faults.warn(where, f"The format in {quoted(field[0])} fits no value, and is ignored.")


def _may_apply(spec: str, tool: Tool, name: str) -> bool:
    """A string may turn out to hold a date or a decimal number."""
    kind = tool.parameters["properties"].get(name, {}).get("type")
    samples = _NUMBERS if kind in ("integer", "number") else _ANY_VALUES
    return any(formatted(sample, spec, "en") is not None for sample in samples)
