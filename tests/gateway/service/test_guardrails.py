"""`check` finds the faults in guardrails, their hooks and a greeting's prompt."""

import pytest

from tests.gateway.service.folders import faults, load

SERVICE = {
    "service.yaml": "root: front\ntransfers: {nurse: '+15555550111'}\n",
    "checks.py": "def turn(turn): ...\ndef two(turn, more): ...\n",
}


def front(text):
    return SERVICE | {"agents/front.yaml": f"instructions: Be brief.\n{text}\n"}


def rule(*lines):
    return "\n    ".join(["guardrails:\n  - examples: [I am hurt]", *lines])


@pytest.mark.parametrize(
    ("text", "line", "explanation"),
    [
        (rule(), 3, "does nothing"),
        (rule("transfer: nurze"), 4, "Did you mean"),
        (rule("transfer: nurse", "end_call: true"), 5, "both transfer and hang up"),
        (rule("say: Ring.", "otherwise: Ring."), 5, "there is no `transfer`"),
        (rule("say: Ring.", "unless: ['I am hurt!']"), 5, "both `examples` and `unless`"),
        (rule("say: Ring.", "threshold: 57"), 5, "threshold"),
        (rule("sya: Ring."), 4, "Did you mean"),
        ("guardrails:\n  - say: Ring.", 3, "examples"),
        ("guardrails:\n  - {examples: ['?'], say: Ring.}", 3, "no words"),
        ("on_turn: checks.py:trun", 2, "Did you mean"),
        ("on_turn: checks.py", 2, "FILE.py:FUNCTION"),
        ("on_sentence: checks.py:two", 2, "`AgentSentence`"),
        ("on_turn:\n  function: checks.py:turn\n  timeout: 10s", 4, "at most 3s"),
        ("on_turn:\n  function: checks.py:turn\n  on_failure: ignore", 4, "block"),
        ("greeting:\n  fallback: Hello.", 2, "prompt"),
        ("greeting: 'Hello {{ }}'", 2, "{{name}}"),
    ],
)
def test_a_fault_has_its_file_and_line(tmp_path, text, line, explanation):
    (fault,) = faults(tmp_path, front(text))
    assert fault.startswith(f"agents/front.yaml:{line}:") and explanation in fault


def test_a_prompt_that_no_model_will_read_is_warned_of(tmp_path):
    (warning,) = load(tmp_path, front("greeting: {prompt: 'Say {{good_day}}.'}")).warnings
    assert "front.yaml:2" in warning and "`fallback` is always said" in warning
