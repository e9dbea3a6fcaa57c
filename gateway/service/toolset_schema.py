"""How toolsets and their tools are written."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationInfo

from gateway.service.values import (
    Confirmation,
    HeaderName,
    HeaderValue,
    NamesAsMapping,
    Section,
    ToolName,
    TruthOrText,
    Url,
)
from subagents.catalog import plain_name
from subagents.durations import Duration

Method = Annotated[
    Literal["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"],
    BeforeValidator(lambda method: method.upper() if isinstance(method, str) else method),
]


class HttpEntry(Section):
    url: Url = Field(repr=False, description="May hold an `{argument}` in its path or query.")
    method: Method = Field(
        default="GET",
        description="`POST`, `PUT` and `PATCH` send arguments as JSON, the others in the query. "
        "All but `GET` and `HEAD` write, unless `read_only`.",
    )
    headers: dict[HeaderName, HeaderValue] = Field(
        default={},
        repr=False,
        description="Sent beside `Idempotency-Key`. Redirects are not followed.",
    )


class McpEntry(Section):
    command: list[str] | str | None = Field(
        default=None, description="Starts a stdio server. `python` is the gateway's own."
    )
    args: list[str] = Field(default=[], description="Added to the command.")
    env: dict[str, str] = Field(default={}, repr=False, description="Its environment variables.")
    cwd: str = Field(default=".", description="Its folder.")
    url: Url | None = Field(default=None, repr=False, description="Or a streamable HTTP server.")
    headers: dict[HeaderName, HeaderValue] = Field(
        default={}, repr=False, description="Sent to it."
    )


class ToolConditions(Section):
    confirm: Confirmation = Field(
        default=False, description="Adds a confirmation for this agent: `true`, or the question."
    )
    requires: list[str] = Field(
        default=[], description="Adds call variables that must be set first."
    )


class Passthrough(Section):
    python: str | None = Field(default=None, description="`FILE.py:FUNCTION`.")
    http: HttpEntry | None = Field(default=None, description="An endpoint.")


class FunctionEntry(Section):
    python: str = Field(description="`FILE.py:FUNCTION` that returns the words.")


class ToolEntry(Section):
    confirm: Annotated[bool | str | FunctionEntry, TruthOrText] = Field(
        default=False,
        description="Run only after the caller's yes: `true`, a question with `{argument}` "
        "fields, or a function. Implies `writes`.",
    )
    requires: list[str] = Field(default=[], description="Call variables that must be set first.")
    description: str | None = Field(
        default=None, description="What the model reads. By default, the docstring."
    )
    python: str | None = Field(
        default=None,
        description="`FILE.py:FUNCTION`. By default, its namesake in the toolset's file.",
    )
    http: HttpEntry | None = Field(default=None, description="An endpoint.")
    passthrough: Passthrough | str | None = Field(
        default=None, description="In an agent's export, answers with no model."
    )
    args: dict[str, Any] | None = Field(
        default=None, description="Typed fields. By default, the type hints."
    )
    returns: dict[str, Any] | str | None = Field(
        default=None, description="The result's typed fields, or a bare type."
    )
    inject: dict[str, str] = Field(
        default={}, description="Hidden arguments, each with the call variable that fills it."
    )
    writes: bool = Field(
        default=False,
        description="It has a side effect, so an unknown outcome is reported as unconfirmed.",
    )
    read_only: bool = Field(default=False, description="It changes nothing, so may be retried.")
    idempotent: bool = Field(
        default=False,
        description="A repeat with the same idempotency key is harmless, so it may be retried.",
    )
    action: str | FunctionEntry | None = Field(
        default=None, description="Names the write aloud, as in `the payment of {amount}`."
    )
    hide: list[str] = Field(default=[], description="Arguments that are never read back.")
    details: dict[str, Any] = Field(
        default={},
        description="Types for a function's or MCP tool's arguments, as in `{born: birth_date}`.",
    )
    timeout: Duration | None = Field(
        default=None, description="Replaces the policy's `tool_timeout`."
    )


def _plain_if_mcp(name: object, info: ValidationInfo) -> object:
    return plain_name(name) if isinstance(name, str) and info.data.get("mcp") else name


_Key = Annotated[ToolName, BeforeValidator(_plain_if_mcp)]


class ToolsetEntry(Section):
    description: str = Field(default="", description="A note for readers.")
    python: str | None = Field(
        default=None, description="A Python file, or an installed module's dotted name."
    )
    mcp: McpEntry | None = Field(default=None, description="An MCP server.")
    documents: str | None = Field(
        default=None, description="A folder of Markdown or text to answer from."
    )
    tools: Annotated[dict[_Key, ToolEntry], NamesAsMapping] = Field(
        default={},
        description="Tools by name, or a list of names. By default, the functions marked `@tool`, "
        "or else all public ones. With `mcp`, it only adds rules.",
    )


class InlineToolset(ToolsetEntry):
    name: str = Field(default="inline", description="How messages name its MCP server.")
