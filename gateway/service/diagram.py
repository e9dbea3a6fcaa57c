"""A service as a Mermaid flowchart."""

import re

from gateway.service.faults import redact
from gateway.service.types import Service
from subagents.catalog import Agent, AgentTarget


def diagram(service: Service) -> str:
    """Tools are solid arrows and transfers are dotted ones."""
    nodes = {key: f"agent{number}" for number, key in enumerate(service.catalog.agents, 1)}
    lines = [f'caller(["Caller"]) <--> {nodes[service.root]}']
    for key, agent in service.catalog.agents.items():
        lines.append(f"{nodes[key]}[{_label(short_name(key, service), service)}]")
        for tool in agent.tools.values():
            if isinstance(tool.target, AgentTarget):
                label = _label(tool.name, service)
                lines.append(f"{nodes[key]} -->|{label}| {nodes[tool.target.agent]}")
        if plain := _plain_tools(agent, service):
            label = _label("\n".join(plain), service)
            lines.append(f"{nodes[key]} --> {nodes[key]}_tools[[{label}]]")
    for key, speaker in service.speakers.items():
        lines += [f"{nodes[key]} -.->|transfer| {nodes[other]}" for other in speaker.transfers]
    return "flowchart LR\n" + "\n".join(f"    {line}" for line in lines)


def short_name(key: str, service: Service) -> str:
    return key.removeprefix(f"{service.name}/")


def _plain_tools(agent: Agent, service: Service) -> list[str]:
    names = [name for name, tool in agent.tools.items() if not isinstance(tool.target, AgentTarget)]
    return names + [f"MCP {short_name(use.server.name, service)}" for use in agent.mcp]


def _label(text: str, service: Service) -> str:
    safe = re.sub(r"[^\w\n /.-]", lambda found: f"#{ord(found[0])};", redact(text, service.secrets))
    return '"' + safe.replace("\n", "<br>") + '"'
