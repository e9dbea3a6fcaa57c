"""What follows the front's reply, so that no turn and no result goes unanswered."""

from dataclasses import dataclass
from typing import Literal

from gateway.delegation.front_request import FrontRequest
from gateway.delegation.job import BUSY, Stage, Trigger
from gateway.delegation.questions import on_the_table
from gateway.delegation.reply_filter import reason_for
from gateway.delegation.role import END_CALL
from gateway.delegation.second_call import is_about, restates
from gateway.delegation.silence import reassure
from gateway.delegation.state import CallState
from gateway.delegation.turn import CHANGING, Turn
from gateway.gate.rewording import fault_in
from holdless.language.turns import Act, read_turn

_CALL_NOW = "You told the caller of work that no tool is doing. Call the tool that does it, now."
_NO_TOOL = "You have no tool that does that. Say what you can do instead."
_IN_WORDS = "That tool has had this request already. Answer in words, from what you know."


@dataclass(frozen=True, slots=True)
class Repair:
    """Ask the front once more, and tell it why."""

    note: str
    tool_choice: Literal["auto", "required", "none"] = "auto"


def after_rewording(state: CallState, request: FrontRequest, failure: str | None) -> Repair | None:
    jobs = [job for job in request.rewording if job.stage is Stage.REWORDING]
    context, reply, calls = state.context, request.reply, request.calls
    if len(jobs) < len(request.rewording):
        return None  # One was changed or called off, so the rest are asked for again.
    fault = failure or _fault_in_rewording(state, request)
    if fault is None:
        state.jobs.deliveries.offer_result(jobs[0], reply.passed)
        for job in jobs[1:]:
            job.move(Trigger.CLOSE)
        return None
    moved_on = calls.acted or calls.next_speaker is not None
    if not (moved_on or failure or request.repair):
        context.intervene("reply_repaired", fault, " ".join(reply.passed))
        return Repair(f"Your last wording was not spoken. {fault}", "none")
    for job in jobs:
        if moved_on and not job.writes:
            job.move(Trigger.CLOSE)
        else:
            context.intervene(
                "spoken_as_written", fault, " ".join(reply.passed), tool=job.tool.name
            )
            state.jobs.deliveries.offer_as_written(job)
    return None


def _fault_in_rewording(state: CallState, request: FrontRequest) -> str | None:
    context, reply = state.context, request.reply
    if reply.incomplete or not reply.passed:
        return _why_not_spoken(request) or "It did not tell the caller the result."
    if request.configured:
        return None
    results = [job.as_tool_result() for job in request.rewording]
    fault = fault_in(reply.passed, results, context.role.language, reply.situation())
    if fault and not context.enforces("rewording"):
        context.guard("rewording", "reply_repaired", fault, " ".join(reply.passed))
        return None
    return fault


def after_reply(state: CallState, request: FrontRequest, failure: str | None) -> Repair | None:
    turn = request.turn
    if _close(state, request) or request.calls.acted or _pass_on(state, request):
        return None
    may_repair = failure is None and not request.repair
    if _owes_work(state, request):
        if not may_repair or request.calls.made:
            _apologise(state, turn, "the front did not keep its promise")
            return None
        return Repair(_CALL_NOW, "required") if state.context.role.tools else Repair(_NO_TOOL)
    if may_repair and not turn.empty and (repair := _repair_in_words(state, request)):
        state.context.intervene("reply_repaired", repair.note, " ".join(request.reply.passed))
        return repair
    if failure and not (turn.empty or turn.asked_back or request.repair):
        _apologise(state, turn, "the front model failed")
    elif not (turn.replied or request.reply.passed or request.configured or state.floor.deliveries):
        _say_something(state, turn)
    return None


def _close(state: CallState, request: FrontRequest) -> bool:
    turn, context = request.turn, state.context
    said = next(reversed(turn.fronts_words), None)
    if request.calls.ends_call:
        wants_more = request.calls.acted or (turn.matches and not request.configured)
        why = "the caller has just asked for something"
        early = wants_more and turn.act is not Act.FAREWELL
        if early and context.guard("hang_up", "call_refused", why, turn.text, tool=END_CALL):
            return False
        state.closing.hang_up("goodbye", said)
        return True
    if turn.asked_back or request.calls.acted or request.reply.leaves_waiting:
        return False
    last_words = said.sentences[-1] if said else ""
    if Act.FAREWELL not in (turn.act, read_turn(last_words, context.role.language).act):
        return False
    if not context.guard("hang_up", "call_closed", "a farewell had no end_call", last_words):
        return False
    if said is None:
        state.closing.hang_up("goodbye")
    else:
        state.closing.linger(said)
    return True


def _pass_on(state: CallState, request: FrontRequest) -> bool:
    """Give a run the words that were meant for it, and that the front kept to itself."""
    turn, guard = request.turn, state.context.guard
    unanswered = not (turn.replied or turn.matches or turn.empty or request.reply.faults)
    if (job := state.owed(turn)) and (unanswered or turn.surely_asks_for(job.tool.name)):
        if turn.act is Act.QUESTION and turn.replied:
            return False
        if guard("answers", "answer_forwarded", "the front did not", turn.text, tool=job.tool.name):
            state.answer(job, turn)
            return True
    elsewhere = _asks_for_an_idle_tool(state, turn)
    if turn.act not in CHANGING or turn.asked_back or turn.follows_question or elsewhere:
        return False
    for job in state.meant(turn):
        if turn.follows_reply and turn.replied and not is_about(turn, job):
            continue  # It corrects the front's last answer.
        if not restates(turn, job, state.context.language) and guard(
            "answers", "answer_forwarded", "it changes a job", turn.text, tool=job.tool.name
        ):
            state.change(job, turn)
    return bool(state.jobs.of(turn))


def _owes_work(state: CallState, request: FrontRequest) -> bool:
    """Whether the caller has been left to believe in work that nothing is doing."""
    turn, reply, live = request.turn, request.reply, state.jobs.live()
    is_news = all(set(turn.subject) - job.subject for job in live)
    wants_more = _asks_for_an_idle_tool(state, turn) or (is_news and turn.is_request)
    if request.calls.doubled or turn.act is Act.WAIT or (state.jobs.open and not wants_more):
        return False
    claim = next((each for each in reply.faults if each.reason == "claim"), None)
    insisted, guard = request.chat.tool_choice == "required", state.context.guard
    if claim and turn.act not in (Act.NUDGE, Act.THANKS, Act.FAREWELL):
        why = "the front claimed an action and called nothing"
        return insisted or guard("claims", "tool_call_required", why, claim.text)
    if reply.leaves_waiting or ((turn.matches or insisted) and not turn.replied):
        why, said = "the front promised and called nothing", " ".join(reply.passed)
        return insisted or guard("promises", "tool_call_required", why, said or turn.text)
    return insisted and not reply.passed


def _asks_for_an_idle_tool(state: CallState, turn: Turn) -> bool:
    return any(not state.jobs.live(match.tool) for match in turn.matches)


def _repair_in_words(state: CallState, request: FrontRequest) -> Repair | None:
    turn, reply, doubled = request.turn, request.reply, request.calls.doubled
    if reply.incomplete or (reply.faults and not turn.replied):
        heard = " ".join(each.sentences[0] for each in turn.fronts_words)
        note = f"{_why_not_spoken(request)} Reply again, without that."
        return Repair(
            f'{note} The caller has heard "{heard}": go on from there.' if heard else note
        )
    if doubled is None or turn.replied:
        return None
    asks_more = turn.act is Act.QUESTION and not restates(turn, doubled, state.context.language)
    return Repair(_IN_WORDS, "none") if asks_more or doubled not in state.jobs.live() else None


def _why_not_spoken(request: FrontRequest) -> str:
    faults = request.reply.faults[:3]
    return " ".join(f'"{each.text}" was not spoken, as {reason_for(each)}.' for each in faults)


def _say_something(state: CallState, turn: Turn) -> None:
    context, floor, phrases = state.context, state.floor, state.context.role.phrases
    last, why = state.last_to_speak(), "the front had nothing fit to say"
    asked_about = last if turn.act is Act.QUESTION else None
    told = [j for j in state.jobs.all if j.writes and (j is asked_about or is_about(turn, j))]
    if turn.act in (Act.WAIT, Act.STOP, Act.ENOUGH):
        return
    if state.jobs.at(*BUSY):
        reassure(state, why)
    elif asking := on_the_table(state):
        state.jobs.deliveries.ask_again(asking, why)
    elif turn.act in (Act.CANCEL, Act.DISMISS, Act.WITHDRAWAL):
        writes = [write.summary for write in last.writes] if last else []
        floor.say(
            "reply", context.rotate(phrases.too_late if writes else phrases.dismissed), *writes
        )
    elif turn.empty:
        floor.say_phrase("reply", phrases.welcome if turn.act is Act.THANKS else phrases.go_on)
    elif told:
        context.intervene("repeated", why, turn.text, tool=told[-1].tool.name)
        floor.say("reply", *state.jobs.deliveries.as_written(told[-1]))
    else:
        _apologise(state, turn, "the front said nothing")


def _apologise(state: CallState, turn: Turn, reason: str) -> None:
    state.floor.skip_acknowledgement(turn, reason)
    state.context.intervene("apology", reason, turn.text)
    state.floor.say_phrase("apology", state.context.role.phrases.apology)
