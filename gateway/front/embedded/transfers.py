"""Whom the caller asks to be put through to."""

from collections.abc import Iterator, Sequence

from gateway.gate.known import words_of
from subagents.chat.types import ToolSchema

_ARGUMENTS = {"transfer_call": "destination", "transfer_to_agent": "agent"}
_PEOPLE = frozenset(
    [
        "operator",
        "human",
        "person",
        "agent",
        "representative",
        "staff",
        "reception",
        "desk",
        "support",
        "manager",
        "atendente",
        "operador",
        "operatore",
        "agente",
    ]
)

Transfer = tuple[str, dict[str, str]]
"""A tool and its arguments."""


def named_transfer(words: str, tools: Sequence[ToolSchema]) -> Transfer | None:
    said = {word.removesuffix("s") for word in words.split()}
    for name, transfer in _offered(tools):
        if name and {word.removesuffix("s") for word in name} <= said:
            return transfer
    return None


def transfer_to_a_person(tools: Sequence[ToolSchema]) -> Transfer | None:
    """The destination whose name says that a person answers it, or else the first."""
    numbers = [each for each in _offered(tools) if each[1][0] == "transfer_call"]
    staffed = [each for each in numbers if _PEOPLE.intersection(each[0])]
    return (staffed or numbers)[0][1] if numbers else None


def _offered(tools: Sequence[ToolSchema]) -> Iterator[tuple[list[str], Transfer]]:
    for tool in tools:
        if argument := _ARGUMENTS.get(tool.name):
            for name in tool.parameters.get("properties", {}).get(argument, {}).get("enum", ()):
                yield words_of(name.rpartition("/")[2]).split(), (tool.name, {argument: name})
