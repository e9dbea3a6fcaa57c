"""A script's `outcome` against the one that the service's model reads from the call."""

import asyncio
import json
from collections.abc import Mapping, Sequence
from typing import Any

from gateway.call.events import CallEvent
from gateway.records.digest import Digest
from gateway.records.outcome import blank, extract
from gateway.records.redaction import Redactor
from gateway.scripts.expectations import matches
from gateway.scripts.models import ScriptModels
from gateway.scripts.results import Status, Verdict
from gateway.service.node import Node
from gateway.service.types import Service
from holdless import clock
from subagents.errors import SubagentError


async def outcome_verdicts(
    expected: Mapping[str, Any],
    node: Node,
    events: Sequence[CallEvent],
    service: Service,
    models: ScriptModels,
    seconds: float,
) -> list[Verdict]:
    """A field that a failed reading left empty is an error, even if it was expected to be."""
    assert service.settings.outcome and service.settings.outcome.model
    account = _digest(events, service).account
    try:
        async with asyncio.timeout(seconds):
            outcome = await extract(service, models.outcome_reader(), account, clock.now(), [])
    except (SubagentError, TimeoutError) as error:
        outcome = blank(service, "failed", str(error) or f"It took more than {seconds:g} s.")
    verdicts = []
    for name, value in expected.items():
        found = outcome["fields"].get(name)
        status: Status = "pass" if matches(value, found) else "fail"
        reason = f"It read {json.dumps(found, ensure_ascii=False)}."
        if found is None and outcome["status"] != "done":
            status, reason = "error", outcome["error"]
        statement = f"The outcome's {name} is {json.dumps(value, ensure_ascii=False)}."
        model = service.settings.outcome.model
        verdicts.append(Verdict(statement, node.at(name), model, status, reason))
    return verdicts


def _digest(events: Sequence[CallEvent], service: Service) -> Digest:
    """As the model is shown a real call."""
    lines = (event.as_json() for event in events)
    redactor = Redactor(service.speakers[service.root].language)
    return Digest(map(redactor.event, lines) if service.settings.records.redact else lines)
