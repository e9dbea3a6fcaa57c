"""Whom the caller asks to be put through to."""

from collections.abc import Iterator, Sequence

from gateway.delegation.role import TRANSFER_CALL, TRANSFER_TO_AGENT
from holdless.language import Language
from subagents.chat.types import ToolCall, ToolSchema

_ARGUMENTS = {TRANSFER_CALL: "destination", TRANSFER_TO_AGENT: "agent"}


def named_transfer(words: str, tools: Sequence[ToolSchema], language: Language) -> ToolCall | None:
    said = set(map(language.stem, words.split()))
    for name, transfer in _offered(tools, language):
        if name and set(map(language.stem, name)) <= said:
            return transfer
    return None


def transfer_to_a_person(tools: Sequence[ToolSchema], language: Language) -> ToolCall | None:
    """The destination whose name says that a person answers it, or else the first."""
    numbers = [each for each in _offered(tools, language) if each[1].name == TRANSFER_CALL]
    staffed = [each for each in numbers if language.listed("cues", "staffed").occur_in(each[0])]
    return (staffed or numbers)[0][1] if numbers else None


def _offered(
    tools: Sequence[ToolSchema], language: Language
) -> Iterator[tuple[list[str], ToolCall]]:
    for tool in tools:
        if argument := _ARGUMENTS.get(tool.name):
            for name in tool.parameters.get("properties", {}).get(argument, {}).get("enum", ()):
                words = language.words(name.rpartition("/")[2])
                yield words, ToolCall("", tool.name, {argument: name})
