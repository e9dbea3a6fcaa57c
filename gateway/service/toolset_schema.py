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
    url: Url = Field(repr=False, description="May hold an {argument} in its path or query.")
    method: Method = "GET"
    headers: dict[HeaderName, HeaderValue] = Field(default={}, repr=False)


class McpEntry(Section):
    command: list[str] | str | None = Field(default=None, description="Starts a stdio server.")
    args: list[str] = Field(default=[], description="Added to the command.")
    env: dict[str, str] = Field(default={}, repr=False, description="The server's variables.")
    cwd: str = Field(default=".", description="Relative to the service's folder.")
    url: Url | None = Field(default=None, repr=False, description="A streamable HTTP server.")
    headers: dict[HeaderName, HeaderValue] = Field(default={}, repr=False)


class ToolConditions(Section):
    confirm: Confirmation = Field(
        default=False, description="The caller must say yes: true, or the question to ask."
    )
    requires: list[str] = Field(default=[], description="Call variables that must be set first.")


class Passthrough(Section):
    python: str | None = Field(default=None, description="FILE.py:FUNCTION")
    http: HttpEntry | None = None


class FunctionEntry(Section):
    python: str = Field(description="FILE.py:FUNCTION")


class ToolEntry(Section):
    confirm: Annotated[bool | str | FunctionEntry, TruthOrText] = Field(
        default=False, description="The caller must say yes: true, the question, or its function."
    )
    requires: list[str] = Field(default=[], description="Call variables that must be set first.")
    description: str | None = Field(default=None, description="What the model reads.")
    python: str | None = Field(default=None, description="FILE.py:FUNCTION")
    http: HttpEntry | None = None
    passthrough: Passthrough | str | None = Field(
        default=None, description="In an agent's export: the function or endpoint that answers."
    )
    args: dict[str, Any] | None = Field(default=None, description="Typed fields, or a JSON Schema.")
    returns: dict[str, Any] | str | None = Field(default=None, description="As for args.")
    inject: dict[str, str] = Field(
        default={}, description="Hidden arguments, each with the call variable that fills it."
    )
    writes: bool = Field(default=False, description="It has a side effect.")
    read_only: bool = Field(default=False, description="It changes nothing, so may be retried.")
    idempotent: bool = Field(default=False, description="A repeat with the same key is harmless.")
    action: str | FunctionEntry | None = Field(
        default=None, description="How to name the write aloud."
    )
    hide: list[str] = Field(default=[], description="Arguments that are never said.")
    details: dict[str, Any] = Field(default={}, description="Arguments' kinds, written as in args.")
    timeout: Duration | None = None


def _plain_if_mcp(name: object, info: ValidationInfo) -> object:
    return plain_name(name) if isinstance(name, str) and info.data.get("mcp") else name


_Key = Annotated[ToolName, BeforeValidator(_plain_if_mcp)]


class ToolsetEntry(Section):
    description: str = ""
    python: str | None = Field(default=None, description="The file that holds the functions.")
    mcp: McpEntry | None = None
    documents: str | None = Field(default=None, description="A folder of Markdown or text.")
    tools: Annotated[dict[_Key, ToolEntry], NamesAsMapping] = Field(default={})


class InlineToolset(ToolsetEntry):
    name: str = "inline"
