"""What follows when the front has finished, so that no turn and no result goes unanswered."""

from dataclasses import dataclass

from gateway.delegation.calling import Calling
from gateway.delegation.closing import Closing
from gateway.delegation.context import Context
from gateway.delegation.deliveries import Deliveries
from gateway.delegation.floor import Floor
from gateway.delegation.job import BUSY, Stage
from gateway.delegation.jobs import Jobs
from gateway.delegation.judging import Judging
from gateway.delegation.reading import Intent
from gateway.delegation.role import END_CALL
from gateway.delegation.second_call import says_more
from gateway.delegation.silence import Silence
from gateway.delegation.thinking import Thinking
from gateway.delegation.thought import Purpose, Thought
from gateway.delegation.turn import Turn


@dataclass(frozen=True, slots=True)
class Outcomes:
    context: Context
    floor: Floor
    jobs: Jobs
    deliveries: Deliveries
    judging: Judging
    calling: Calling
    thinking: Thinking
    closing: Closing
    silence: Silence

    def conclude(self, thought: Thought, failure: str | None) -> None:
        if failure is not None:
            self.context.intervene("front_failed", failure)
        turn = thought.turn
        if thought.purpose is Purpose.REWORD:
            self._deliver_rewording(thought, failure)
        if turn.next_speaker is not None:
            self._hand_over(turn, turn.next_speaker)
        elif thought.purpose is Purpose.REWORD:
            return
        elif not self._pass_on_forgotten_answer(turn) and not self._close(turn):
            self._fill_gap(thought, failure)

    def _deliver_rewording(self, thought: Thought, failure: str | None) -> None:
        jobs = [job for job in thought.rewording if job.stage is Stage.REWORDING]
        whole = failure is None and len(jobs) == len(thought.rewording)
        if whole and self.judging.faithful(thought):
            self.deliveries.offer_result(jobs[0], thought.sentences)
            for job in jobs[1:]:
                job.stage = Stage.CLOSED
            return
        transfers = thought.turn.next_speaker is not None or self.closing.about_to_transfer
        for job in jobs:
            if (
                (thought.started_a_job or transfers)
                and job.outcome is not None
                and not job.outcome.writes
            ):
                job.stage = Stage.CLOSED
            else:
                why = "the front's rewording was missing or unfaithful"
                self.context.intervene("spoken_as_written", why, tool=job.tool.name)
                self.deliveries.offer_as_written(job)

    def _hand_over(self, turn: Turn, speaker: str) -> None:
        context = self.context
        context.role, turn.next_speaker = context.roles[speaker], None
        context.report("transfer", speaker, outcome="agent")
        turn.matches, turn.promised, turn.replied = (), False, False
        self.floor.give_notice()
        if greeting := context.greeting():
            self.floor.say("reply", *greeting)
            turn.replied = True
        if not greeting or not greeting[-1].endswith("?"):
            self.thinking.reply_to(turn)

    def _pass_on_forgotten_answer(self, turn: Turn) -> bool:
        asking = [job for job in self.jobs.at(Stage.ASKING) if job.id == turn.owes_answer_to]
        if not asking or turn.delegated:
            return False
        another_matter = (turn.reading.question or turn.answers_front) and turn.replied
        if another_matter or (turn.reading.asks and turn.matches):
            return False
        self.context.intervene("answer_forwarded", "the front did not", tool=asking[0].tool.name)
        self.calling.answer(asking[0], turn)
        return True

    def _close(self, turn: Turn) -> bool:
        said = turn.last_said
        asked_back = said is not None and said.is_question
        said_goodbye = turn.reading.intent is Intent.GOODBYE
        configured = said is not None and said.sentences[-1] in self.context.role.replies
        wants_more = turn.delegated or (turn.reading.asks and not configured)
        if turn.ends_call and wants_more and not said_goodbye:
            self.context.intervene("call_refused", "the caller has just asked", tool=END_CALL)
            return False
        if not turn.ends_call and (not said_goodbye or asked_back):
            return False
        self.closing.hang_up("goodbye", said)
        return True

    def _fill_gap(self, thought: Thought, failure: str | None) -> None:
        turn = thought.turn
        if turn.delegated:
            return
        reading, live = turn.reading, self.jobs.live()
        is_news = not reading.empty and all(says_more(turn, job) for job in live)
        unserved = any(is_news or not self.jobs.live(match.tool) for match in turn.matches)
        asks_anew = is_news and (reading.asks or reading.adds)
        no_job = not self.jobs.open or ((unserved or asks_anew) and not (live and thought.called))
        expected_work = turn.promised or (unserved and not turn.replied)
        may_insist = thought.purpose is Purpose.REPLY and failure is None and not thought.called
        if no_job and expected_work and may_insist and self.context.role.tools:
            self.context.intervene("tool_call_required", "the front promised and called nothing")
            self.thinking.insist(thought)
        elif no_job and expected_work:
            self._apologise(turn, "the front did not keep its promise")
        elif failure is not None and not turn.reading.empty:
            self._apologise(turn, "the front model failed")
        elif turn.last_said is None and not self.floor.deliveries:
            self._say_something(turn)

    def _say_something(self, turn: Turn) -> None:
        if self.jobs.at(*BUSY):
            self.silence.reassure("the front had nothing fit to say")
        elif asking := self.deliveries.on_the_table(self.jobs.open):
            self.deliveries.ask_again(asking, "the front had nothing fit to say")
        elif turn.reading.empty:
            phrases = self.context.role.phrases
            thanked = turn.reading.intent is Intent.THANKS
            self.floor.say_phrase("reply", phrases.welcome if thanked else phrases.go_on)
        else:
            self._apologise(turn, "the front said nothing")

    def _apologise(self, turn: Turn, reason: str) -> None:
        if turn.acknowledgement is not None and not turn.acknowledgement.begun:
            self.floor.withdraw(turn.acknowledgement)
        self.context.intervene("apology", reason)
        self.floor.say_phrase("apology", self.context.role.phrases.apology)
