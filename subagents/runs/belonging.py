"""An answer belongs to its question: undoes a model's use of one for another argument."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from holdless.language.conventions import conventions_for, entries, unaccented
from holdless.language.cues import cues_for
from holdless.language.details import Detail, Setting, as_argument, find, read_answer
from holdless.language.details.numbers import quantities
from holdless.language.folders import language_for
from holdless.language.numbers import with_digits
from subagents.catalog import Tool
from subagents.runs.arguments import answered, tool_results
from subagents.runs.asking import details_of, names, title_of
from subagents.runs.attempts import Attempt, closest
from subagents.runs.fingerprint import same
from subagents.runs.steps import PlanRequest, Reply
from subagents.runs.wording import spaced, wording_for
from subagents.tools.details import types_of

_LONGEST_REPLY = 160
"""Longer texts are not read closely, which bounds the work."""
_LATEST_REPLIES = 8
_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
_DICTATED = re.compile(r"[0-9](?:[ ,.-]{0,2}[0-9])*")
_ALIKE = ({"date", "birth_date"}, {"digits", "phone"}, {"digits", "postcode"})
_OPEN_ENDED = ("name", "text")


def as_the_caller_meant(
    tool: Tool,
    arguments: Mapping[str, Any],
    run: PlanRequest,
    setting: Setting,
    tools: Iterable[Tool],
) -> dict[str, Any]:
    """A misplaced value gives way to the one before it, or to none."""
    if not run.replies:
        return dict(arguments)
    codes = {
        detail.length for each in tools for detail in details_of(each).values() if detail.length
    }
    attempts = [each for each in run.attempts if each.tool == tool.name]
    earlier = closest(attempts, arguments)
    kept = dict(arguments)
    for name, value in arguments.items():
        unchanged = any(same(value, each.arguments.get(name)) for each in attempts)
        if unchanged or type(value) not in (int, float, str):
            continue
        if _Use(tool, name, value, earlier, run, setting, codes).is_misplaced():
            del kept[name]
            if earlier and name in earlier.arguments:
                kept[name] = earlier.arguments[name]
    answers = answered(tool, run.replies[earlier.replies :] if earlier else ())
    required = tool.parameters.get("required", ())
    return {name: value for name, value in answers.items() if name in required} | kept


class _Use:
    """One new value for one argument, held against what the caller has said."""

    def __init__(
        self,
        tool: Tool,
        name: str,
        value: float | str,
        earlier: Attempt | None,
        run: PlanRequest,
        setting: Setting,
        codes: set[int],
    ) -> None:
        self._tool, self._name, self._value, self._earlier = tool, name, value, earlier
        self._run, self._setting, self._codes = run, setting, codes
        self._schema = tool.parameters.get("properties", {}).get(name) or {}
        self._detail = details_of(tool).get(name)
        self._old = earlier.arguments.get(name) if earlier else None
        self._language = language_for(setting.language)
        self._repair = re.compile(rf"(?i)\b{conventions_for(setting.language).any_of('repair')}\b")
        self._digits = _digits_of(value)

    def is_misplaced(self) -> bool:
        since = self._earlier.replies if self._earlier else 0
        latest, replies = (self._run.replies[at:][-_LATEST_REPLIES:] for at in (0, since))
        if taken := [reply for reply in latest if self._is_taken_from(reply)]:
            later = latest[latest.index(taken[0]) :]
            if any(self._is_for_it(reply) and reply.value is None for reply in later):
                return False
            others = [reply.text for reply in latest if reply not in taken]
            displaces = self._old is not None and taken[-1] in replies
            return not any(map(self._is_in, (*others, *(() if displaces else self._background()))))
        # No reasoning leads from a code to a new number.
        only_codes = all(_asks_for_a_code(r) and self._only_answers(r, r.text) for r in replies)
        settled = self._old is not None and not (self._earlier and self._earlier.failed)
        if not (settled and self._digits and replies and only_codes):
            return False
        return not any(map(self._is_in, self._background()))

    def _is_taken_from(self, reply: Reply) -> bool:
        asked = reply.wanted.detail
        may_supply_it = asked and asked.kind == "text" and not asked.secret and self._old is None
        if may_supply_it or self._is_for_it(reply) or len(reply.text) > _LONGEST_REPLY:
            return False
        rest = self._without_it(reply.text)
        return rest is not None and self._only_answers(reply, rest)

    def _is_for_it(self, reply: Reply) -> bool:
        return reply.wanted.argument == self._name

    def _only_answers(self, reply: Reply, rest: str) -> bool:
        """Whether the reply is to another question, and asks for no change of this argument."""
        if self._is_for_it(reply) or self._asks_for_change(reply):
            return False
        if reply.read_back or reply.corrects:
            return self._is_a_stray_code(reply, rest)
        if not self._is_for_another(reply):
            return False
        asked = reply.wanted.detail
        if _asks_for_a_code(reply) and rest == reply.text:
            return len(_DICTATED.findall(self._plain(rest))) <= 1
        schema = self._tool.parameters.get("properties", {}).get(reply.wanted.argument)
        if asked is None and types_of(schema) & {"integer", "number"}:
            return not _NUMBER.search(self._plain(rest))
        if asked is None or asked.kind == "name":
            said = self._language.subject(self._repair.sub("", unaccented(rest)))
            return set(said) <= set(self._language.subject(spaced(reply.wanted.argument)))
        if asked.kind == "text":
            return True
        reading = read_answer(rest, asked, self._setting)
        return reading.value is None and reading.doubt is None

    def _is_for_another(self, reply: Reply) -> bool:
        wanted, own = reply.wanted, self._detail.kind if self._detail else None
        if wanted.tool == self._tool.name:
            return True
        if wanted.detail and wanted.detail.secret:
            return True
        if not wanted.argument and self._is_named(reply.question):
            return False
        if wanted.detail and own:
            kinds = {own, wanted.detail.kind}
            return len(kinds) == 2 and "text" not in kinds and kinds not in _ALIKE
        if wanted.detail and wanted.argument and not isinstance(self._value, str):
            return wanted.detail.kind != "amount"
        if self._earlier is None or self._old is None:
            return False
        # Nothing has put the earlier value in doubt, so a question that is for it would say so.
        doubted = self._earlier.read_back or self._earlier.failed
        return not (doubted or self._is_named(reply.question) or self._has_cue(reply.question))

    def _is_a_stray_code(self, reply: Reply, rest: str) -> bool:
        """A PIN that comes late, or again. Any other bare value there is the caller's change."""
        repairs = self._repair.search(unaccented(rest))
        said = [each.text for each in self._run.replies if _asks_for_a_code(each)]
        if _asks_for_a_code(reply) and not repairs:
            return True
        if not self._digits or (self._detail and self._detail.kind != "amount"):
            return False
        if any(self._is_in(text) for text in said):
            return True
        return len(self._digits) in self._codes and not repairs

    def _asks_for_change(self, reply: Reply) -> bool:
        text = reply.text[-_LONGEST_REPLY:]
        found = quantities(self._plain(text), self._setting.language)
        asks_amount = reply.wanted.detail is not None and reply.wanted.detail.kind == "amount"
        if not asks_amount and any(each.money and same(each.value, self._value) for each in found):
            return True
        asked = set(self._language.subject(spaced(reply.wanted.argument)))
        verbs = set(self._language.subject(spaced(self._tool.name))) - asked
        if not verbs.isdisjoint(self._language.subject(text)):
            return True
        cues = cues_for(self._setting.language)
        words = cues.words(text)
        # A mere "sorry" may come before a second try at a code, so it changes no number.
        if cues.change.search(words) or (cues.repair.search(words) and not self._digits):
            return True
        return self._is_named(text, besides=asked) or self._has_cue(text)

    def _is_named(self, text: str, besides: set[str] | None = None) -> bool:
        """By its title, the words of its own question, or a denial of the value that it had."""
        language, title = self._language, title_of(self._name, self._schema)
        question = str(self._schema.get("description", "")).partition("(")[0]
        options = " ".join(map(str, self._schema.get("enum", ())))
        words = set(language.subject(question if question.endswith("?") else ""))
        words -= set(language.subject(f"{spaced(self._tool.name)} {options}"))
        words = (words | set(language.subject(title))) - (besides or set())
        plain, old = self._plain(text), _shortest(self._old).lower()
        had = old in _DICTATED.findall(plain) if old.isdecimal() else names(plain, old)
        denied = self._old is not None and had and language.negates(text)
        return denied or names(text, title) or not words.isdisjoint(language.subject(text))

    def _has_cue(self, text: str) -> bool:
        cues = entries(wording_for(self._setting.language).changing)
        return any(names(unaccented(text), unaccented(cue)) for cue in cues)

    def _is_in(self, text: str) -> bool:
        if len(text) > _LONGEST_REPLY:
            return names(text, _shortest(self._value))
        return self._without_it(text) is not None

    def _without_it(self, text: str) -> str | None:
        """The rest of the text, or None if the value is not in it."""
        plain = self._plain(text)
        if self._digits:
            for found in (*_DICTATED.finditer(plain), *_NUMBER.finditer(plain)):
                if self._digits in (_digits_of(found[0]), re.sub(r"\D", "", found[0])):
                    return plain[: found.start()] + plain[found.end() :]
        if self._detail and self._detail.kind not in (*_OPEN_ENDED, "amount", "digits"):
            for mention in find(text, self._detail, self._setting):
                if self._equals(mention.value, self._detail):
                    return text[: mention.start] + text[mention.end :]
            reading = read_answer(text, self._detail, self._setting)
            readings = reading.doubt.alternatives if reading.doubt else (reading.value,)
            if any(self._equals(each, self._detail) for each in readings):
                return ""
        wording = re.escape(self._plain(spaced(str(self._value))))
        rest, count = re.subn(rf"(?<!\w){wording}(?!\w)", "", plain)
        return rest if count and wording and not self._digits else None

    def _equals(self, read: Any, detail: Detail) -> bool:
        forms = () if read is None else (read, as_argument(read, detail, self._schema))
        return any(same(form, self._value) for form in forms)

    def _plain(self, text: str) -> str:
        return with_digits(text[-_LONGEST_REPLY:], self._setting.language, lone_one=True)

    def _background(self) -> Iterator[str]:
        """Where else a value can come from."""
        yield self._run.request
        yield from (said.text for said in self._run.conversation[-_LATEST_REPLIES:])
        yield from tool_results(self._run)


def _asks_for_a_code(reply: Reply) -> bool:
    detail = reply.wanted.detail
    return detail is not None and (detail.secret or detail.kind == "digits")


def _shortest(value: Any) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _digits_of(value: float | str) -> str:
    """The same for 246, "246.00" and 2.46, any of which a model may make of "two four six"."""
    written = re.sub(r"\.00?$", "", _shortest(value))
    return re.sub(r"\D", "", written) if _NUMBER.fullmatch(written) else ""
