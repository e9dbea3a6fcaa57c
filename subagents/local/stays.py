"""The last day of a stay, a trip or a loan, which callers count from its first."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any

from holdless.language import details
from holdless.language.cues import cues_for
from holdless.language.numbers import with_digits
from subagents.local.found import Found
from subagents.local.parameters import Parameter
from subagents.local.sightings import Scan

_LONGEST_STAY = 366


def end_of_stay(found: Found, scan: Scan, held: Mapping[str, Any]) -> None:
    """ "Three nights" or "the next day" gives the last day, once the first is known."""
    start, last = _stay(found, scan, held)
    if not (start and last) or last.name in (*found.values, *held):
        return
    cues = cues_for(scan.setting.language)
    heard = cues.words(with_digits(scan.rest, scan.setting.language, lone_one=True))
    lengths = [days for days, cue in enumerate((cues.same_day, cues.next_day)) if cue.search(heard)]
    for cue, days in ((cues.days_long, 1), (cues.weeks_long, 7)):
        if stay := cue.search(heard):
            lengths.append(days * (int(stay["count"]) if stay["count"].isdecimal() else 1))
    if lengths:
        end = start + timedelta(min(lengths[-1], _LONGEST_STAY))
        found.put(last, last.fitted(end.isoformat()))


def keep_in_order(found: Found, scan: Scan, held: Mapping[str, Any]) -> None:
    """ "Until Monday" is the Monday after the first day, which need not be the next Monday."""
    start, last = _stay(found, scan, held)
    if not (start and last and last.end and last.detail and last.name in found.values):
        return
    if str(found.values[last.name]) < start.isoformat():
        seen = [scan.text[each.mention.start : each.mention.end] for each in scan.seen(last)]
        words = seen[-1] if seen else scan.text
        then = replace(scan.setting, now=datetime.combine(start, scan.setting.now.time()), said="")
        later = details.read_answer(words, last.detail, then).value
        # "Tomorrow" is counted from today whatever it ends, and a date is not put off by a year.
        if later and not _counts_from_today(words, later, last, then):
            found.put(last, last.fitted(later))


def _counts_from_today(words: str, day: str, last: Parameter, then: details.Setting) -> bool:
    assert last.detail
    if date.fromisoformat(day) - then.now.date() > timedelta(31):
        return True
    eve = replace(then, now=then.now - timedelta(1))
    shifted = details.read_answer(words, last.detail, eve).value
    return bool(shifted == (date.fromisoformat(day) - timedelta(1)).isoformat())


def _stay(
    found: Found, scan: Scan, held: Mapping[str, Any]
) -> tuple[date | None, Parameter | None]:
    days = {each.role: each for each in scan.parameters if each.kind == "date"}
    if first := days.get("origin"):
        with suppress(ValueError):
            start = found.values.get(first.name) or held.get(first.name)
            return date.fromisoformat(str(start)), days.get("destination")
    return None, None
