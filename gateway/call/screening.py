"""Takes secret values out of what the caller says, before anything else in the call sees it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from holdless.language.awaited import Awaited, asking_part
from holdless.language.conventions import either, unaccented
from holdless.language.cues import cues_for
from holdless.language.details import Detail, Setting, read_answer
from holdless.language.dictated import Dictated, Span, dictated, stated_figures
from holdless.language.dictation import digit_runs
from holdless.language.folders import CODES, language_for
from holdless.language.numbers import replaced
from holdless.language.secrecy import secrecy_for
from holdless.language.turns import Act, read_turn
from subagents.catalog import Tool
from subagents.runs.wording import spaced
from subagents.tools.secrets import secrets_of
from subagents.vault import UNFINISHED, UNUSABLE, Vault

MAX_READ = 4000
"""A longer turn is cut to this in a service with secrets, since the rest would go unscreened."""
_SHORTEST = 3
_CARD_DIGITS = 12
_GROUP = 3
_NEAR = 32
_LAST_WORDS = 400
_NAME_TO_VERB = 10
_MOST_DIGITS = 100
_SENTENCE_WORDS = 4
_NOT_A_VALUE = (Act.QUESTION, Act.REQUEST, Act.CORRECTION, Act.WITHDRAWAL)

Change = tuple[int, int, str]


@dataclass(frozen=True, slots=True)
class Declared:
    name: str
    detail: Detail
    title: str = ""
    question: str = ""

    def named_in(self, text: str) -> list[Span]:
        names = either({spaced(self.name), self.title or spaced(self.name)})
        return [m.span() for m in re.finditer(rf"(?i)\b{names}(?![^\W\d])", unaccented(text))]


def declared_secrets(tools: Iterable[Tool]) -> tuple[Declared, ...]:
    found = [
        Declared(name, detail, str(schema.get("title", "")), str(schema.get("description", "")))
        for tool in tools
        for name, detail in secrets_of(tool).items()
        for schema in [tool.parameters["properties"][name]]
    ]
    return tuple(dict.fromkeys(found))


class SecretScreen:
    def __init__(self, declared: tuple[Declared, ...], vault: Vault) -> None:
        self._declared = declared
        self._vault = vault
        self._begun = ""
        """The digits of a secret that is being given in groups."""
        self._announced: Declared | None = None
        """The last turn named this secret, and stopped short of its value."""
        self._just_given: Declared | None = None
        self._any_given = False

    def asked_for(self, awaited: Awaited, language: str) -> Declared | None:
        """The secret that a run asks for, or that any agent's question names."""
        question, detail = awaited.question or "", awaited.detail
        if detail and detail.secret:
            alike = [each for each in self._declared if each.detail == detail]
            named = [e for e in alike if e.question == question or e.named_in(question)]
            return next(iter(named or alike), Declared("detail", detail))
        is_open = detail is None or detail.kind == "digits"
        asking = asking_part(question, language) if question and is_open else ""
        return self._named(asking, language) if asking else None

    def screen(self, text: str, awaited: Awaited, language: str, *, final: bool) -> str:
        """The text with placeholders. A draft, which may be misheard, leaves nothing behind."""
        if not self._declared:
            return text
        text = text[:MAX_READ]
        asked, named = self.asked_for(awaited, language), self._named(text, language)
        secret = asked if asked and (named is None or named.detail == asked.detail) else named
        secret = secret or self._announced or self._by_shape(text, awaited, language)
        runs = digit_runs(text) if secret else []
        if sum(count for *_, count in runs) > _MOST_DIGITS:  # Too many to weigh one by one.
            return replaced(text, [(start, end, UNUSABLE) for start, end, _ in runs])
        changes: list[Change] = []
        if secret and secret.detail.kind == "digits":
            insists = bool(awaited.detail and awaited.detail.secret)
            changes = self._digits(secret, text, language, final=final, insists=insists)
        elif secret:
            whole = secret is asked and awaited.detail is not None
            changes = self._words(secret, text, language, final=final, whole=whole)
        if final:
            trails_off = named and not changes and not text.rstrip().endswith("?")
            self._announced = named if trails_off and _ends_open(text, language) else None
            self._just_given = secret if changes else None
            self._any_given |= bool(changes)
            self._begun = self._begun if asked or changes else ""
        return self._vault.conceal(replaced(text, changes), language)

    def _named(self, text: str, language: str) -> Declared | None:
        """The secret that the text names, or whose name has a word like "PIN" that it uses."""
        if named := [each for each in self._declared if each.named_in(text)]:
            return max(named, key=lambda each: len(each.name))
        secrecy = secrecy_for(language)
        if not secrecy.code_names(text):
            return None
        codes = [each for each in self._declared if each.detail.kind == "digits"]
        lengths = {len(run.digits) for run in dictated(text, language)}
        fitting = [each for each in codes if each.detail.length in lengths] or codes
        if len(fitting) > 1:  # Hidden, but not guessed at.
            return Declared("detail", fitting[0].detail)
        return next(iter(fitting), None)

    def _by_shape(self, text: str, awaited: Awaited, language: str) -> Declared | None:
        """A card number needs no name, nor does a bare code that is repeated or comes early."""
        runs = dictated(text, language)
        lengths = {len(run.digits) for run in runs}
        for each in self._declared:
            if each.detail.length in lengths and (each.detail.length or 0) >= _CARD_DIGITS:
                return each
        again = self._just_given or self._brought_up(awaited, language)
        if not (again or awaited.question or awaited.detail) and len(runs) == 1:
            fitting = [each for each in self._declared if each.detail.length in lengths]
            again = fitting[0] if len(fitting) == 1 and not runs[0].digits.endswith("00") else None
        asks_other = awaited.detail or secrecy_for(language).names_a_quantity(
            awaited.question or ""
        )
        if awaited.confirmation and _amends(text, language):
            return None  # The secret that was given is still concealed, by its value.
        if again and again.detail.length in lengths and not asks_other:
            return again if _is_bare(text, runs, language) else None
        return None

    def _brought_up(self, awaited: Awaited, language: str) -> Declared | None:
        """A model also asks with "Please say your PIN." or "I need your PIN. What is it?"."""
        question = awaited.question or ""
        if self._any_given or awaited.confirmation or secrecy_for(language).names_a_card(question):
            return None
        return self._named(f"{awaited.preamble} {question}"[-_LAST_WORDS:], language)

    def _digits(
        self, secret: Declared, text: str, language: str, *, final: bool, insists: bool
    ) -> list[Change]:
        length = secret.detail.length
        runs = _candidates(secret, text, language, insists=insists)
        if not self._just_given and _corrects_another(secret, text, runs, language):
            return []
        whole = [r for r in runs if len(r.digits) == (length or max(_SHORTEST, len(r.digits)))]
        if not runs or not final:
            return [(*run.span, UNUSABLE) for run in runs]
        said = "".join(run.digits for run in runs)
        value = whole[-1].digits if whole else said if len(said) == length else self._begun + said
        self._begun = value if length and len(value) < length else ""
        if whole or len(value) == length:
            last = self._vault.keep(secret.name, value)
        else:
            last = UNFINISHED if length and length - len(value) >= _GROUP < length - 1 else UNUSABLE
        meant = whole[-1] if whole else runs[-1]
        return [(*run.span, last if run is meant else UNUSABLE) for run in runs]

    def _words(
        self, secret: Declared, text: str, language: str, *, final: bool, whole: bool
    ) -> list[Change]:
        secrecy = secrecy_for(language)
        names = secret.named_in(text) or secrecy.code_names(text)
        start = secrecy.after_copula(text, names[0][1], within=2) if names else None
        if start is not None:
            end = start + len(re.split(r"[.!?;](?:\s|$)|,\s(?=\D)", text[start:])[0])
        elif (whole or secret is self._announced) and _may_be_a_value(text, language):
            start = secrecy.after_copula(text, 0, within=_NEAR) or 0
            start = 0 if language_for(language).subject(text[:start]) else start
            end = len(text.rstrip(".!? "))
        else:
            return []
        if start >= end:
            return []
        value = text[start:end]
        if final and secret.detail.kind != "text":
            value = read_answer(value, secret.detail, Setting(language)).value
        usable = final and value is not None
        return [(start, end, self._vault.keep(secret.name, str(value)) if usable else UNUSABLE)]


def _candidates(secret: Declared, text: str, language: str, *, insists: bool) -> list[Dictated]:
    """The numbers that may be the secret or a part of it: all but those that say what they are."""
    secrecy, length = secrecy_for(language), secret.detail.length
    names = secret.named_in(text) or secrecy.code_names(text)
    runs = _best_reading(text, language, length, ())
    # A recogniser may write a code as a price or a time.
    if not (_is_bare(text, runs, language, 0) and sum(len(r.digits) for r in runs) == length):
        ends = [end for _, end in names[:4] if text[end : end + 1] == " "]
        given_at = {secrecy.after_copula(text, end, within=_NAME_TO_VERB) for end in ends}
        stated = [span for span in stated_figures(text, language) if span[0] not in given_at]
        runs = _best_reading(text, language, length, stated)
    bare, kept = _is_bare(text, runs, language), []
    changes = not names and read_turn(text, language).act in (Act.CORRECTION, Act.REQUEST)
    for run in runs:
        start, end = run.span
        fits = len(run.digits) == length
        is_round = run.digits.endswith("0") and len(run.groups) == 1
        if secrecy.is_spent(text, start) and (is_round or not fits or not insists):
            continue
        if changes and is_round and len(run.digits) < min(length or 0, _SHORTEST + 1):
            continue
        if run.digits == "1" and text[start:end].isalpha() and len(text.split()) > 1:
            continue  # "One moment", "I don't have one".
        follows = any(0 <= start - name_end <= _NEAR for _, name_end in names)
        if insists or fits or (len(run.digits) > 1 and (follows or bare)):
            kept.append(run)
    return kept


def _corrects_another(secret: Declared, text: str, runs: list[Dictated], language: str) -> bool:
    """Before any try at the secret, "I meant 75" can only be about something said earlier."""
    count, cues = sum(len(run.digits) for run in runs), cues_for(language)
    is_short = 0 < count <= _SHORTEST and count < (secret.detail.length or 0)
    if not is_short or secret.named_in(text) or secrecy_for(language).code_names(text):
        return False
    return bool(cues.change.search(cues.words(text)))


def _amends(text: str, language: str) -> bool:
    """The number is a price, a time or a date, or comes with a word of change."""
    cues = cues_for(language)
    return bool(cues.change.search(cues.words(text)) or list(stated_figures(text, language)))


def _best_reading(
    text: str, language: str, length: int | None, besides: Iterable[Span]
) -> list[Dictated]:
    """The line's own language comes first. Another reading counts only if its length is right."""
    spans = tuple(besides)
    plain = dictated(text, language, besides=spans)
    if length is None or any(len(run.digits) == length for run in plain):
        return plain
    for tag in dict.fromkeys((language, *CODES)):
        runs = dictated(text, tag, besides=spans, loosely=tag == language)
        # "2 4 6 to" may be a misheard code, but "246 to savings" is none.
        if any(len(run.digits) == length and len(run.groups) >= _SHORTEST for run in runs):
            return runs
    return plain


def _is_bare(text: str, runs: list[Dictated], language: str, words: int = 1) -> bool:
    rest = replaced(text, [(*run.span, " ") for run in runs])
    return len(language_for(language).subject(rest)) <= words


def _ends_open(text: str, language: str) -> bool:
    ending = " ".join(text.rstrip(".…,: ").split()[-1:])
    return secrecy_for(language).after_copula(ending, 0, within=0) is not None


def _may_be_a_value(text: str, language: str) -> bool:
    """All but a bare "never mind" or the like, and a whole sentence that asks for something."""
    act = read_turn(text, language).act
    return not (act.bare or (act in _NOT_A_VALUE and len(text.split()) >= _SENTENCE_WORDS))
