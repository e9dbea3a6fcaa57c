"""A tool's exception is shown to the developer, without secrets, and to nobody else."""

from tests.gateway.call.test_guardrails import verifies
from tests.gateway.call.typed import typed_call
from tests.support.scripts import BALANCE, Call

TOOLS = """
from typing import Annotated
from subagents import Digits, tool

kept = []

@tool(read_only=True)
def verify(secret: Annotated[str, Digits(4, secret=True)]) -> str:
    "Verify the caller."
    kept.append(secret)
    {verify}

@tool(read_only=True)
def balance() -> str:
    "The balance."
    raise KeyError(f"slot_7 of {{kept[0]}}")
"""


def desk(verify):
    return {
        "tools.py": TOOLS.format(verify=verify),
        "agents/accounts.yaml": {"use": [{"toolset": {"python": "tools.py"}}]},
    }


async def reason_of_the_crash(files, deep):
    async with typed_call(files, deep=deep) as call:
        await call.say("What is my balance?")
        await call.say("2468")
    assert "slot_7" not in call.told_to_models + " ".join(call.heard)
    assert not [each for each in call.log if "2468" in str((each.reason, each.text, each.data))]
    return call.events("tool_ended", outcome="failed")[-1].reason


async def test_the_message_is_shown_without_the_secret_that_the_tool_was_given():
    reason = await reason_of_the_crash(desk('raise KeyError(f"slot_7 of {secret}")'), verifies)
    assert reason.startswith("The tool failed with KeyError at desk/tools.py:")
    assert reason.endswith("in verify: 'slot_7 of [secret secret]'")


async def test_nor_one_that_an_earlier_tool_has_kept():
    def deep(prompt):
        if prompt.result is None:
            return Call("verify", {})
        return Call("balance", {}) if prompt.result == "Verified." else BALANCE

    reason = await reason_of_the_crash(desk('return "Verified."'), deep)
    assert reason.endswith("in balance: 'slot_7 of [secret secret]'")
