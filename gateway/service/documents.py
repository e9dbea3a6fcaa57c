"""A folder of Markdown or text as a tool that searches it. No model is loaded here."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from gateway.service.document import EDITORS_PREFIXES
from gateway.service.faults import Faults, Place, quoted
from gateway.service.node import Node
from gateway.service.providers import existing_path
from gateway.service.source import AgentSource, Source
from gateway.service.text import read_text
from gateway.service.toolset_schema import ToolEntry, ToolsetEntry
from gateway.service.types import Manners
from subagents.catalog import JsonSchema, Rules, Tool
from subagents.chat.settings import ModelSettings
from subagents.documents.passages import passages_in
from subagents.documents.types import DocumentsTarget, Passage

MAX_FILES = 1000
MAX_BYTES = 2_000_000
MAX_ENTRIES = 20_000
"""Files of any kind that are looked at, in case the folder is not the one that was meant."""
SUFFIXES = (".md", ".markdown", ".txt")

_NAME = "search_documents"
_DESCRIPTION = (
    "Look up the answer to a general question in our documents. "
    "If what it gives does not answer the question, say that you do not know."
)
_QUESTION: JsonSchema = {
    "type": "object",
    "properties": {"request": {"type": "string", "description": "The caller's question, whole."}},
    "required": ["request"],
}
_TOOL_KEYS = ("description", "requires", "timeout")


def documents_tool(source: Source, entry: ToolsetEntry, node: Node) -> Tool | None:
    """`tools` may give the one tool another name and description."""
    faults, where = source.faults, node.at("documents")
    if entry.python or entry.mcp:
        faults.add(where, "A toolset with `documents` has no `python` or `mcp`.", "Make it two.")
    if len(entry.tools) > 1:
        faults.add(node.at("tools"), "A toolset with `documents` has one tool.", "Keep one.")
    name, tool = next(iter(entry.tools.items()), (_NAME, ToolEntry()))
    for key in tool.model_fields_set.difference(_TOOL_KEYS):
        faults.add(node.at("tools", name, key), f"A search takes no `{key}`.", "Remove it.")
    folder = existing_path(source.path, entry.documents or "")
    if folder is None or not folder.is_dir():
        if not where.unset:
            faults.add(where, f"There is no folder {quoted(entry.documents or '')}.")
        return None
    if not (passages := read_documents(folder, where, faults)):
        return None
    target = DocumentsTarget(passages, source.settings.language, source.settings.matcher)
    rules = replace(Rules(read_only=True), **tool.given("requires", "timeout"))
    return Tool(name, tool.description or _DESCRIPTION, _QUESTION, target, None, rules)


def fitted_to(
    agent: AgentSource,
    tools: Mapping[str, Tool],
    manners: Mapping[str, Manners],
    model: ModelSettings,
) -> dict[str, Tool]:
    """An agent's tools. The embedded models speak a result as it stands, so it must be short."""
    fitted, not_found = dict(tools), next(iter(agent.file.phrases.get("not_found", ())), None)
    for name, tool in tools.items():
        if isinstance(tool.target, DocumentsTarget):
            spoken = model.provider == "local" or manners[name].deliver == "verbatim"
            target = replace(tool.target, spoken=spoken, not_found=not_found)
            fitted[name] = replace(tool, target=target)
    return fitted


def read_documents(folder: Path, where: Node | Place, faults: Faults) -> tuple[Passage, ...]:
    """A folder with no text, or too much, is a fault and gives no passages."""
    if (files := _files(folder)) is None:
        limit = f"{MAX_FILES:,} documents, {MAX_BYTES:,} bytes of them or {MAX_ENTRIES:,} files"
        faults.add(where, f"The folder has more than {limit}.", "Keep what callers ask about.")
        return ()
    read = [_passages(file, faults) for file in files]
    passages = [passage for each in read for passage in each or ()]
    if not passages and None not in read:
        advice = f"Put files that end in {', '.join(SUFFIXES)} there."
        faults.add(where, f"The folder {quoted(folder.name)} has no text to search.", advice)
    return tuple(dict.fromkeys(passages))


def _passages(file: Path, faults: Faults) -> list[Passage] | None:
    if (text := read_text(file, faults)) is None:
        return None
    try:
        return passages_in(text, markdown=file.suffix.lower() != ".txt")
    except RecursionError:
        faults.add(Place(file), "Its Markdown is nested too deeply to read.")
        return None


def _files(folder: Path) -> list[Path] | None:
    files, size = [], 0
    for count, file in enumerate(folder.rglob("*")):
        hidden = any(part.startswith(EDITORS_PREFIXES) for part in file.relative_to(folder).parts)
        if not hidden and file.suffix.lower() in SUFFIXES and file.is_file():
            files.append(file)
            size += file.stat().st_size
        if count >= MAX_ENTRIES or len(files) > MAX_FILES or size > MAX_BYTES:
            return None
    return sorted(files)
