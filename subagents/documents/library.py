"""The searches of a catalog's documents, as its toolbox calls them."""

from holdless.language.phrases import phrases_for
from subagents.catalog import Catalog
from subagents.documents.search import Search, open_search
from subagents.documents.types import DocumentsTarget


async def open_library(catalog: Catalog) -> "Library":
    """Load the model and index every folder, or raise `SubagentError`."""
    targets = (tool.target for agent in catalog.agents.values() for tool in agent.tools.values())
    # Agents that share a folder share its passages, which would be slow to hash.
    folders = {id(each.passages): each for each in targets if isinstance(each, DocumentsTarget)}
    return Library({key: await open_search(target) for key, target in folders.items()})


class Library:
    def __init__(self, searches: dict[int, Search]) -> None:
        self._searches = searches

    async def answer(self, target: DocumentsTarget, question: str, language: str) -> str:
        found = await self._searches[id(target.passages)].find(question, spoken=target.spoken)
        return found or target.not_found or phrases_for(language).not_found[0]
