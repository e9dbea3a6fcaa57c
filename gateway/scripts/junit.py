"""How scripts went, as JUnit XML: one test case a script."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from gateway.scripts.report import problems, transcript
from gateway.scripts.results import ScriptResult
from gateway.service.faults import printable


def junit(service: str, results: Sequence[ScriptResult]) -> bytes:
    totals = {
        "name": printable(service),
        "tests": str(len(results)),
        "failures": str(sum(result.status == "fail" for result in results)),
        "errors": str(sum(result.status == "error" for result in results)),
        "time": f"{sum(result.seconds for result in results):.3f}",
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals)
    for result in results:
        case = SubElement(
            suite,
            "testcase",
            classname=totals["name"],
            name=printable(result.script.name),
            file=printable(str(result.script.node.file)),
            time=f"{result.seconds:.3f}",
        )
        if named := list(_properties(result)):
            properties = SubElement(case, "properties")
            for name, value in named:
                SubElement(properties, "property", name=name, value=printable(value))
        if result.status != "pass":
            kind = "failure" if result.status == "fail" else "error"
            found = [printable(problem) for problem in problems(result)]
            place = printable(f"{result.script.node.file}:")
            message = found[0].removeprefix(place).partition(": ")[2]
            SubElement(case, kind, message=message).text = "\n".join(found)
        SubElement(case, "system-out").text = "\n".join(_output(result))
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def _properties(result: ScriptResult) -> Iterator[tuple[str, str]]:
    if len(result.attempts) > 1:
        yield "calls", str(len(result.attempts))
        yield "pass_rate", f"{result.rate:g}"
    for model in dict.fromkeys(verdict.model for verdict in result.verdicts):
        yield "judged_by_model", model
    if (plan := result.script.file.simulate) and plan.model:
        yield "caller_played_by_model", plan.model


def _output(result: ScriptResult) -> Iterator[str]:
    for number, attempt in enumerate(result.attempts, 1):
        if len(result.attempts) > 1:
            yield f"Call {number} ({attempt.status}):"
        yield from transcript(attempt)
        yield from (printable(str(verdict)) for verdict in attempt.verdicts)
