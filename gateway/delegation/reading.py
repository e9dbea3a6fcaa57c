"""Reads the caller's words in the light of what the call knows. Nothing here changes anything."""

from gateway.delegation import questions
from gateway.delegation.caller import Stretch
from gateway.delegation.context import Context
from gateway.delegation.events import Match
from gateway.delegation.job import BUSY, Job, Stage
from gateway.delegation.phase import Phase
from gateway.delegation.routing import OpenQuestion, Scene
from gateway.delegation.state import CallState
from gateway.delegation.turn import AGREEING, Turn
from holdless.language.clauses import asks_for_a_person
from holdless.language.comments import is_commented_yes
from holdless.language.consent import Consent, Verdict, read_consent
from holdless.language.cues import cues_for
from holdless.language.details import Detail, Setting, find
from holdless.language.details.names import is_plainly_a_name
from holdless.language.turns import Act, TurnReading, likeliest_act, read_turn
from subagents.runs.wording import wording_for

GOES_ON_WITHIN = 1.5
"""Speech that starts this soon after a turn may be the rest of it."""
MAX_TURN_CHARACTERS = 8000
MAX_READ_BACKS = 3
_MAX_ANSWER = 300


def read(
    state: CallState,
    text: str,
    matches: tuple[Match, ...],
    stretch: Stretch,
    latest: Turn | None,
    silence: float = 0.0,
) -> Turn:
    context, text = state.context, text[:MAX_TURN_CHARACTERS]
    reading, follows = _reading(context, text), questions.follows_a_question(state, stretch)
    asking = questions.last_asked(state)
    front_asked = follows and state.jobs.owner_of(state.floor.last) is None
    confirming = asking is not None and asking.reads_back
    if front_asked or (follows and not confirming):
        reading = _as_an_answer(context, text, reading)
    answers_front = front_asked and reading.act in (*AGREEING, Act.NO)
    soon = latest is not None and stretch.onset - latest.spoke_until <= GOES_ON_WITHIN
    after_yes = soon and latest is not None and latest.act in AGREEING and reading.act is Act.OTHER
    if after_yes and _only_agrees(text, context.role.language):
        reading = TurnReading(Act.YES)  # The second half of "Yes... that's fine" changes nothing.
    goes_on = soon and reading.act is Act.OTHER and not (stretch.typed or follows)
    return Turn(
        text,
        reading.act,
        tuple(context.language.subject(text)),
        matches,
        spoke_until=context.now - silence,
        again=reading.again,
        follows_question=follows,
        follows_reply=any(each.reply is not None for each in state.floor.repeatable),
        owed_to=asking.id if asking and not answers_front else None,
        continues=latest if goes_on else None,
        said=[stretch.cover] if stretch.cover else [],
    )


def _only_agrees(text: str, language: str) -> bool:
    is_yes = read_consent(text, "", language) == Consent(Verdict.YES)
    return is_yes and likeliest_act(text, language) is not Act.FAREWELL


def is_nicety(context: Context, text: str) -> bool:
    return _reading(context, text).act in (*_backchannels(context), Act.THANKS)


def is_aside(state: CallState, turn: Turn, stretch: Stretch, *, front_is_busy: bool) -> bool:
    """Whether the agent should carry on as if the words had not been said."""
    phase, act, speaking = state.closing.phase, turn.act, state.floor.current
    backchannel = act in _backchannels(state.context)
    if front_is_busy or phase is Phase.ANNOUNCING_TRANSFER:
        polite = backchannel or act in (Act.THANKS, Act.NUDGE, Act.FAREWELL)
        return polite and not (turn.owed_to and turn.follows_question)
    parting = phase is Phase.PARTING or (phase is Phase.LINGERING and stretch.over_agent)
    if parting and act in (Act.FAREWELL, Act.THANKS):
        return True
    if turn.follows_question:
        return False
    if stretch.over_agent and not stretch.typed:
        return backchannel or (act is Act.THANKS and bool(speaking and not speaking.is_filler))
    return backchannel and bool(state.jobs.at(*BUSY, Stage.DELIVERING))


def scene_of(
    state: CallState, turn: Turn, stretch: Stretch, disturbed_at: float, unserved: Turn | None
) -> Scene:
    floor, jobs = state.floor, state.jobs
    speech = floor.current or floor.last
    overlapped = speech is not None and (
        speech is floor.current or (not stretch.typed and (speech.heard_at or 0.0) > stretch.onset)
    )
    return Scene(
        phase=state.closing.phase,
        unserved=unserved is not None,
        unserved_request=unserved is not None and unserved.is_request,
        over_speech=overlapped and speech is not None and not speech.is_filler,
        live_job=bool(jobs.live()),
        answer_is_due=bool(jobs.at(Stage.DELIVERING) or jobs.in_foreground(*BUSY)),
        repeatable=bool(floor.repeatable),
        question=_open_question(state, turn, stretch, disturbed_at),
    )


def _open_question(
    state: CallState, turn: Turn, stretch: Stretch, disturbed_at: float
) -> OpenQuestion | None:
    job, context, last = state.owed(turn), state.context, state.floor.last
    if job is None or job.question is None:
        return None
    text, confirms = job.question.question, job.question.confirmation
    front_asked = last is not None and last.job is None and last.is_question
    detail = job.question.detail
    is_free_text = detail is not None and detail.kind == "text"
    return OpenQuestion(
        job.tool.name,
        frozenset(context.language.subject(text)),
        is_last=not front_asked,
        consent=_consent(context, job, turn, text) if confirms else None,
        heard_whole=questions.heard_whole(state, job, stretch, disturbed_at),
        asked_if_yes=questions.asked_if_yes(job),
        worn_out=questions.times_read_back(job) >= MAX_READ_BACKS,
        answered=detail is not None and _gives(context, turn, detail),
        wants_a_person=asks_for_a_person(turn.text, cues_for(context.role.language), is_free_text),
        offers_tasks=not confirms and wording_for(context.role.language).offers_tasks(text),
    )


def _consent(context: Context, job: Job, turn: Turn, read_back: str) -> Consent:
    """How a turn reads as the reply to a read-back."""
    language = context.role.language
    consent = read_consent(turn.text, read_back, language)
    if consent.verdict is Verdict.YES and turn.as_said is not None:
        # A guardrail has replaced the words, and only the caller can say yes.
        own = read_consent(turn.as_said, read_back, language)
        return consent if own.verdict is Verdict.YES else Consent(Verdict.UNCLEAR)
    if consent.verdict is Verdict.OTHER and _said_twice(context, job, turn, read_back):
        return Consent(Verdict.UNCLEAR)
    return consent


def _said_twice(context: Context, job: Job, turn: Turn, read_back: str) -> bool:
    """A second yes with a comment gets "Was that a yes?", as the run found no change in the first.

    It is never consent: "Yes, it's the blue one" may be a change that the run has missed.
    """
    replies = (text for each in (job.turn, turn) for text in (each.text, each.as_said) if text)
    # The first may have opened with news of a correction.
    said = [" ".join(each.written or each.sentences) for each in job.deliveries]
    return sum(each.endswith(read_back) for each in said) >= 2 and all(
        is_commented_yes(text, read_back, context.role.language) for text in replies
    )


def _gives(context: Context, turn: Turn, detail: Detail) -> bool:
    """A question that holds a day may be about the opening hours, so the front reads it."""
    if detail.kind == "text" or turn.act.bare:
        return not turn.act.bare
    setting = Setting(context.role.language)
    if detail.kind == "name" and is_plainly_a_name(turn.text, setting.language):
        return True
    return turn.act is not Act.QUESTION and bool(find(turn.text[:_MAX_ANSWER], detail, setting))


def _as_an_answer(context: Context, text: str, reading: TurnReading) -> TurnReading:
    """After an offer, "No need" and "No, I'm good" only decline it. "No, goodbye" does more."""
    if reading.act not in (Act.DISMISS, Act.FAREWELL):
        return reading
    first, *rest = context.language.words(text)
    opening = _reading(context, first)
    parts = _reading(context, " ".join(rest)).act is Act.FAREWELL
    return opening if opening.act is Act.NO and not parts else reading


def _backchannels(context: Context) -> tuple[Act, ...]:
    return AGREEING if context.role.backchannels is None else (Act.BACKCHANNEL,)


def _reading(context: Context, text: str) -> TurnReading:
    reading, listed = read_turn(text, context.role.language), context.role.backchannels
    if listed is None:
        return reading
    if (words := context.language.words(text)) and not listed.removed_from(words):
        return TurnReading(Act.BACKCHANNEL)
    return TurnReading(Act.OTHER) if reading.act is Act.BACKCHANNEL else reading
