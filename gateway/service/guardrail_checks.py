"""From an agent's file to its guardrails and hooks, with their faults."""

from gateway.service.faults import quoted, suggestion
from gateway.service.guardrail_schema import LONGEST_HOOK_SECONDS, GuardrailEntry, HookEntry
from gateway.service.guardrails import EndCall, Say, Stop, Transfer
from gateway.service.node import Node
from gateway.service.source import AgentSource, Source
from gateway.service.types import Guardrail, Hook
from holdless.language import words_of

_RECEIVES = {"on_turn": "CallerTurn", "on_sentence": "AgentSentence"}


def build_guardrails(agent: AgentSource) -> tuple[Guardrail, ...]:
    guardrails = []
    for index, entry in enumerate(agent.file.guardrails):
        node = agent.node.at("guardrails", index)
        _check_examples(entry, node, agent.service)
        stop, name = _stop(entry, node, agent.service), entry.name or quoted(entry.examples[0])
        examples, unless = tuple(entry.examples), tuple(entry.unless)
        guardrails.append(Guardrail(name, examples, stop, unless, entry.threshold))
    return tuple(guardrails)


def build_hook(agent: AgentSource, key: str) -> Hook | None:
    written: HookEntry | str | None = getattr(agent.file, key)
    if written is None:
        return None
    entry = HookEntry(function=written) if isinstance(written, str) else written
    source, where = agent.service, agent.node.at(key, "function")
    if entry.timeout > LONGEST_HOOK_SECONDS:
        problem = f"`timeout` must be at most {LONGEST_HOOK_SECONDS:g}s, as the caller is waiting."
        source.faults.add(agent.node.at(key, "timeout"), problem)
    function = source.code.hook(entry.function, where, f"`{key}` function", _RECEIVES[key])
    return Hook(key, function, entry.timeout, entry.on_failure == "block") if function else None


def _check_examples(entry: GuardrailEntry, node: Node, source: Source) -> None:
    examples = [words_of(each) for each in entry.examples]
    for index in (index for index, words in enumerate(examples) if not words):
        source.faults.add(node.at("examples", index), "The example has no words.")
    for index, text in enumerate(entry.unless):
        if words_of(text) in examples:
            problem = f"{quoted(text)} is under both `examples` and `unless`."
            source.faults.add(node.at("unless", index), problem, "Keep one.")


def _stop(entry: GuardrailEntry, node: Node, source: Source) -> Stop:
    faults, known = source.faults, source.settings.transfers
    if entry.transfer is None:
        if entry.otherwise:
            problem = "`otherwise` is said when a transfer fails, and there is no `transfer`."
            faults.add(node.at("otherwise"), problem, "Use `say`.")
        elif not (entry.say or entry.end_call or node.damaged):
            faults.add(node, "The guardrail does nothing.", "Give `say`, `transfer` or `end_call`.")
        return EndCall(entry.say or "") if entry.end_call else Say(entry.say or "")
    if entry.transfer not in known and not source.declares("transfers", entry.transfer):
        advice = suggestion(entry.transfer, known, "Add it under `transfers` in service.yaml.")
        faults.add(node.at("transfer"), f"Unknown destination {quoted(entry.transfer)}.", advice)
    if entry.end_call:
        faults.add(
            node.at("end_call"), "A guardrail cannot both transfer and hang up.", "Keep one."
        )
    return Transfer(entry.transfer, entry.say or "", entry.otherwise or "")
