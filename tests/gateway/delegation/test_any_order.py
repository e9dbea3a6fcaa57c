"""The promises hold in any order of events.

For a long run: SEQUENCES=100000 pytest tests/gateway/delegation/test_any_order.py --timeout 0
"""

import os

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


class AnyOrder(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.world = World()

    @rule(turn=st.sampled_from(TURNS[:4]), reply=st.sampled_from(REPLIES))
    def a_request_is_made_and_the_front_replies(self, turn, reply):
        self.world.caller_finishes(turn)
        self.world.front_replies(reply, ends=True)

    @rule(turn=st.sampled_from(TURNS), how_far=st.integers(0, 3))
    def the_caller_speaks(self, turn, how_far):
        if how_far < 3:
            self.world.caller_starts()
        if how_far > 0:
            self.world.caller_pauses(turn)
        if how_far > 1:
            self.world.caller_finishes(turn)

    @rule(reply=st.sampled_from(REPLIES), ends=st.booleans())
    def the_front_replies(self, reply, ends):
        self.world.front_replies(reply, ends)

    @rule(which=st.integers(0, 2), what=st.sampled_from((*ENDINGS, "ask", "confirm")))
    def a_run_reports(self, which, what):
        if what in ENDINGS:
            self.world.run_ends(which, what)
        else:
            self.world.run_speaks(which, confirmation=what == "confirm")

    @rule(seconds=st.sampled_from((0.2, 1.3, 2.0, 5.0, 12.0)), voice_is_quick=st.booleans())
    def time_passes(self, seconds, voice_is_quick):
        self.world.voice_is_instant = voice_is_quick
        self.world.voice_delivers()
        self.world.wait(seconds)

    @rule(mishap=st.integers(0, len(MISHAPS) - 1))
    def something_goes_wrong(self, mishap):
        MISHAPS[mishap](self.world)

    def teardown(self):
        self.world.play_out()


def test_the_promises_hold_in_any_order_of_events():
    run_state_machine_as_test(
        seed(SEED)(AnyOrder),
        settings=settings(
            max_examples=SEQUENCES,
            stateful_step_count=30,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
