"""A caller, a front and runs that do anything in any order, with the promises always checked."""

import itertools
from collections import Counter
from dataclasses import dataclass, replace

from gateway.call.events import CallEvent
from gateway.delegation import actions, events
from gateway.service.guardrails import EndCall, Replace, Say, Transfer
from subagents.chat.types import ToolCall
from subagents.runs.types import Asked, Finished, Progressed, Write
from tests.gateway.delegation.rehearsal import Rehearsal, call, matches, role, tool

GUESS = "Your balance is $98765."
CLAIM = "I have booked your tickets."


@dataclass(frozen=True)
class Words:
    """Ways to say one thing. `sure` are the tools that they match."""

    wordings: tuple[str, ...]
    sure: tuple[str, ...] = ()
    lets_a_result_go: bool = False


BALANCE = ("What is my balance?", "how much have i got", "I'd like my balance, please.")
LOST_CARD = ("I lost my card.", "my card's been stolen", "Hi, I can't find my card anywhere.")
RATES = ("What are your interest rates?", "How much interest do you pay?")
YES = ("Yes.", "Yes, that is fine.", "yeah go ahead", "Sure. When do you close?")
OKAY = ("Okay.", "All right.", "mm-hm")
REPEAT = ("Say that again.", "Pardon?", "sorry could you repeat that")
TURNS = (
    Words(BALANCE, ("accounts",)),
    Words(("Also, did my rent go out?", "Has my salary come in?"), ("accounts",)),
    Words(LOST_CARD, ("cards",)),
    Words(("Look up the rates and my balance.",), ("rates", "accounts")),
    Words(("When do you close?", "do you have an app", "Is the branch open today?")),
    Words(("Hello? Still there?", "any news", "How is it going?")),
    Words(OKAY),
    Words(YES),
    Words(("Hmm, maybe.", "I suppose", "Yes, if it's free.", "Okay, wait."), (), True),
    Words(("The blue one.", "I like comic movies.", "No one told me about that fee."), (), True),
    Words(("Wait.", "hang on a second", "Hold on.")),
    Words(("No, Friday.", "actually make it fifty", "I meant savings."), (), True),
    Words(("Never mind.", "cancel that", "Let's not do that after all."), (), True),
    Words(("Stop.", "That's enough.", "No!"), (), True),
    Words(REPEAT),
    Words(("Goodbye.", "that's all thanks bye"), (), True),
)
REPLIES = (
    ("accounts",),
    ("cards",),
    ("rates",),
    ("accounts", "cards", "accounts"),
    ("Let me check. ", "accounts"),
    ("Let me check. ",),
    ("We close at five. ",),
    ("cards", f"{GUESS} ", "The tool result is pending. "),
    ("end_call",),
    ("cancel_job",),
    ("I will book one room. ", "Is that correct?"),
    (f"{CLAIM} ",),
    (),
)
ENDINGS = ("done", "wrote", "failed", "stale")
FRONT = role(
    tool("accounts", "Balances and payments.", timeout=40),
    tool("cards", "Lost cards.", when="interrupt", on_hangup="finish"),
    tool("rates", "Interest rates.", background=False, deliver="summarize"),
    greeting="Hello.",
    gives_head_starts=True,
    records_models=True,
)
GUARDED = replace(
    FRONT,
    greeting_prompt="Be warm.",
    destinations={"nurse": "+15555550111"},
    checks_sentences=True,
    own_phrases=frozenset(FRONT.phrases.fixed()),
)
STOPPED = "Yes, and I cannot breathe."
WARNING = "Ring for help."
RULINGS = (
    events.Ruling("hook", Say(WARNING)),
    events.Ruling("hook", Transfer("nurse", WARNING)),
    events.Ruling("hook", EndCall(WARNING)),
    events.Ruling("hook", failure="broke", blocks=True),
    events.Ruling("hook", Replace("")),
)


class World(Rehearsal):
    """With `decider`, the embedded front answers in the place of a model that does anything."""

    def __init__(self, decider=None, front=FRONT):
        super().__init__(front, voice_is_instant=False)
        self.checks, self.cleared, self.transferring = [], {WARNING, *front.own_phrases}, False
        self.decider, self.drafted = decider, None
        self.voiced = self.speaking = self.held = self.hung_up = self.asked_again = False
        self.turn = ""
        self.corrections, self.cancelled, self.confirmations = Counter(), set(), {}
        self.owed, self.excused, self.times_heard = {}, set(), Counter()
        self.started, self.job_ends = [], Counter()
        self.jobs_of_turn, self.acknowledged, self.answered = set(), False, False
        self.last_read_back, self.ever_heard, self.front_has_the_turn = None, set(), False
        self.tentative = {}
        self.send(events.Greet())

    def caller_starts(self):
        if not self.held:
            self.voiced = self.speaking = True
            self.send(events.VoiceBegan())

    def caller_pauses(self, turn):
        if self.voiced:
            self.voiced = False
            self.send(events.VoiceStopped())
            self.drafted = self._worded(turn)
            self.send(events.TurnDrafted(self.drafted, matches(self.drafted, turn.sure)))

    def caller_finishes(self, turn):
        self.voiced = self.speaking = False
        self.turn = self.drafted if self.drafted in turn.wordings else self._worded(turn)
        self.drafted = None
        self.asked_again |= self.turn in REPEAT
        if turn.lets_a_result_go:
            self.excused.update(self.started)
        self.send(events.TurnTaken(self.turn, matches(self.turn, turn.sure)))

    def caller_is_stopped(self, ruling):
        self.voiced = self.speaking = False
        self.send(events.TurnTaken(STOPPED, rulings=(ruling,)))

    def hook_answers(self, which, ruling):
        """Of a check's sentences, the last gets the ruling."""
        if not self.checks:
            return
        check = self.checks.pop(which % len(self.checks))
        others = check.sentences[:-1]
        self.cleared.update(others if ruling else check.sentences)
        if ruling:
            self.excused.update(self.started)
            self.cleared.update(self.front.phrases.cannot_say)
        self.send(
            events.SpeechChecked(check.check, (*(() for _ in others), (ruling,) if ruling else ()))
        )

    def transfer_fails(self):
        if self.transferring:
            self.transferring = False
            self.send(events.TransferEnded("busy"))

    def caller_mumbles(self, failure):
        self.voiced = self.speaking = False
        self.send(events.NoTurn(1.0, failure))

    def caller_holds(self):
        self.held, self.voiced, self.speaking = not self.held, False, False
        self.send(events.Held(self.held))

    def caller_hangs_up(self):
        self.hung_up = True
        self.send(events.HungUp("caller hung up"))

    def front_replies(self, reply, ends):
        if self.asked is not None:
            outputs = self._decided() if self.decider else [self._output(each) for each in reply]
            ends |= self.decider is not None
            self.front_has_the_turn = not self.speaking
            self.front_gives(*outputs, ends=ends)
            self.front_has_the_turn = False

    def front_fails(self):
        if self.asked is not None:
            asked, self.asked = self.asked, None
            self.send(events.FromFront(asked.reply, events.FrontEnded("it broke")))

    def voice_breaks(self):
        if self.sounding is not None:
            self.voice_fails()

    def run_speaks(self, which, confirmation):
        if job := self._pick(which):
            question = f"Shall I go ahead with {len(self.log)}?"
            self.confirmations.setdefault(job, set()).update([question] if confirmation else [])
            self.send(events.FromRun(job, Progressed("I am halfway.")))
            self.send(events.FromRun(job, Asked(question, confirmation, self.corrections[job])))

    def run_ends(self, which, ending):
        if not (job := self._pick(which)):
            return
        del self.runs[job]
        number = job.rpartition("-")[2]
        sentences = [f"Job {number} begins thus.", f"Job {number} ends thus."]
        stale = ending == "stale" and self.corrections[job] > 0
        writes = (Write("pay", f"Payment {number} went through."),) if ending == "wrote" else ()
        if ending == "failed":
            outcome = Finished("cancelled" if job in self.cancelled else "failed")
        else:
            taken = self.corrections[job] - stale
            outcome = Finished("done", " ".join(sentences), writes=writes, corrections=taken)
            self.owed[job] = None if stale else sentences
        self.send(events.FromRun(job, outcome))

    def play_out(self):
        """Let everything finish, and check that nothing was lost."""
        self.voice_is_instant = True
        if self.held:
            self.caller_holds()
        if self.speaking:
            self.caller_mumbles(None)
        for _ in range(200):
            if self.ended:
                break
            self.front_replies((), ends=True)
            self.run_ends(0, "done")
            self.transfer_fails()
            while self.checks:
                self.hook_answers(0, None)
            self.voice_delivers()
            self.wait(10)
        assert self.ended, "the call never came to rest"
        for job in self.started[::2]:
            self.send(events.FromRun(job, Finished("cancelled")))
        self.send(events.StopWaiting())
        self._check_causes()
        assert all(self.job_ends[job] == 1 for job in self.started), "a job had no single ending"
        for job, sentences in self.owed.items():
            if sentences and job not in self.excused:
                assert all(self.times_heard[each] for each in sentences), f"{job} was lost"

    def _check_causes(self):
        ids = [event.id for event in self.did(CallEvent)]
        assert len(set(ids)) == len(ids), "an id was used twice"
        assert all(set(each.because) <= set(ids) for each in self.did(CallEvent)), "no such cause"
        for sentence in self.speech:
            assert sentence.because or sentence.reason, f"nothing says why: {sentence.text}"

    def observe(self, action):
        late_ending = isinstance(action, CallEvent) and action.type == "job_ended"
        assert not self.ended or late_ending, "an action came after the end"
        match action:
            case actions.StartRun(job, request):
                running = (*self.runs.values(), *self.tentative.values())
                assert all(each.tool != request.tool for each in running), "doubled run"
                if request.tentative:
                    self.tentative[job] = request
                    return
                self._job_began(job)
            case actions.AdoptRun(job):
                self.runs[job] = self.tentative.pop(job)
                self._job_began(job)
            case actions.CancelRun(job) if job in self.tentative:
                del self.tentative[job]
            case actions.CorrectRun(job):
                self.corrections[job] += 1
            case actions.CancelRun(job):
                self.cancelled.add(job)
            case actions.AnswerRun(job, answer) if answer.approved:
                assert answer.text in (*YES, *OKAY)
                assert self.last_read_back in self.confirmations[job], "a yes to nothing heard"
            case actions.AskFront():
                check_history(action.request.messages)
                self._check_only_heard(action.request.messages)
                assert STOPPED not in repr(action), "a stopped turn reached the front"
            case actions.CheckSpeech():
                self.checks.append(action)
            case actions.Transfer():
                self.transferring = True
            case actions.Play() | actions.Resume():
                assert not (self.voiced or self.held) or self._dismissed(), "over the caller"
                upcoming = {cue.text for cue in self.core.upcoming()}
                assert not self.front.checks_sentences or upcoming <= self.cleared, "unchecked"
            case actions.End(reason):
                self.hung_up |= "guardrail" in reason
                self._ended()
            case CallEvent():
                self._observe_event(action)
        super().observe(action)

    def _job_began(self, job):
        self.started.append(job)
        if self.front_has_the_turn:
            self.jobs_of_turn.add(job)

    def _observe_event(self, event):
        what = event.data.get("what")
        if event.type == "caller" or what == "turn_resumed":
            self.jobs_of_turn, self.acknowledged, self.answered = set(), False, False
        elif event.type == "acknowledgement":
            assert not self.acknowledged, "a second acknowledgement"
            assert not self.answered, "an acknowledgement after the answer"
            self.acknowledged = True
        elif event.type in ("result", "question"):
            self.answered |= event.job in self.jobs_of_turn
            assert self.owed.get(event.job, True) is not None, "a stale answer"
        elif event.type == "reply":
            assert GUESS not in event.text or not self.runs, "an invented figure"
            assert "pending" not in event.text
            assert CLAIM not in event.text, "an action that no tool made"
        elif event.type == "job_ended":
            self.job_ends[event.job] += 1
            if event.reason == "the run did not stop when told to":
                del self.runs[event.job]
        elif event.type == "speech_ended":
            self._sentence_ended(event)
        elif what == "result_lost" or event.reason == "the front called it off":
            self.excused.update(self.started)

    def _sentence_ended(self, event):
        heard = None if event.data["cut"] else event.text
        if heard not in self.front.phrases.was_that_yes:
            self.last_read_back = heard
        self.ever_heard.add(heard)
        if not event.data["cut"] and event.data["kind"] == "result":
            self.times_heard[event.text] += 1
            if not event.text.startswith("Job"):
                self.excused.add(event.job)
            else:
                assert self.times_heard[event.text] == 1 or self.asked_again, "a doubled result"

    def _check_only_heard(self, messages):
        said = " ".join(each["content"] or "" for each in messages if each["role"] == "assistant")
        for sentence in itertools.chain(*filter(None, self.owed.values())):
            assert sentence not in said or sentence in self.ever_heard, "unheard, yet in history"

    def _dismissed(self):
        in_full = {self.front.phrases.goodbye[0], WARNING}
        return not in_full.isdisjoint(cue.text for cue in self.core.upcoming())

    def _ended(self):
        assert not self.tentative, "a head start outlived the call"
        if self.hung_up:
            self.excused.update(self.started)
        self.runs.clear()

    def _worded(self, turn):
        return turn.wordings[len(self.log) % len(turn.wordings)]

    def _decided(self):
        steps = self.decider.decide(self.asked.request, self.asked.facts)
        return [events.Configured(step) if isinstance(step, str) else step for step in steps]

    def _output(self, step):
        if step in ("end_call", "cancel_job"):
            return ToolCall("", step, {})
        return call(step, self.turn) if step in self.front.tools else step

    def _pick(self, which):
        jobs = list(self.runs)
        return jobs[which % len(jobs)] if jobs else None


def check_history(messages):
    system, *rest = messages
    assert system["role"] == "system"
    assert rest[0]["role"] == "user"
    assert rest[-1]["role"] in ("user", "tool")
    may_follow = {"user": {"assistant"}, "assistant": {"user"}, "tool": {"assistant"}}
    awaited, seen, previous = [], set(), "assistant"
    for message in rest:
        if awaited:
            assert message["tool_call_id"] == awaited.pop(0)
        else:
            assert message["role"] in may_follow[previous]
            awaited = [each["id"] for each in message.get("tool_calls", ())]
            assert len(seen | set(awaited)) == len(seen) + len(awaited), "a call id was reused"
            seen.update(awaited)
        assert message["content"] or awaited
        previous = message["role"]
    assert not awaited
