"""Who gets a turn. The runtime keeps one only when it is sure and has something to act on."""

from dataclasses import dataclass
from enum import Enum, auto

from gateway.delegation.phase import Phase
from gateway.delegation.turn import Turn
from holdless.language.consent import Consent, Verdict
from holdless.language.turns import Act

_SHORT_ANSWER = 2
"""This many words of substance, straight after a question, answer it whatever they match."""


class Route(Enum):
    FRONT = auto()

    ANSWER = auto()
    APPROVE = auto()
    DECLINE = auto()
    ASK_AGAIN = auto()
    ASK_IF_YES = auto()

    TAKE_BACK = "it takes back a request that nothing has come of"
    STAY = "it stops the call from ending"
    CANCEL = "it calls off a job"
    HUSH = "it asks for silence"
    WAIT = "it asks for time"
    REPEAT = "it asks to hear something again"
    KEEP_COMPANY = "it asks after an answer that is on its way"

    @property
    def kept_because(self) -> str | None:
        """Why no model sees the turn, if none does."""
        return self.value if isinstance(self.value, str) else None


@dataclass(frozen=True, slots=True)
class OpenQuestion:
    tool: str
    subject: frozenset[str]
    is_last: bool
    """The front has asked no question of its own since."""
    consent: Consent | None = None
    """How the turn reads as a reply to it, if it is a read-back."""
    heard_whole: bool = False
    asked_if_yes: bool = False
    worn_out: bool = False
    """It has been read back as often as it will be."""
    answered: bool = False
    """The turn holds the kind of detail that it waits for. Any words are free text."""
    wants_a_person: bool = False
    offers_tasks: bool = False
    """It asks which of the subagent's tools is meant, so the job itself may be a wrong guess."""


@dataclass(frozen=True, slots=True)
class Scene:
    """The facts at the moment that a turn ends."""

    phase: Phase
    unserved: bool
    """Nothing has come of the caller's last turn yet."""
    unserved_request: bool
    over_speech: bool
    """The turn began before the agent had finished saying something of substance."""
    live_job: bool
    answer_is_due: bool
    """A result waits for its pause, or the front waits for a synchronous tool."""
    repeatable: bool
    question: OpenQuestion | None


def route(turn: Turn, scene: Scene) -> Route:
    act, question = turn.act, scene.question
    if question and question.consent and question.consent.verdict is Verdict.YES:
        return Route.APPROVE if question.heard_whole else Route.ASK_AGAIN
    if scene.unserved_request and (turn.objects or act in (Act.DISMISS, Act.CANCEL, Act.STOP)):
        return Route.TAKE_BACK
    stays = act in (Act.WAIT, Act.STOP) and scene.phase is not Phase.TALKING
    if stays or (turn.objects and scene.phase is Phase.ANNOUNCING_TRANSFER):
        return Route.STAY
    if question is None or question.wants_a_person:
        return _steering(turn, scene) or Route.FRONT
    names_its_subject = not question.subject.isdisjoint(turn.subject)
    # After "Freeze it or cancel it?", "cancel it" is an answer.
    picks_an_option = names_its_subject and question.consent is None and act is Act.CANCEL
    if act is Act.NUDGE:
        return Route.ASK_AGAIN
    if not picks_an_option and (steering := _steering(turn, scene)):
        return steering
    if not (question.is_last or names_its_subject):
        return Route.FRONT
    return _refusal(turn, question) or _answer_or_aside(turn, question)


def _steering(turn: Turn, scene: Scene) -> Route | None:
    match turn.act:
        case Act.STOP | Act.ENOUGH if scene.over_speech:
            return Route.HUSH
        case Act.STOP | Act.DISMISS | Act.CANCEL if scene.live_job:
            return Route.CANCEL
        case Act.WAIT if scene.over_speech or scene.live_job or scene.unserved:
            return Route.WAIT
        case Act.REPEAT if scene.repeatable:
            return Route.REPEAT
        case Act.NUDGE if scene.answer_is_due:
            return Route.KEEP_COMPANY
    return None


def _refusal(turn: Turn, question: OpenQuestion) -> Route | None:
    """What follows a reply to a read-back that is no yes, unless it has words for a model."""
    if question.consent is None:
        return None
    verdict = question.consent.verdict
    if verdict is Verdict.NO or question.worn_out:
        return Route.DECLINE
    if turn.act is Act.FAREWELL:
        return Route.FRONT
    if verdict is not Verdict.UNCLEAR:
        return None
    if question.asked_if_yes:
        return Route.DECLINE
    return Route.ASK_IF_YES if question.heard_whole else Route.ASK_AGAIN


def _answer_or_aside(turn: Turn, question: OpenQuestion) -> Route:
    if question.answered and question.is_last:
        return Route.ANSWER
    elsewhere = bool(turn.matches) and not turn.surely_asks_for(question.tool)
    short = question.is_last and len(turn.subject) <= _SHORT_ANSWER and turn.act is not Act.REQUEST
    short &= not question.offers_tasks
    return Route.FRONT if turn.act is Act.QUESTION or (elsewhere and not short) else Route.ANSWER
