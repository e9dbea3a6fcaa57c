"""Whether the reply to a read-back is a yes. A fitted reader and a few rules must agree."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import chain, pairwise, product
from unicodedata import normalize

from holdless.language.examples import Labelled, model_for
from holdless.language.figures import figures_in
from holdless.language.folders import Language, language_for
from holdless.language.linear import Example, LinearModel, ngrams
from holdless.language.sentences import named_in
from holdless.language.text import Words, fold

LABELS = ("yes", "no", "unclear", "other", "further", "change", "remark")
ECHO = "xx"
"""Stands in examples for a word that the reply repeats from the read-back."""

_LONGEST_CORE = 6
_LONGEST_YES = 24
_LONGEST_REPLY = 300
_LONGEST_READ_BACK = 1000
_SURE = 0.85
_PIECE = re.compile(r"\S+?(?:[.,;!?]+(?=[^\W\d_]|[¿¡])|(?!\S))")


class Verdict(Enum):
    YES = "yes"
    NO = "no"
    UNCLEAR = "unclear"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Consent:
    verdict: Verdict
    question: str = ""
    """The question or further request that came with a yes."""


def has_yes(tag: str) -> bool:
    model = model_for(language_for(tag), "consent", LABELS, fit_consent)
    return model is not None and "yes" in model.labels


def read_consent(reply: str, read_back: str, tag: str) -> Consent:
    language = language_for(tag)
    model = model_for(language, "consent", LABELS, fit_consent)
    if model is None or len(reply) > _LONGEST_REPLY:
        return Consent(Verdict.OTHER)
    return _Reply(reply, read_back[:_LONGEST_READ_BACK], tag, language, model).read()


def may_object(reply: str, read_back: str, tag: str) -> bool:
    """Whether a rule keeps the reply from being a yes, however it opens."""
    language = language_for(tag)
    model = model_for(language, "consent", LABELS, fit_consent)
    if model is None or len(reply) > _LONGEST_REPLY:
        return True
    return _Reply(reply, read_back[:_LONGEST_READ_BACK], tag, language, model).may_object()


def fit_consent(language: Language, texts: list[Labelled]) -> LinearModel:
    """The notes hold each label's words, short yeses, how requests begin, and remarks' pairs."""
    examples, notes = [], set[str]()
    for each in texts:
        words = language.words(each.text)
        if each.label not in ("further", "change", "remark"):
            examples.append(Example(_opening(words), each.label, each.weight))
        if each.label in ("further", "change", "other", "remark"):
            examples.append(Example(_following(words), each.label, each.weight))
        if each.label in ("yes", "no", "unclear", "further"):
            noted = words[:1] if each.label == "further" else words
            notes.update(f"{each.label}:{word}" for word in noted)
        if each.label == "remark":
            notes.update(f"remark:{one} {two}" for one, two in pairwise(["^", *words, "$"]))
        if each.label == "yes" and len(words) <= _LONGEST_CORE:
            notes.add(" ".join(words))
    model = LinearModel.fit(examples, penalty=0.01)
    model.notes = frozenset(notes)
    return model


def _opening(words: Sequence[str]) -> list[str]:
    """A yes is made of common words, so it takes runs of three to tell it from "yes, I have it"."""
    return [*ngrams(words), *map(" ".join, zip(words, words[1:], [*words[2:], "$"], strict=False))]


def _following(words: Sequence[str]) -> list[str]:
    """What follows a yes has weights of its own."""
    return [">", *(f">{feature}" for feature in ngrams(words))]


class _Reply:
    def __init__(
        self, text: str, read_back: str, tag: str, language: Language, model: LinearModel
    ) -> None:
        self._text, self._read_back = text, read_back
        self._language, self._model = language, model
        self._stems = frozenset(language.subject(read_back))
        self._figures = figures_in(text, tag)
        given = figures_in(read_back, tag) if self._figures else []
        values = {(each.value, unit) for each in given for unit in (each.currency, "")}
        priced = any(each.currency for each in given)
        said = {(each.value, each.currency if priced else "") for each in self._figures}
        self._has_new_figure = not said <= values

    def read(self) -> Consent:
        offer = self._language.table("consent").get("key_for_yes")
        if offer and self._text.strip(" .#") in re.findall(offer, fold(self._read_back)):
            return Consent(Verdict.YES)
        if self._has_new_figure:
            return Consent(Verdict.OTHER)
        words = self._language.words(self._text)
        if not self._objects(words) and (question := self._after_yes()) is not None:
            return Consent(Verdict.YES, question)
        words = self._masked(words)
        odds = self._model.probabilities(_opening(words))
        empty = self._seen_with(words, "yes", "no", "unclear") and odds.get("other", 0) < 0.5
        only_refuses = self._seen_with(words, "no") or (
            empty and not self._listed("firm").occur_in(words)
        )
        if "?" not in self._text and odds.get("no", 0) >= _SURE and only_refuses:
            return Consent(Verdict.NO)
        return Consent(Verdict.UNCLEAR if empty or not words else Verdict.OTHER)

    def may_object(self) -> bool:
        return self._has_new_figure or self._objects(self._language.words(self._text))

    def _objects(self, words: Sequence[str]) -> bool:
        """The rules that hold for the whole reply."""
        words = self._listed("harmless").removed_from(words)
        condition = self._language.table("consent").get("condition_as_written")
        return (
            self._text.rstrip().endswith(("..", "…", "-", "—"))
            or self._language.listed("words", "negation").occur_in(words)
            or any(self._listed(key).occur_in(words) for key in ("hesitation", "condition"))
            or bool(condition and re.search(condition, normalize("NFC", self._text.lower())))
            or self._backs_out(words)
            or self._turns_round(words)
        )

    def _backs_out(self, words: Sequence[str]) -> bool:
        """After "Shall I cancel your card?", "Yes, cancel it" agrees. "Okay, cancel it" may not."""
        backing_out, common = self._listed("backing_out"), self._language.listed("words", "common")
        for start, word in enumerate(words):
            if length := backing_out.length_at(words, start):
                rest = self._listed("courtesy").removed_from(words[start + length :])
                named = common.removed_from(rest)
                firm = named or self._listed("firm").occur_in(words)
                if not (firm and all(map(self._echoed, (word, *named)))):
                    return True
        return False

    def _turns_round(self, words: Sequence[str]) -> bool:
        """After "from checking to savings", "from savings" has no new word but is a change."""
        meant = self._directions(self._language.words(self._read_back))
        return not {stem for _, stem in meant}.isdisjoint(
            stem for _, stem in self._directions(words) - meant
        )

    def _directions(self, words: Sequence[str]) -> set[tuple[str, str]]:
        ways, common = self._listed("direction"), self._language.listed("words", "common")
        kept = [word for word in words if word in ways or word not in common]
        return {(way, self._language.stem(word)) for way, word in pairwise(kept) if way in ways}

    def _after_yes(self) -> str | None:
        """What follows the yes, cut at punctuation where that can be. None if there is no yes."""
        pieces = list(_PIECE.finditer(self._text))
        echoes = {at for figure in self._figures for at in range(figure.start, figure.end)}
        words = [[ECHO] if p.start() in echoes else self._language.words(p[0]) for p in pieces]
        cuts, head = [], list[str]()
        for cut, piece in enumerate(pieces[:_LONGEST_YES], 1):
            head += self._masked(words[cut - 1])
            tail = list(chain(*words[cut:]))
            asks = "?" in piece[0] and self._listed("harmless").removed_from(head)[-1:] == head[-1:]
            if asks or not self._seen_with(head, "yes"):
                break
            remarks = bool(tail) and self._only_remarks(head, tail)
            if cut < len(pieces) and not (remarks or (tail and self._may_follow(head, tail))):
                continue
            odds = self._model.probabilities(_opening(head)).get("yes", 0)
            if tail and not remarks and odds > _SURE:
                odds *= self._model.probabilities(_following(tail)).get("further", 0)
            if (
                odds > _SURE
                and self._holds_a_yes(head)
                and not self._may_keep_it(head, piece.end())
            ):
                end = len(self._text) if remarks else piece.end()
                cuts.append((not tail or not piece[0][-1].isalnum(), odds, end))
        return self._text[max(cuts)[-1] :].strip() if cuts else None

    def _may_keep_it(self, head: Sequence[str], end: int) -> bool:
        """After "Shall I cancel your order?", "Go ahead with the order" asks for the opposite."""
        language = self._language
        if "stop" not in named_in(self._read_back, "actions", language):
            return False
        rest = self._text[end:]
        stopped = set(named_in(self._read_back, "actions", language)) - {"stop"}
        # "Go ahead and pay Acme" is no yes to stopping that payment, with a further request.
        redoes = "?" not in rest and not stopped.isdisjoint(named_in(rest, "actions", language))
        if redoes and any(map(self._echoed, language.words(rest))):
            return True
        yes = self._listed("firm").removed_from(language.words(self._text[:end]))
        forms = (form for word in yes for form in self._forms(word))
        actions = named_in(" ".join(forms), "actions", language)
        return "stop" not in actions and (bool(actions) or ECHO in head)

    def _holds_a_yes(self, words: Sequence[str]) -> bool:
        """The words of a yes are not enough ("you tell me"): a whole example must be among them."""
        spans = product(range(len(words)), range(1, _LONGEST_CORE + 1))
        return any(" ".join(words[at : at + n]) in self._model.notes for at, n in spans)

    def _may_follow(self, head: Sequence[str], tail: Sequence[str]) -> bool:
        """A mere "okay" hangs on any question, and a one-word yes on a question of price."""
        firm = self._listed("acknowledging").removed_from(head)
        hangs = not firm or (len(firm) == 1 and self._listed("terms").occur_in(tail))
        return f"further:{tail[0]}" in self._model.notes and not hangs

    def _only_remarks(self, head: Sequence[str], tail: Sequence[str]) -> bool:
        """An apology, thanks or a good wish after more than a mere "okay".

        Each pair of its words is in an example, or joins two.
        """
        notes, is_firm = self._model.notes, self._listed("firm").occur_in(head)
        return (
            "?" not in self._text
            and (is_firm or not self._listed("parting").occur_in([*head, *tail]))
            and bool(self._listed("acknowledging").removed_from(head))
            and all(
                f"remark:{one} {two}" in notes or {f"remark:{one} $", f"remark:^ {two}"} <= notes
                for one, two in pairwise(["^", *tail, "$"])
            )
            and self._model.probabilities(_following(tail)).get("remark", 0) > _SURE
        )

    def _seen_with(self, words: Sequence[str], *labels: str) -> bool:
        return all(any(f"{each}:{w}" in self._model.notes for each in labels) for w in words)

    def _masked(self, words: Sequence[str]) -> list[str]:
        notes = self._model.notes
        return [ECHO if f"yes:{w}" not in notes and self._echoed(w) else w for w in words]

    def _echoed(self, word: str) -> bool:
        return any(self._language.stem(form) in self._stems for form in self._forms(word))

    def _forms(self, word: str) -> set[str]:
        """Spanish and Italian write a pronoun on to the verb: "cancélela"."""
        attached = self._language.table("consent").get("attached", ())
        return {word, *(word.removesuffix(pronoun) for pronoun in attached)}

    def _listed(self, key: str) -> Words:
        return self._language.listed("consent", key)
