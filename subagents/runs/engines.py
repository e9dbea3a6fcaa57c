"""From a service's `runs` to its run engine."""

from collections.abc import Mapping

from subagents.catalog import Catalog
from subagents.chat.types import ChatModel
from subagents.runs.inline import InlineEngine
from subagents.runs.settings import RunSettings
from subagents.runs.types import RunEngine


def create_engine(
    catalog: Catalog, models: Mapping[str, ChatModel], settings: RunSettings
) -> RunEngine:
    """`models` are keyed as in the catalog. Their owner starts and closes them."""
    return InlineEngine(catalog, models, settings)
