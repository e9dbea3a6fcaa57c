"""Makes the stand-ins play their part in a scenario, for any gateway's prompts."""

import json
import math
import random
import re
from collections.abc import Iterator
from statistics import NormalDist
from typing import Any

from gateway.client.tones import Tones
from gateway.loadtest.scenario import Scenario, Turn
from gateway.loadtest.speech import Sounds
from gateway.loadtest.standins.chat import Prompt
from gateway.loadtest.standins.server import StandIns
from gateway.loadtest.standins.steps import Call, Disconnect, Fault, HttpError, Stall, Step

FRONT_MODEL, JOB_MODEL = "fast-model", "deep-model"
SMALL_TALK = "Yes, I am here."
PENDING_TALK = "The tool result is still pending."
FAULTS: tuple[Fault, ...] = (HttpError(500), HttpError(429, retry_after=1), Stall(), Disconnect())
BUILT_IN_TOOLS = re.compile(r"end_call|transfer_|cancel_|repeat_|lk_agents_")


def tones_for(scenario: Scenario) -> Tones:
    return Tones(scenario.answers, scenario.stand_ins.seconds_per_character)


class Workload:
    """The front behaves as a small model does: shown a pending result, it talks about it."""

    def __init__(self, scenario: Scenario, sounds: Sounds, port: int = 0) -> None:
        self.faulty = False
        """Whether faults are dealt. They would only delay a gateway's start."""
        self.faults_dealt = 0
        self._scenario, self._settings = scenario, scenario.stand_ins
        self._random = random.Random(0)
        self.stand_ins = stand_ins = StandIns(tones_for(scenario), port=port, keep=1)
        for (text, _), sound in sounds.items():
            stand_ins.recogniser.learn(text, sound)
        stand_ins.stt.delay = self._settings.delay("stt")
        stand_ins.tts.delay = self._settings.delay("tts")
        stand_ins.stt.fault = lambda request: self._fault(self._settings.stt.faults)
        stand_ins.tts.fault = lambda request: self._fault(self._settings.tts.faults)
        stand_ins.chat.scripts = {FRONT_MODEL: self._reply, JOB_MODEL: self._reply}

    def _fault(self, share: float) -> Fault | None:
        if not self.faulty or self._random.random() >= share:
            return None
        self.faults_dealt += 1
        return self._random.choice(FAULTS)

    def _reply(self, prompt: Prompt) -> Iterator[Step]:
        is_job = prompt.model == JOB_MODEL or "ask_caller" in prompt.tools
        if fault := self._fault((self._settings.job if is_job else self._settings.front).faults):
            yield fault
        yield self._delay("job" if is_job else "front")
        if is_job:
            turn = self._turn_in(prompt.said) or self._turn_in(json.dumps(prompt.messages))
            yield turn.answer if turn else SMALL_TALK
        else:
            yield self._front(prompt)

    def _delay(self, name: str) -> float:
        median, p99 = self._settings.delay(name), getattr(self._settings, name).p99
        spread = math.log(p99 / median) / NormalDist().inv_cdf(0.99) if p99 and median else 0
        return median * self._random.lognormvariate(0, spread) if spread else median

    def _front(self, prompt: Prompt) -> Step:
        news, turn = _since_last_reply(prompt), self._turn_in(prompt.said)
        answer = next((each for each in self._scenario.answers if each in news), None)
        if answer and not (turn and prompt.messages[-1].get("role") == "user"):
            return answer
        if prompt.result is not None:
            return PENDING_TALK
        if turn is None:
            return SMALL_TALK
        return (turn.delegates and _call(turn, prompt)) or turn.answer

    def _turn_in(self, text: str) -> Turn | None:
        """The turn whose words come last in the text."""
        place, _, turn = max(
            (text.lower().rfind(turn.say.lower().rstrip(".?!")), -index, turn)
            for index, turn in enumerate(self._scenario.turns)
        )
        return turn if place >= 0 else None


def _since_last_reply(prompt: Prompt) -> str:
    news: list[Any] = []
    for message in reversed(prompt.messages):
        if message.get("role") == "assistant" and message.get("content"):
            break
        news.append(message.get("content"))
    return str(news)


def _call(turn: Turn, prompt: Prompt) -> Call | None:
    """A call of the turn's tool or, if the gateway has none of that name, of its first."""
    tools = {tool["function"]["name"]: tool["function"] for tool in prompt.body.get("tools") or ()}
    names = [name for name in tools if name == turn.tool] or [
        name for name in tools if not BUILT_IN_TOOLS.match(name)
    ]
    if not names:
        return None
    required = tools[names[0]].get("parameters", {}).get("required") or ["request"]
    return Call(names[0], dict.fromkeys(required, prompt.said))
