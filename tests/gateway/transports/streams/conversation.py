"""The call that must go the same way over every carrier."""

from tests.support.scripts import ACKNOWLEDGEMENTS, BALANCE, SMALL_TALK


async def delegate_and_barge_in(line, wire, finish):
    """The desk's subagent answers once `finish` is set."""
    line.tones.lengths[BALANCE] = 3
    caller = await line.call(wire)
    await caller.say("What is my balance?")
    await caller.hears(*ACKNOWLEDGEMENTS)
    finish.set()
    await caller.starts_hearing(BALANCE)
    await caller.say("Wait, when do you close?")
    await caller.hears(SMALL_TALK)
    await caller.hears(BALANCE)
    assert wire.clears
    assert (caller.cut, len(line.deep_prompts)) == ([BALANCE], 1)
