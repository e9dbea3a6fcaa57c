"""The promises hold in any order of events.

SEQUENCES and SEED in the environment make a longer or another run.
"""

import os
from itertools import product

from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from tests.gateway.delegation.world import ENDINGS, REPLIES, TURNS, World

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
    def __init__(self):
        super().__init__()
        self.world = World()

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


def test_the_promises_hold_in_any_order_of_events():
    run_state_machine_as_test(
        seed(SEED)(AnyOrder),
        settings=settings(
            max_examples=SEQUENCES,
            stateful_step_count=20,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
