"""Warns of a `{{name}}` in instructions or a greeting that nothing is seen to set."""

import inspect
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from gateway.service.faults import Located, nearest, quoted
from gateway.service.source import Source
from gateway.service.templates import needed
from gateway.service.types import Service
from gateway.service.uses import Uses
from subagents.catalog import Catalog, PythonTarget

BUILT_IN = ("call_id", "transport", "caller", "dialled", "today", "now")

_QUOTED_OR_KEYWORD = re.compile(r"""["']([\w.-]+)["']|(\w+)=""")


def trusted_variables(catalog: Catalog) -> set[str]:
    """Those that some tool requires or has injected."""
    trusted: set[str] = set()
    for agent in catalog.agents.values():
        mcp_rules = [rules for use in agent.mcp for rules in use.rules.values()]
        for rules in (*(tool.rules for tool in agent.tools.values()), *mcp_rules):
            trusted.update(rules.requires, rules.inject.values())
    return trusted


def warn_of_unset_variables(service: Service, home: Source, uses: Mapping[str, Uses]) -> None:
    known = {*BUILT_IN, *service.settings.variables, *trusted_variables(service.catalog)}
    own = (uses[agent.key] for agent in home.agents.values() if agent.key in uses)
    used: list[tuple[str, Located]] = [variable for each in own for variable in each.variables]
    for agent in home.agents.values():
        texts = {"prompt": agent.file.greeting_prompt, "fallback": agent.file.greeting_text}
        for key, text in texts.items():
            used += [(name, agent.node.at("greeting", key)) for name in needed(text or "")]
    doubtful = [(name, place) for name, place in used if name not in known]
    in_code = set(_names_in_code(service)) if doubtful else set()
    for name, place in doubtful:
        if name not in in_code:
            close = nearest(name, known) or nearest(name, in_code, cutoff=0.8)
            guess = f" Did you mean {quoted(close)}?" if close else ""
            home.faults.warn(
                place,
                f"Nothing sets the variable {quoted(name)}, so it will be empty.{guess} "
                "If a call brings it, list it under `variables` in service.yaml.",
            )


def _names_in_code(service: Service) -> Iterator[str]:
    """What a hook or a tool sets is known only as it runs, but its file is likely to name it."""
    tools = (tool for agent in service.catalog.agents.values() for tool in agent.tools.values())
    functions = [tool.target.function for tool in tools if isinstance(tool.target, PythonTarget)]
    modules = {inspect.getmodule(each) for each in (*functions, service.on_call_start) if each}
    for file in filter(None, (getattr(module, "__file__", None) for module in modules)):
        with suppress(OSError):
            text = Path(file).read_text("utf-8", errors="replace")
            yield from (found[1] or found[2] for found in _QUOTED_OR_KEYWORD.finditer(text))
