"""A caller with no model, who gives the fact that is asked for and hangs up when none is."""

from collections import Counter

from gateway.scripts.schema import Simulation, Turn
from gateway.scripts.simulation.moves import Heard, Leave, is_agreeable, keyed, to_read_back
from gateway.scripts.simulation.topics import Topics


class FixedCaller:
    def __init__(self, plan: Simulation, topics: Topics, *, has_spoken: bool) -> None:
        self._plan = plan
        self._topics = topics
        self._has_spoken = has_spoken
        self._has_agreed = False
        self._last: Turn | Leave | None = None
        self._given: Counter[str] = Counter()

    async def next_move(self, heard: Heard) -> Turn | Leave:
        if not (heard.unheard and self._last):
            self._last = await self._answer(heard)
        return self._last

    async def _answer(self, heard: Heard) -> Turn | Leave:
        plan = self._plan
        if not self._has_spoken:
            self._has_spoken = True
            return Turn(say=plan.goal)
        if heard.question is None:
            return Leave()
        if heard.read_back:
            self._has_agreed |= is_agreeable(heard.question, plan)
            return to_read_back(heard, plan)
        # A model may word a read-back itself. After a yes, the same words tell of the outcome.
        if not (heard.argument or self._has_agreed) and is_agreeable(heard.text, plan):
            self._has_agreed = True
            return Turn(say=plan.agreement)
        if (fact := await self._topics.asked_for(heard)) is None:
            return Leave(heard.question if heard.from_a_job else None)
        answers = plan.facts[fact]
        answer = answers[min(self._given[fact], len(answers) - 1)]
        self._given[fact] += 1
        return keyed(answer) if fact in plan.keyed else Turn(say=answer)
