"""The end-of-job webhook's event, the same on both engines."""

import json
from contextlib import suppress
from typing import Any

from holdless.language.masking import Masker
from holdless.plain import plain
from subagents.runs.prompts import recent
from subagents.runs.state import RunState
from subagents.runs.types import Finished, RunRequest

VERSION = 1
VARIABLES_CHARACTERS = 256_000


def job_ended(
    request: RunRequest, finished: Finished, state: RunState, language: str, *, caller_gone: bool
) -> dict[str, Any]:
    """What the caller gave as a code or a card number is masked. Other figures are data."""
    masker = Masker(language, guesses=False)
    for said in (*recent(request.conversation), *state.heard):
        (masker.caller_said if said.speaker == "caller" else masker.agent_said)(said.text)
    return {
        "type": "job.ended",
        "version": VERSION,
        "job": request.id,
        "call": request.call_id,
        "agent": request.agent,
        "tool": request.tool,
        "status": finished.status,
        "text": _masked_result(finished, masker),
        "structured": finished.structured,
        "writes": [
            {"tool": write.tool, "summary": masker.text(write.summary), "certain": write.certain}
            for write in finished.writes
        ],
        "variables": masker.value(plain(state.variables, VARIABLES_CHARACTERS)),
        "caller_gone": caller_gone,
    }


def _masked_result(finished: Finished, masker: Masker) -> str:
    masked = masker.text(finished.text)
    if finished.structured and masked != finished.text:
        with suppress(ValueError):
            return json.dumps(masker.value(json.loads(finished.text)), ensure_ascii=False)
    return masked
