"""Drives the state machine on a clock of its own, and keeps what a caller would have heard."""

from dataclasses import dataclass, field, replace

from gateway.call.events import AGENT_SPEECH, CallEvent
from gateway.delegation import actions, events
from gateway.delegation.core import Delegation
from gateway.delegation.events import Match
from gateway.delegation.role import FrontTool, Role
from gateway.service.types import Manners
from holdless.language.phrases import phrases_for
from subagents.catalog import Instructions
from subagents.chat.types import TextDelta, ToolCall, ToolNamed, ToolSchema
from subagents.runs.types import Finished

REQUEST = {"type": "object", "properties": {"request": {"type": "string"}}}
SENTENCE_SECONDS = 1.5


def tool(name, description, *, plans=True, **manners):
    return FrontTool(ToolSchema(name, description, REQUEST), Manners(**manners), plans)


def role(*tools, language="en", **fields):
    tools = tools or (tool("accounts", "Balances and payments."), tool("cards", "Lost cards."))
    front = Role(
        key="desk/front",
        instructions=Instructions(("You answer a bank's line. The branch closes at five.",)),
        language=language,
        phrases=phrases_for(language),
        tools={each.name: each for each in tools},
    )
    return replace(front, **fields)


def cancel(name="accounts"):
    return ToolCall("", "cancel_job", {"tool": name})


def call(name, request="the request"):
    return ToolCall("", name, {"request": request})


@dataclass
class Sounding:
    speech: int
    text: str
    left: float = SENTENCE_SECONDS
    started: bool = False
    paused: bool = False


@dataclass
class Rehearsal:
    front: Role = field(default_factory=role)
    colleagues: tuple = ()
    idle_seconds: float = 30.0
    voice_is_instant: bool = True
    now: float = 0.0
    sounding: Sounding | None = None
    asked: actions.AskFront | None = None
    ended: str | None = None
    runs: dict = field(default_factory=dict)
    log: list = field(default_factory=list)

    def __post_init__(self):
        roles = {each.key: each for each in (self.front, *self.colleagues)}
        self.core = Delegation("call", roles, self.front.key, {}, self.idle_seconds)

    def send(self, event):
        for action in self.core.handle(event, self.now):
            self.log.append(action)
            self.observe(action)
        if self.voice_is_instant:
            self.voice_delivers()

    def observe(self, action):
        match action:
            case actions.Play(speech, cue):
                assert self.sounding is None, "two voices at once"
                self.sounding = Sounding(speech, cue.text)
            case actions.Pause() | actions.Resume():
                self.sounding.paused = isinstance(action, actions.Pause)
            case actions.Cut():
                self.sounding = None
            case actions.AskFront():
                self.asked = action
            case actions.DropFront():
                self.asked = None
            case actions.StartRun(job, request):
                self.runs[job] = request
            case actions.End(reason):
                self.ended = reason

    def voice_delivers(self):
        sounding = self.sounding
        if sounding and not sounding.started and not sounding.paused:
            sounding.started = True
            self.send(events.SpeechStarted(sounding.speech))
            self.send(events.SpeechMeasured(sounding.speech, SENTENCE_SECONDS))

    def voice_fails(self):
        self.send(events.SpeechEnded(self.sounding.speech, "no voice"))

    def wait(self, seconds):
        until = self.now + seconds
        while self.now < until and not self.ended:
            sounding = self.sounding
            plays = sounding is not None and sounding.started and not sounding.paused
            moments = [until, self.core.deadline(), self.now + sounding.left if plays else None]
            moment = min(each for each in moments if each is not None)
            if plays:
                sounding.left -= moment - self.now
            self.now = moment
            if plays and sounding.left < 1e-9:
                self.sounding = None
                self.send(events.SpeechEnded(sounding.speech))
            elif moment < until or moment == self.core.deadline():
                self.send(events.TimePassed())

    def say(self, text, *sure, seconds=1.0):
        """Speak a turn, which ends 0.3 s after the last sound. `sure` are the tools it matches."""
        self.send(events.VoiceBegan())
        self.wait(seconds)
        self.send(events.VoiceStopped())
        self.wait(0.3)
        self.send(events.TurnTaken(text, matches(text, sure), silence=0.3))

    def front_gives(self, *outputs, ends=True):
        asked = self.asked
        for output in outputs:
            if isinstance(output, ToolCall):
                self.send(events.FromFront(asked.reply, ToolNamed(output.name)))
            output = TextDelta(output) if isinstance(output, str) else output
            self.send(events.FromFront(asked.reply, output))
        if ends:
            if self.asked is asked:
                self.asked = None
            self.send(events.FromFront(asked.reply, events.FrontEnded()))

    def delegate(self, text="What is my balance?", name="accounts"):
        """A turn that becomes a job, up to the end of its acknowledgement."""
        self.say(text, name)
        self.front_gives(call(name, text))
        self.wait(2)

    def job(self, name):
        return next(job for job, request in reversed(self.runs.items()) if request.tool == name)

    def run_gives(self, name, event):
        event = Finished("done", event) if isinstance(event, str) else event
        job = self.job(name)
        if isinstance(event, Finished):
            del self.runs[job]
        self.send(events.FromRun(job, event))

    def did(self, kind):
        return [action for action in self.log if isinstance(action, kind)]

    def events(self, *types):
        return [event for event in self.did(CallEvent) if event.type in types]

    @property
    def speech(self):
        return self.events(*AGENT_SPEECH)

    @property
    def heard(self):
        return [event.text for event in self.events("speech_ended") if not event.data["cut"]]

    @property
    def interventions(self):
        return [event.data["what"] for event in self.events("intervention")]


def matches(text, tools):
    return tuple(Match(name, text, 1.0) for name in tools)
