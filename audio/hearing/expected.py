"""A short answer that fits nothing is weighed against the answers that were expected."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from audio.hearing.expectations import objects
from audio.hearing.hints import hint_for
from audio.hearing.recogniser import SecondHearing
from holdless.language import words_of
from holdless.language.awaited import Awaited
from holdless.language.consent import Verdict, read_consent
from holdless.language.conventions import conventions_for, entries
from holdless.language.details import Detail, Reading, Setting, read_answer
from holdless.language.details.phones import usual_length
from holdless.language.details.spelling import likeness
from holdless.language.hearing import WordLists
from holdless.language.options import names_one
from holdless.language.turns import Act, read_turn

_MOST_WORDS = 6
_MOST_IN_A_YES = 3
_MOST_WEIGHED, _MOST_FRAMED = 6, 4
_SHORTEST_QUESTION = 4
# Log probabilities, by which a text may fall short of the first transcript and still replace it.
_FOR_AN_OPTION, _FOR_A_FURTHER_WORD = 5.0, 2.0
_FOR_A_FIGURE = 5.5
_FOR_A_COUNT = 2.0
_FOR_A_DOUBT = 4.0
_FOR_A_YES = 2.0
_FOR_A_REFUSAL = 6.0
_CLEAR_OF_NO = 3.0
_FAINTEST = -7.0
_FIGURES = ("amount", "date", "birth_date", "time")


@dataclass(frozen=True, slots=True)
class Expected:
    hearing: SecondHearing
    awaited: Awaited
    lists: WordLists
    language: str

    async def answer(self, text: str) -> str:
        """Words that make sense in another way, such as a "no" or a "hold on", are left alone."""
        words = self.lists.words(text)
        if not self._listed("around_answers"):
            return text
        if recounted := self._recounted(text):
            return await self._likeliest(text, recounted, _FOR_A_COUNT)
        if len(words) > _MOST_WORDS:
            return text
        if self.awaited.confirmation:
            if await self._may_refuse(text):
                return self._doubtful_yes()
            return await self._assent(text) if len(words) <= _MOST_IN_A_YES else text
        act = read_turn(text, self.language).act
        asks = act is Act.QUESTION and len(words) >= _SHORTEST_QUESTION
        stands_alone = act.bare or not self.lists.whole.removed_from(words)
        if asks or stands_alone or self.lists.language.negates(text):
            return text
        if options := self.awaited.options:
            return text if names_one(text, options, self.language) else await self._option(text)
        return await self._figure(text)

    def _recounted(self, text: str) -> list[str]:
        """Whisper loses count of a digit that is said over and over, and writes too many."""
        detail = None if self.awaited.confirmation else self.awaited.likely_detail(self.language)
        number = re.fullmatch(r"(\D{0,24}?)(\d[\d ,.-]*)", text)
        if not (detail and number and detail.kind in ("digits", "phone")):
            return []
        lead, digits = number[1], re.sub(r"\D", "", number[2])
        length = usual_length(digits, self.language) if detail.kind == "phone" else detail.length
        extra = len(digits) - (length or len(digits))
        value = read_answer(text, detail, Setting(self.language)).value
        if extra <= 0 or (value and (detail.length or value.startswith("+"))):
            return []
        run = re.search(rf"(\d)\1{{{extra + 1}}}", digits)
        code = digits[: run.start()] + digits[run.start() + extra :] if run else ""
        in_place = re.sub(rf"(\d)\1{{{extra}}}(?=\1)", r"\1", text, count=1)
        forms = [f"{lead}{code}.", f"{lead}{' '.join(code)}.", in_place]
        return [each for each in dict.fromkeys(forms) if code and re.sub(r"\D", "", each) == code]

    async def _option(self, text: str) -> str:
        before, core, after = self._parted(text)
        names = [each[0] for each in self.awaited.options]
        names.sort(key=lambda name: -likeness(name, " ".join(core)))
        # The "a" of "A parry" may be part of the option, and that of "A shape" not.
        framed, bare = ([_within(lead, name, after) for name in names] for lead in (before, []))
        texts = list(dict.fromkeys([*framed[:_MOST_FRAMED], *bare[:2], *framed[_MOST_FRAMED:]]))
        further = min(len(text.split()), *(len(name.split()) for name in names)) - 1
        margin = _FOR_AN_OPTION + _FOR_A_FURTHER_WORD * further
        return await self._likeliest(text, texts[:_MOST_WEIGHED], margin)

    def _parted(self, text: str) -> tuple[list[str], list[str], list[str]]:
        """After "Which bill?", only the middle of "The washer bill, please" was misheard."""
        words, around, asked = text.strip(".!?").split(), self.lists.around_answers, self._asked()
        own = (set(around.removed_from(self.lists.words(word))) - set(asked) for word in words)
        inner = [at for at, left in enumerate(own) if left]
        first, last = (inner[0], inner[-1] + 1) if inner else (0, len(words))
        return words[:first], words[first:last], words[last:]

    async def _figure(self, text: str) -> str:
        detail = self.awaited.likely_detail(self.language)
        if detail is None and self.lists.asks_for_count.occur_in(self._asked()):
            detail = Detail("amount")
        if not (detail and detail.kind in _FIGURES):
            return text
        setting = Setting(self.language, said=self.awaited.preamble)
        if read_answer(text, detail, setting) != Reading():
            return text
        if detail.kind == "amount" and any(
            map(self.lists.is_number_anywhere, self.lists.words(text))
        ):
            return text
        words = [*self._listed("around_answers"), *self._listed(f"within_{detail.kind}")]
        if detail.kind in ("date", "birth_date"):
            conventions = conventions_for(self.language)
            words += [*conventions.months, *conventions.weekdays]
        words += self._listed("numbers")
        guesses = await self.hearing.guesses(self._said_before(), words)
        fitting = [each for each in guesses if read_answer(each, detail, setting).value]
        return await self._likeliest(text, fitting[:2], _FOR_A_FIGURE)

    async def _assent(self, text: str) -> str:
        """What only sounds like a yes is written "Yes?", which gets "Was that a yes?".

        It becomes a yes only in answer to that, and only if it sounds far less like a no.
        """
        question = self.awaited.question or ""
        yeses, noes = self._listed("yes_forms"), self._listed("no_forms")
        if not (yeses and noes) or self._makes_sense(text, question):
            return text
        forms = [*yeses, *noes]
        guesses = await self.hearing.guesses("", [w for each in forms for w in each.split()])
        verdicts = (read_consent(each, question, self.language).verdict for each in guesses[:1])
        if Verdict.YES not in verdicts:
            return text
        as_heard, as_yes, *as_no = await self.hearing.scores(
            [_sentence(text), _sentence(guesses[0]), *map(_sentence, noes[:2])]
        )
        if as_yes < max(as_no) + _CLEAR_OF_NO or as_yes + _FOR_A_DOUBT < as_heard:
            return text
        is_asked_outright = self.lists.asks_if_yes.occur_in(self._asked())
        is_sure = is_asked_outright and as_yes + _FOR_A_YES > as_heard
        return _sentence(yeses[0]) if is_sure else self._doubtful_yes()

    async def _may_refuse(self, text: str) -> bool:
        """A yes that is only an order, such as "Send it", is one faint word from its opposite."""
        language, words = self.lists.language, text.split()
        firm = language.listed("consent", "firm").length_at(self.lists.words(text), 0)
        if firm or len(words) < 2:
            return False
        if read_consent(text, self.awaited.question or "", self.language).verdict != Verdict.YES:
            return False
        # The refusal's first words may have been lost, or written as another.
        endings = (" ".join(words[start:]).lower() for start in (0, 1))
        leads = language.table("hearing").get("refusing", ())
        refusals = [_sentence(f"{lead} {ending}") for ending in endings for lead in leads]
        if not refusals:
            return False
        as_heard, *as_refusals = await self.hearing.scores([text, *refusals])
        return max(as_refusals) + _FOR_A_REFUSAL > as_heard

    def _doubtful_yes(self) -> str:
        return f"{self._listed('yes_forms')[0].capitalize()}?"

    def _makes_sense(self, reply: str, read_back: str) -> bool:
        lists, act = self.lists, read_turn(reply, self.language).act
        words = lists.words(reply)
        return (
            read_consent(reply, read_back, self.language).verdict in (Verdict.YES, Verdict.NO)
            or act is Act.CORRECTION
            or (act.bare and act is not Act.FAREWELL)
            or objects(reply, self.language)
            or lists.is_phantom(reply)
            or all(map(lists.is_number_anywhere, words))
            or not all(each.removed_from(words) for each in (lists.whole, lists.dangling))
        )

    async def _likeliest(self, text: str, others: Sequence[str], margin: float) -> str:
        if not others:
            return text
        as_heard, *scores = await self.hearing.scores([text, *others], self._said_before())
        score, best = max(zip(scores, others, strict=True))
        # Everything fits a noise about equally ill.
        is_heard = score > _FAINTEST - _FOR_A_FURTHER_WORD * (len(best.split()) - 1)
        return best if is_heard and score + margin > as_heard else text

    def _said_before(self) -> str:
        hint = hint_for(self.awaited, self.lists, self.language)
        return hint.prompt if hint else ""

    def _asked(self) -> list[str]:
        return self.lists.words(self.awaited.question or "")

    def _listed(self, key: str) -> list[str]:
        return list(entries(self.lists.language.table("hearing").get(key, "")))


def _within(before: list[str], name: str, after: list[str]) -> str:
    """A task, such as "move my booking", is a sentence by itself."""
    own = words_of(name)
    if len(own) > 2:
        return _sentence(name)
    start, end = ([w for w in side if not set(words_of(w)) & set(own)] for side in (before, after))
    return _sentence(" ".join([*start, name, *end]))


def _sentence(words: str) -> str:
    words = re.sub(r"[ .]+$", "", words).strip()
    return f"{words[:1].upper()}{words[1:]}{'' if words.endswith(('?', '!')) else '.'}"
