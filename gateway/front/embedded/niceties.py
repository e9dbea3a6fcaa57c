"""Turns that ask for nothing: a farewell, thanks or a remark, however wordy."""

from gateway.front.matcher import END_CALL_BAR
from gateway.front.matcher.reader import TOLD_BAR
from gateway.front.matcher.scores import TALK_BAR, Guess, Scorer
from holdless.language.clauses import Clause, split_clauses
from holdless.language.cues import Cues
from holdless.language.turns import Act, likeliest_act

_MAX_CLAUSES = 6
_A_REMARK = 2
_BY_WEIGHT = (Act.FAREWELL, Act.THANKS, Act.BACKCHANNEL)
_BY_TALK = {"farewell": Act.FAREWELL, "thanks": Act.THANKS, "remark": Act.BACKCHANNEL}
_BESIDE = (Act.YES, Act.NO)


def nicety_in(text: str, cues: Cues, scorer: Scorer) -> Act | None:
    """The weightiest of its clauses' acts, if every clause is only a courtesy."""
    clauses = split_clauses(text, cues)
    if len(clauses) > _MAX_CLAUSES or "?" in text:
        return None
    told = " ".join(each.text for each in clauses if not cues.plans.match(each.words))
    if cues.language.listed("consent", "backing_out").occur_in(cues.language.words(told)):
        return None
    acts = [_act_of(each.text, cues, scorer) for each in clauses]
    whole = _act_of(text, cues, scorer)
    if whole is Act.FAREWELL and len(acts) > 1 and not {Act.FAREWELL, Act.THANKS} & set(acts):
        whole = Act.BACKCHANNEL  # No one clause takes leave, and hanging up cannot be taken back.
    # The reader may be sure of a whole farewell in which one clause is new to it.
    unknown = [each for each, act in zip(clauses, acts, strict=True) if act is None and each.gist]
    says_nothing = not any(cues.language.subject(each.words) for each in unknown)
    if unknown and not (
        whole in _BY_WEIGHT[:2]
        or Act.FAREWELL in acts
        or (says_nothing and acts[-1] is Act.THANKS)
        or (whole is Act.BACKCHANNEL and not cues.own.search(cues.words(text)))
    ):
        return None
    parts = acts[-1:] == [Act.FAREWELL]
    if any(_asks(each, cues, scorer, before_a_goodbye=parts) for each in unknown):
        return None
    return next((act for act in _BY_WEIGHT if act in acts or act is whole), None)


def is_finished(text: str, cues: Cues, scorer: Scorer) -> bool:
    """As "That's it, thanks" says, where it answers no question."""
    clauses = split_clauses(text, cues)[:_MAX_CLAUSES]
    rest = [each for each in clauses if not cues.finished.fullmatch(each.words)]
    acts = [_act_of(each.text, cues, scorer) if each.gist else None for each in rest]
    thanks = any(likeliest_act(each.text, cues.language.code) is Act.THANKS for each in rest)
    only_courtesies = all(act or not each.gist for each, act in zip(rest, acts, strict=True))
    return len(rest) < len(clauses) and thanks and only_courtesies


def only_remarks(text: str, guess: Guess, cues: Cues) -> bool:
    """A few words on a result, which are like no tool: "That's a bit steep"."""
    words = cues.words(text)
    if "?" in text or cues.wish.search(words) or any(each.kind != "talk" for each in guess.labels):
        return False
    return len(cues.language.subject(words)) <= _A_REMARK and bool(cues.remarking.search(words))


def _asks(clause: Clause, cues: Cues, scorer: Scorer, *, before_a_goodbye: bool) -> bool:
    """Before a goodbye, words on the service's subject are often a plan: "I'll collect it"."""
    if before_a_goodbye and cues.plans.match(clause.words):
        return False
    guess = scorer.guess(clause.gist)
    is_meant = guess.tool is not None and (guess.score >= TOLD_BAR or not before_a_goodbye)
    return is_meant or bool(cues.wish.search(clause.words))


def _act_of(clause: str, cues: Cues, scorer: Scorer) -> Act | None:
    if (act := likeliest_act(clause, cues.language.code)) in (*_BY_WEIGHT, *_BESIDE):
        return act
    guess = scorer.guess(clause)
    is_talk = guess.score >= TALK_BAR and guess.labels[0].kind == "talk"
    like = _BY_TALK.get(guess.labels[0].name) if is_talk else None
    return Act.BACKCHANNEL if like is Act.FAREWELL and guess.score < END_CALL_BAR else like
