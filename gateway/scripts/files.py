"""A service's scripts, read and checked against its tools."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from gateway.scripts.model_names import default_judge, no_judge, unfit
from gateway.scripts.schema import BLANK, PRESSES, Arguments, Expectations, ScriptFile
from gateway.scripts.service_tools import ServiceTools
from gateway.service.document import read_nodes, yaml_files
from gateway.service.faults import Faults, quoted, suggestion
from gateway.service.node import Node
from gateway.service.providers import existing_path
from gateway.service.types import Service
from gateway.service.validation import validate


@dataclass(frozen=True, slots=True)
class Script:
    name: str
    file: ScriptFile
    node: Node

    @property
    def key(self) -> str:
        """How the command line and saved runs name it."""
        return self.node.file.stem

    @property
    def has_recordings(self) -> bool:
        return any(turn.audio for turn in self.file.turns)

    def recording(self, written: str) -> Path | None:
        return existing_path(self.node.file.parent, written)

    def expectations(self) -> Iterator[tuple[Expectations, Node]]:
        """Each turn's, and then the whole call's."""
        for index, turn in enumerate(self.file.turns):
            yield turn, self.node.at("turns", index)
        yield self.file.expect, self.node.at("expect")

    def expected_calls(self) -> dict[str, list[Arguments]]:
        """By tool. What both a turn and the whole call expect is taken for the same calls."""
        in_turns: dict[str, list[Arguments]] = {}
        for turn in self.file.turns:
            for tool, calls in turn.calls().items():
                in_turns.setdefault(tool, []).extend(calls)
        whole = self.file.expect.calls().items()
        return in_turns | {a: b for a, b in whole if len(b) >= len(in_turns.get(a, ()))}

    def first_judged(self) -> Node | None:
        return next((node.at("judge") for each, node in self.expectations() if each.judge), None)


def read_scripts(folder: Path, faults: Faults) -> list[Script]:
    scripts = []
    for name, file in yaml_files(folder / "tests", faults).items():
        root = read_nodes(file, faults)
        if root and _is_filled_in(root, faults) and (found := validate(root, ScriptFile, faults)):
            scripts.append(Script(found.name or name, found, root))
            _check_turns(scripts[-1], faults)
            _check_simulation(scripts[-1], faults)
    return scripts


def check_names(script: Script, service: Service, faults: Faults) -> None:
    """A misspelt name would make `not_tools` pass, or run the real tool and not its stand-in."""
    tools = ServiceTools(service)
    arguments = tools.arguments()
    for name, where in named_tools(script):
        if name not in arguments and tools.all_named:
            faults.add(where, f"Unknown tool {quoted(name)}.", suggestion(name, arguments))
    takers = [key.partition("/")[2] for key in service.speakers] + [*service.settings.transfers]
    for expected, node in script.expectations():
        for tool, calls in expected.calls().items():
            known = arguments.get(tool)
            for index, call in enumerate(calls if known is not None else ()):
                place = node.at("tools", tool)
                for name in call.keys() - (known or ()):
                    problem = f"{quoted(tool)} has no argument {quoted(name)}."
                    faults.add(place.at(index).at(name), problem, suggestion(name, known or ()))
        if expected.transfer and expected.transfer not in takers:
            problem = f"No call can be transferred to {quoted(expected.transfer)}."
            faults.add(node.at("transfer"), problem, suggestion(expected.transfer, takers))
    _check_models(script, service, faults)
    _check_outcome(script, service, faults)


def named_tools(script: Script) -> Iterator[tuple[str, Node]]:
    for name in script.file.stand_ins:
        yield name, script.node.at("stand_ins", name)
    for expected, node in script.expectations():
        for key, names in (("tools", list(expected.tools)), ("not_tools", expected.not_tools)):
            yield from ((name, node.at(key, name)) for name in names)
    for index, turn in enumerate(script.file.turns):
        if turn.during:
            yield turn.during, script.node.at("turns", index, "during")


def _is_filled_in(root: Node, faults: Faults) -> bool:
    blanks = [(node, found) for node in root.walk() for found in BLANK.finditer(node.text)]
    for node, found in blanks:
        problem = f"The call's record does not hold {found[1]}."
        faults.add(node, problem, f"Write it in place of {found[0]}.")
    return not blanks


def _check_turns(script: Script, faults: Faults) -> None:
    turns, sound = script.file.turns, not script.node.damaged
    if sound and not turns and not script.file.simulate:
        faults.add(script.node, "The script has no caller.", "Add `turns` or `simulate`.")
    for index, turn in enumerate(turns):
        node = script.node.at("turns", index)
        if index and not turn.acts and sound:
            advice = "Only the first turn, the greeting, may go without."
            faults.add(node, "This turn has no `say`, `audio` or `press`.", advice)
        if turn.during and sound and not (index and turns[index - 1].acts):
            advice = "Put the caller's request in a turn before this one."
            faults.add(node.at("during"), "No tool can be at work yet.", advice)
        if turn.hang_up and (index + 1 < len(turns) or script.file.simulate):
            faults.add(node.at("hang_up"), "Nothing can follow `hang_up`.")
        if turn.audio and not script.recording(turn.audio):
            advice = "A path starts at the script's folder."
            faults.add(node.at("audio"), f"There is no file {quoted(turn.audio)}.", advice)


def _check_simulation(script: Script, faults: Faults) -> None:
    plan, node = script.file.simulate, script.node.at("simulate")
    if plan is None or script.node.damaged:
        return
    for fact in plan.keyed:
        if fact not in plan.facts:
            advice = suggestion(fact, plan.facts, "Add it under `facts`.")
            faults.add(node.at("keyed", fact), f"There is no fact {quoted(fact)}.", advice)
        elif not all(re.fullmatch(PRESSES, answer) for answer in plan.facts[fact]):
            problem = f"{quoted(fact)} is keyed, so it may hold only 0 to 9, * and #."
            faults.add(node.at("facts", fact), problem)
    checks = script.file.not_hear or any(
        each.model_fields_set & {*type(script.file.expect).model_fields}
        for each, _ in script.expectations()
    )
    if not checks:
        faults.warn(node, "Nothing is expected of this call. Add `expect`.")


def _check_models(script: Script, service: Service, faults: Faults) -> None:
    file, node = script.file, script.node
    if file.judge_model and (problem := unfit(file.judge_model, service, judges=True)):
        faults.add(node.at("judge_model"), problem)
    if file.simulate and file.simulate.model and (problem := unfit(file.simulate.model, service)):
        faults.add(node.at("simulate", "model"), problem)
    if (judged := script.first_judged()) and not (file.judge_model or default_judge(service)):
        faults.warn(judged, no_judge(service))


def _check_outcome(script: Script, service: Service, faults: Faults) -> None:
    declared, node = service.settings.outcome, script.node.at("expect", "outcome")
    known = declared.fields if declared else {}
    for name in script.file.expect.outcome.keys() - known.keys():
        advice = suggestion(name, known, "Declare it under `outcome` in service.yaml.")
        faults.add(node.at(name), f"The service's outcome has no field {quoted(name)}.", advice)
