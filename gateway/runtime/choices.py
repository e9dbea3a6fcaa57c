"""The fixed choices of a service's tools, which its callers are asked to make."""

from audio.hearing.expectations import Choices
from subagents.catalog import Catalog
from subagents.chat.types import ToolSchema
from subagents.local.parameters import parameters_of


def choices_of(catalog: Catalog) -> Choices:
    tools = (tool for agent in catalog.agents.values() for tool in agent.tools.values())
    return {
        each.own_question or each.title: tuple(
            tuple(map(str.strip, names)) for names in each.names.values()
        )
        for tool in tools
        for each in parameters_of(ToolSchema(tool.name, tool.description, tool.parameters))
        if each.options and all(isinstance(option, str) and option for option in each.options)
    }
