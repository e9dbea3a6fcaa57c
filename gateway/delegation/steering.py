"""Carries out a route that keeps a turn from the front."""

from gateway.delegation.job import BUSY, Stage
from gateway.delegation.routing import Route
from gateway.delegation.silence import reassure
from gateway.delegation.state import CallState
from gateway.delegation.turn import Turn
from gateway.delegation.utterance import Utterance
from holdless.language.turns import Act


def permitted(state: CallState, route: Route, turn: Turn) -> Route:
    """A guard that is not enforced leaves the turn to the front. A read-back has no such guard."""
    context = state.context
    if why := route.kept_because:
        return route if context.guard("steering", "turn_kept", why, turn.text) else Route.FRONT
    if route is Route.ANSWER and not context.enforces("answers"):
        context.guard("answers", "answer_forwarded", "it answers a run's question", turn.text)
        return Route.FRONT
    return route


def steer(state: CallState, route: Route, turn: Turn, cut: Utterance | None) -> None:
    floor, jobs, phrases = state.floor, state.jobs, state.context.role.phrases
    declines = route is Route.HUSH or turn.objects or turn.act is Act.FAREWELL
    cut_off, asking = jobs.owner_of(cut), state.owed(turn)
    if declines and cut and cut.begun and cut_off and cut_off.stage is Stage.DELIVERING:
        jobs.deliveries.wave_away(cut_off)
    match route:
        case Route.ANSWER | Route.APPROVE | Route.DECLINE if asking:
            approved, declined = route is Route.APPROVE, route is Route.DECLINE
            state.answer(asking, turn, approved=approved, declined=declined)
        case Route.ASK_IF_YES if asking and not floor.deliveries:
            jobs.deliveries.ask_if_that_was_yes(asking)
        case Route.ASK_AGAIN | Route.ASK_IF_YES if asking:
            jobs.deliveries.ask_again(asking, "the caller may not have heard it")
        case Route.TAKE_BACK:
            floor.say_phrase("reply", phrases.dismissed)
        case Route.STAY:
            floor.say_phrase("reply", phrases.go_on)
        case Route.CANCEL:
            for job in state.meant(turn):
                jobs.cancel(job, "the caller asked")
        case Route.HUSH | Route.WAIT:
            floor.put_off_deliveries()
        case Route.REPEAT:
            _repeat(state)
        case Route.KEEP_COMPANY if not floor.deliveries and jobs.at(*BUSY):
            reassure(state, "the caller asked")


def _repeat(state: CallState) -> None:
    floor, jobs = state.floor, state.jobs
    last = next((each for each in floor.repeatable if jobs.owner_of(each)), None)
    job = jobs.owner_of(last)
    if job is not None and job.stage is Stage.ASKING:
        jobs.deliveries.ask_again(job, "the caller asked")
    elif last is not None and floor.holds(last):
        last.rewind()
    else:
        sentences = [text for each in floor.repeatable for text in each.sentences]
        state.context.intervene("repeated", "the caller asked", " ".join(sentences))
        floor.say("reply", *sentences, cleared=True)
