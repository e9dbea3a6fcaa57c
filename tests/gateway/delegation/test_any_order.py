"""The promises hold in any order of events, on a chat front and on the embedded one.

SEQUENCES and SEED in the environment make a longer or another run.
"""

import asyncio
import os
from dataclasses import replace
from itertools import product

import pytest
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from gateway.front.embedded.decisions import Decider
from gateway.front.matcher import create_reader
from gateway.service.types import Manners
from subagents.catalog import AgentTarget, Tool
from tests.gateway.delegation.world import (
    BALANCE,
    ENDINGS,
    FRONT,
    GUARDED,
    LOST_CARD,
    RATES,
    REPLIES,
    RULINGS,
    TURNS,
    World,
)
from tests.gateway.front.desk import DESK

SEQUENCES = int(os.environ.get("SEQUENCES", "250"))
SEED = int(os.environ.get("SEED", "0"))
MISHAPS = (
    World.front_fails,
    World.voice_breaks,
    World.caller_holds,
    lambda world: world.caller_mumbles(None),
    lambda world: world.caller_mumbles("the recogniser stalled"),
    lambda world: world.caller_hangs_up() if len(world.log) > 60 else None,
)


def any_of(*choices):
    """One draw for all of a rule's arguments, since Hypothesis's cost grows with the draws."""
    return st.sampled_from(list(product(*choices)))


class AnyOrder(RuleBasedStateMachine):
    def __init__(self, decider, front=FRONT):
        super().__init__()
        self.world = World(decider, front)

    @rule(step=any_of(TURNS[:4], REPLIES))
    def a_request_is_made_and_the_front_replies(self, step):
        turn, reply = step
        self.world.caller_finishes(turn)
        self.world.front_replies(reply, ends=True)

    @rule(step=any_of(TURNS, range(4)))
    def the_caller_speaks(self, step):
        turn, how_far = step
        if how_far < 3:
            self.world.caller_starts()
        if how_far > 0:
            self.world.caller_pauses(turn)
        if how_far > 1:
            self.world.caller_finishes(turn)

    @rule(step=any_of(REPLIES, (True, False)))
    def the_front_replies(self, step):
        self.world.front_replies(*step)

    @rule(step=any_of(range(3), (*ENDINGS, "ask", "confirm")))
    def a_run_reports(self, step):
        which, what = step
        if what in ENDINGS:
            self.world.run_ends(which, what)
        else:
            self.world.run_speaks(which, confirmation=what == "confirm")

    @rule(step=any_of((0.2, 1.3, 2.0, 5.0, 12.0), (True, False)))
    def time_passes(self, step):
        seconds, self.world.voice_is_instant = step
        self.world.voice_delivers()
        self.world.wait(seconds)

    @rule(mishap=st.sampled_from(MISHAPS))
    def something_goes_wrong(self, mishap):
        mishap(self.world)

    def teardown(self):
        self.world.play_out()


class Guarded(AnyOrder):
    def __init__(self):
        super().__init__(None, GUARDED)

    @rule(ruling=st.sampled_from(RULINGS))
    def a_turn_is_stopped(self, ruling):
        self.world.caller_is_stopped(ruling)

    @rule(step=any_of(range(2), RULINGS))
    def a_sentence_is_stopped(self, step):
        self.world.hook_answers(*step)

    @rule()
    def the_sentences_pass(self):
        self.world.transfer_fails()
        while self.world.checks:
            self.world.hook_answers(0, None)


def embedded_front():
    examples = {"accounts": BALANCE, "cards": LOST_CARD, "rates": RATES}
    speaker = replace(DESK, manners={name: Manners(texts) for name, texts in examples.items()})
    tools = [
        Tool(name, tool.schema.description, tool.schema.parameters, AgentTarget(name))
        for name, tool in FRONT.tools.items()
    ]
    return Decider(speaker, tools, asyncio.run(create_reader(speaker)), {})


@pytest.mark.parametrize("front", [lambda: None, embedded_front], ids=["chat", "embedded"])
def test_the_promises_hold_in_any_order_of_events(front):
    decider = front()
    explore(lambda: AnyOrder(decider))


def test_they_hold_with_guardrails_that_do_anything():
    explore(Guarded, SEQUENCES // 2)


def explore(machine, sequences=SEQUENCES):
    run_state_machine_as_test(
        seed(SEED)(machine),
        settings=settings(
            max_examples=sequences,
            stateful_step_count=20,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
