"""The end-of-job webhook's event, the same on both engines."""

from typing import Any

from subagents.runs.types import Finished, RunRequest

VERSION = 1


def job_ended(
    request: RunRequest, finished: Finished, variables: dict[str, Any], *, caller_gone: bool
) -> dict[str, Any]:
    return {
        "type": "job.ended",
        "version": VERSION,
        "job": request.id,
        "call": request.call_id,
        "agent": request.agent,
        "tool": request.tool,
        "status": finished.status,
        "text": finished.text,
        "structured": finished.structured,
        "writes": [
            {"tool": write.tool, "summary": write.summary, "certain": write.certain}
            for write in finished.writes
        ],
        "variables": variables,
        "caller_gone": caller_gone,
    }
