"""How scripts went, for a terminal and as JUnit XML."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from gateway.call.events import AGENT_SPEECH, CallEvent
from gateway.scripts.files import Script
from gateway.service.faults import Fault, printable


@dataclass(frozen=True, slots=True)
class ScriptOutcome:
    script: Script
    faults: Sequence[Fault]
    events: Sequence[CallEvent]
    seconds: float

    def transcript(self) -> list[str]:
        lines = (
            printable(f"{event.t:6.1f}  {event.type:<16}{detail}")
            for event in self.events
            if (detail := _detail(event))
        )
        return list(lines)

    def lines(self, *, verbose: bool) -> list[str]:
        verdict = "FAIL" if self.faults else "ok  "
        details = [printable(str(fault)) for fault in self.faults]
        if self.faults or verbose:
            details += self.transcript()
        heading = f"{verdict} {printable(self.script.name)} ({self.seconds:.1f} s)"
        return [heading, *(f"     {line}" for line in details)]


def junit(service: str, outcomes: Sequence[ScriptOutcome]) -> bytes:
    totals = {
        "name": printable(service),
        "tests": str(len(outcomes)),
        "failures": str(sum(bool(outcome.faults) for outcome in outcomes)),
        "errors": "0",
        "time": f"{sum(outcome.seconds for outcome in outcomes):.3f}",
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals)
    for outcome in outcomes:
        case = SubElement(
            suite,
            "testcase",
            classname=totals["name"],
            name=printable(outcome.script.name),
            file=printable(str(outcome.script.node.file)),
            time=f"{outcome.seconds:.3f}",
        )
        if outcome.faults:
            failure = SubElement(case, "failure", message=printable(outcome.faults[0].message))
            failure.text = "\n".join(printable(str(fault)) for fault in outcome.faults)
        SubElement(case, "system-out").text = "\n".join(outcome.transcript())
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def _detail(event: CallEvent) -> str | None:
    if event.type in AGENT_SPEECH or event.type in ("caller", "keys", "transfer"):
        return event.text
    if event.type in ("job_started", "tool_started"):
        arguments = json.dumps(event.data.get("arguments", {}), ensure_ascii=False, default=str)
        return f"{event.tool} {arguments}"
    if event.type in ("job_ended", "tool_ended"):
        ending = event.data.get("status") or event.data.get("outcome")
        return None if ending == "done" else f"{event.tool} {ending} {event.reason or ''}".rstrip()
    if event.type == "intervention":
        return f"{event.data.get('what')}: {event.reason} {event.text or ''}".rstrip()
    return event.reason if event.type == "call_ended" else None
