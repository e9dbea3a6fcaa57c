"""From a service's `runs` to its run engine."""

from collections.abc import Mapping
from importlib.util import find_spec

from subagents.catalog import Catalog
from subagents.chat.types import ChatModel
from subagents.errors import SubagentError
from subagents.runs.inline import InlineEngine, Report
from subagents.runs.settings import RunSettings
from subagents.runs.types import RunEngine


def create_engine(
    catalog: Catalog,
    models: Mapping[str, ChatModel],
    settings: RunSettings,
    report: Report | None = None,
) -> RunEngine:
    """`models` are keyed as in the catalog. Their owner starts and closes them.

    `report` takes the inline engine's end-of-job events, which it otherwise posts itself.
    """
    if settings.engine == "inline":
        return InlineEngine(catalog, models, settings, report)
    require_temporal()
    from subagents.runs.temporal.engine import TemporalEngine

    return TemporalEngine(catalog, settings)


def require_temporal() -> None:
    if find_spec("temporalio") is None:
        raise SubagentError("The Temporal engine needs an extra: pip install 'holdless[temporal]'.")
