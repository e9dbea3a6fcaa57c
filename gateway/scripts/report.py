"""How scripts went, for a terminal."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

from gateway.call.events import AGENT_SPEECH, CallEvent
from gateway.scripts.results import Attempt, ScriptResult
from gateway.service.faults import printable

_HEADINGS = {"pass": "ok  ", "fail": "FAIL", "error": "ERROR"}
_MOST_CALLS_SHOWN = 3


def lines(result: ScriptResult, *, verbose: bool) -> list[str]:
    heading = f"{_HEADINGS[result.status]} {result.script.name} ({', '.join(_figures(result))})"
    details = _one_call if len(result.attempts) == 1 else _many_calls
    return [printable(heading), *(f"     {printable(line)}" for line in details(result, verbose))]


def summary(results: Sequence[ScriptResult]) -> list[str]:
    said = []
    if verdicts := [each for r in results for each in r.verdicts if each.status != "error"]:
        models = ", ".join(dict.fromkeys(verdict.model for verdict in verdicts))
        counted = "1 verdict is" if len(verdicts) == 1 else f"{len(verdicts)} verdicts are"
        said.append(printable(f"{counted} a model's ({models}). All other checks are exact."))
    if (calls := sum(len(result.attempts) for result in results)) > len(results):
        passed = sum(result.count("pass") for result in results)
        least = f"A script must pass {results[0].least_rate * 100:g}% of its calls."
        said.append(f"{passed} of {calls} calls passed. {least}")
    counts = Counter(result.status for result in results)
    errors = f", {counts['error']} undecided after a model's error" if counts["error"] else ""
    return [*said, f"{counts['pass']} passed, {counts['fail']} failed{errors}."]


def problems(result: ScriptResult) -> list[str]:
    """Each once, with how many calls had it."""
    counts = Counter(each for attempt in result.attempts for each in attempt.problems())
    if (calls := len(result.attempts)) == 1:
        return list(counts)
    return [f"{problem} ({count} of {calls})" for problem, count in counts.most_common()]


def transcript(attempt: Attempt) -> list[str]:
    return [
        printable(f"{event.t:6.1f}  {event.type:<16}{detail}")
        for event in attempt.events
        if (detail := _detail(event))
    ]


def _figures(result: ScriptResult) -> Iterator[str]:
    if (calls := len(result.attempts)) > 1:
        yield f"{result.count('pass')} of {calls}, {result.rate:.0%}"
        if errors := result.count("error"):
            yield f"{errors} undecided"
    yield f"{result.seconds:.1f} s"
    if (plan := result.script.file.simulate) and plan.model:
        yield f"caller played by model {plan.model}"


def _one_call(result: ScriptResult, verbose: bool) -> Iterator[str]:
    [attempt] = result.attempts
    yield from attempt.problems()
    yield from (str(verdict) for verdict in attempt.verdicts if verdict.status == "pass")
    if verbose or attempt.status != "pass":
        yield from transcript(attempt)


def _many_calls(result: ScriptResult, verbose: bool) -> Iterator[str]:
    """Calls that went wrong in the same way are shown once."""
    yield from problems(result)
    for where in dict.fromkeys(verdict.where for verdict in result.verdicts):
        own = [verdict for verdict in result.verdicts if verdict.where is where]
        if passes := [verdict for verdict in own if verdict.status == "pass"]:
            yield f"{passes[0]} ({len(passes)} of {len(own)})"
    kinds: dict[tuple[str, ...], int] = {}
    for index, attempt in enumerate(result.attempts):
        if attempt.status != "pass":
            kinds.setdefault(tuple(attempt.problems()), index)
    for index in range(len(result.attempts)) if verbose else [*kinds.values()][:_MOST_CALLS_SHOWN]:
        yield f"Call {index + 1} ({result.attempts[index].status}):"
        yield from transcript(result.attempts[index])


def _detail(event: CallEvent) -> str | None:
    if event.type in AGENT_SPEECH or event.type in ("caller", "keys", "transfer"):
        return event.text
    if event.type in ("job_started", "tool_started"):
        arguments = json.dumps(event.data.get("arguments", {}), ensure_ascii=False, default=str)
        return f"{event.tool} {arguments}"
    if event.type in ("job_ended", "tool_ended"):
        ending = event.data.get("status") or event.data.get("outcome")
        if ending == "done":
            return f"{event.tool} {event.data['result']}" if event.data.get("result") else None
        return f"{event.tool} {ending} {event.reason or ''}".rstrip()
    if event.type == "intervention":
        return f"{event.data.get('what')}: {event.reason} {event.text or ''}".rstrip()
    return event.reason if event.type == "call_ended" else None
