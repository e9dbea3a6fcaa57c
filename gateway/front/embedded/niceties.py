"""Turns that ask for nothing: a farewell, thanks or a remark, however wordy."""

from gateway.front.matcher.scores import TALK_BAR, Scorer
from holdless.language.clauses import split_clauses
from holdless.language.cues import Cues
from holdless.language.turns import Act, likeliest_act

_MAX_CLAUSES = 6
_BY_WEIGHT = (Act.FAREWELL, Act.THANKS, Act.BACKCHANNEL)
_BY_TALK = {"farewell": Act.FAREWELL, "thanks": Act.THANKS, "remark": Act.BACKCHANNEL}
_BESIDE = (Act.YES, Act.NO)


def nicety_in(text: str, cues: Cues, scorer: Scorer) -> Act | None:
    """The weightiest of its clauses' acts, if every clause is only a courtesy."""
    clauses = split_clauses(text, cues)
    if len(clauses) > _MAX_CLAUSES or "?" in text:
        return None
    if cues.language.listed("consent", "backing_out").occur_in(cues.language.words(text)):
        return None
    acts = [_act_of(each.text, cues, scorer) for each in clauses]
    whole = likeliest_act(text, cues.language.code)
    # The reader may be sure of a whole farewell in which one clause is new to it.
    unknown = [each for each, act in zip(clauses, acts, strict=True) if act is None and each.gist]
    says_nothing = not any(cues.language.subject(each.words) for each in unknown)
    if unknown and not (
        whole in _BY_WEIGHT[:2] or Act.FAREWELL in acts or (says_nothing and acts[-1] is Act.THANKS)
    ):
        return None
    if any(cues.wish.search(each.words) or scorer.guess(each.gist).tool for each in unknown):
        return None
    return next((act for act in _BY_WEIGHT if act in acts or act is whole), None)


def _act_of(clause: str, cues: Cues, scorer: Scorer) -> Act | None:
    if (act := likeliest_act(clause, cues.language.code)) in (*_BY_WEIGHT, *_BESIDE):
        return act
    guess = scorer.guess(clause)
    is_talk = guess.score >= TALK_BAR and guess.labels[0].kind == "talk"
    return _BY_TALK.get(guess.labels[0].name) if is_talk else None
