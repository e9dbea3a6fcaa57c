"""What tells one call from another in a list: the first request, and how the work went."""

import re
from collections.abc import Iterable

from gateway.records.lines import Json
from holdless.plain import clipped

REQUEST_CHARACTERS = 200
GREETING_WORDS = 3
MOST_ENDINGS = 20

CONCERNS = re.compile(rb'"(?:caller|job_started|job_ended|tool_ended|guardrail)"')
"""A line without this need not be parsed for an overview."""


def overview(events: Iterable[Json], *, live: bool) -> Json:
    """`request`, `jobs`, `tools_not_done` and the `guardrails` that acted. Nothing comes twice."""
    turns: list[str] = []
    requests: list[str] = []
    jobs: dict[str, tuple[str, str]] = {}
    tools, guardrails = [], []
    for event in events:
        job, tool = str(event.get("job")), str(event.get("tool"))
        match event["type"]:
            case "caller":
                turns.append(str(event.get("text", "")))
                if len(turns[-1].split()) > GREETING_WORDS:
                    requests.append(turns[-1])
            case "job_started":
                requests += turns[-1:]
                jobs[job] = tool, "working" if live else "unknown"
            case "job_ended":
                jobs[job] = tool, str(event.get("status"))
            case "tool_ended" if event.get("outcome") != "done":
                tools.append((tool, str(event.get("outcome"))))
            case "intervention" if event.get("guardrail") and not event.get("observed"):
                guardrails.append(str(event["guardrail"]))
    request = next(iter(requests or turns), None)
    return {
        "request": request and clipped(request, REQUEST_CHARACTERS),
        "jobs": _endings(jobs.values()),
        "tools_not_done": _endings(tools),
        "guardrails": list(dict.fromkeys(guardrails))[:MOST_ENDINGS],
    }


def _endings(pairs: Iterable[tuple[str, str]]) -> list[Json]:
    distinct = list(dict.fromkeys(pairs))[:MOST_ENDINGS]
    return [{"tool": tool, "status": status} for tool, status in distinct]
