"""What kind of thing a tool does, going by its name, and so how callers ask for it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from holdless.language import language_for
from holdless.language.cues import cues_for
from subagents.chat.types import ToolSchema
from subagents.local.parameters import parameters_of
from subagents.runs.wording import spaced

_MAX_SUMMARY = 160
_MAX_KINDS = 8
_LONGEST_TASK = 13
_QUOTED = re.compile(r'"([^"]{1,120}[.?!])"')
"""A sentence in quotes in a tool's description is an example of what callers say."""
# Tools are named in English whatever the line speaks. The first match counts.
_ACTIONS = {
    "cancel": r"^(cancel|delete|remove|drop|unsubscribe)",
    "change": r"^(reschedule|rebook|move|change|modify|amend|update|rearrange|postpone|extend)",
    "message": r"\b(message|call ?back)",
    "book": r"^(book|reserve|schedule|arrange|join|enroll?|sign up)"
    r"|^(make|create|add)(?=.* (booking|reservation|appointment))",
    "report": r"^(report|log|file|raise)",
    "reorder": r"^(refill|renew|reorder|repeat)|\b(refill|renewal|repeat)",
    "hours": r"\b(hours|opening times)",
    "stock": r"^(check|in|is in) stock$|\b(stock levels?|stock check|inventory)",
    "openings": r"\b(availab\w+|slots?|free|openings|vacanc\w+|open times)",
    "price": r"\b(prices?|pricing|costs?|quote|fees?|rates?)",
    "find": r"^(find|look ?up|track|my|next|upcoming)|\bstatus"
    r"|^(check|get|view)(?= (order|booking|reservation|appointment)$)",
}
_BY_NAME = ("book", "price", "report")
_BUYS = re.compile(r"(order|buy|purchase) ")
_OFFERS = re.compile(r"(?i)\b(availab\w+|slots?|free|openings|vacan\w+)\b")


def action_of(tool: ToolSchema) -> str:
    """A key of the `actions` in `cues.toml`, or nothing."""
    name = spaced(tool.name)
    named = next(
        (kind for kind, words in _ACTIONS.items() if re.search(rf"(?:{words})\b", name)), ""
    )
    offers = tool.read_only and named in ("", "find") and _OFFERS.search(summary_of(tool))
    return "openings" if offers else named


def summary_of(tool: ToolSchema) -> str:
    return _QUOTED.sub("", tool.description).strip()[:_MAX_SUMMARY]


def wording_of(tool: ToolSchema) -> str:
    return f"{spaced(tool.name)} {summary_of(tool)}"


def task_of(tool: ToolSchema, language: str) -> str:
    """For "Would you like me to…?": the start of its description, or else its name."""
    first = re.split(r"[.:,;\n]", summary_of(tool))[0].strip()
    is_short = 1 < len(first.split()) <= _LONGEST_TASK
    task = first[0].lower() + first[1:] if is_short else spaced(tool.name)
    # A look-up is as often described by what it gives: "Current balance".
    spoken, name = language_for(language), spaced(tool.name)
    frame, verbs = spoken.table("cues").get("look_up"), spoken.listed("cues", "looking_up")
    if not (frame and tool.read_only) or verbs.occur_in(task.split()[:1]):
        return task
    return name if verbs.occur_in(name.split()[:1]) else str(frame).replace("{thing}", name)


def examples_of(tool: ToolSchema) -> list[str]:
    return _QUOTED.findall(tool.description)


def phrases_of(tool: ToolSchema, language: str, among: Sequence[ToolSchema] = ()) -> list[str]:
    """What a request for the tool may resemble."""
    summary = summary_of(tool)
    parts = [part for part in re.split(r"[:,;]|(?<=[.?!]) | or ", summary) if " " in part.strip()]
    phrases = [
        spaced(tool.name),
        summary,
        *parts,
        *examples_of(tool),
        *usual_requests(tool, language),
        *_plain_requests(tool, language),
        *_about_what_is_booked(tool, among, language),
    ]
    return list(dict.fromkeys(filter(None, map(str.strip, phrases))))


def requests_for(tool: ToolSchema, language: str) -> list[str]:
    """Whole sentences that ask for the tool."""
    told = [summary_of(tool) or spaced(tool.name), *examples_of(tool)]
    return [*told, *usual_requests(tool, language)]


def usual_requests(tool: ToolSchema, language: str) -> tuple[str, ...]:
    """Each of a tool's choices is asked for by name too, or naming one would favour a rival."""
    action = action_of(tool)
    usual = _usual_requests(action, spaced(tool.name), language)
    frames = cues_for(language).actions[action][1:2] if action in _BY_NAME else ()
    frames = frames or (f"{spaced(tool.name)}: {{thing}}",)
    things = _kinds(tool, with_other_names=action == "report")
    return (*usual, *(frame.replace("{thing}", each) for frame in frames for each in things))


def questions_about(tool: ToolSchema, language: str) -> list[str]:
    """What callers ask about the things that a tool books, which it cannot tell them itself."""
    frames = cues_for(language).actions["about"] if action_of(tool) == "book" else ()
    return [frame.replace("{thing}", each) for frame in frames for each in _kinds(tool)]


def _plain_requests(tool: ToolSchema, language: str) -> list[str]:
    """Or a write with no usual requests would lose its own subject to a tool that has them."""
    frames = () if tool.read_only or action_of(tool) else cues_for(language).actions["any"]
    tasks = dict.fromkeys((task_of(tool, language), spaced(tool.name)))
    return [frame.replace("{thing}", task) for frame in frames for task in tasks]


def _about_what_is_booked(
    tool: ToolSchema, among: Sequence[ToolSchema], language: str
) -> list[str]:
    """Or else the mere name of a thing, as in "we won't need the van", would ask for a new one."""
    action = action_of(tool)
    if action not in ("cancel", "change", "find"):
        return []
    frames = _frames(action, spaced(tool.name), language)[:3]
    makers = [each for each in among if action_of(each) == "book" or _BUYS.match(spaced(each.name))]
    things = [spaced(each.name).partition(" ")[2] for each in makers if not each.read_only]
    if action != "find":
        things += [thing for each in makers if action_of(each) == "book" for thing in _kinds(each)]
    things = list(filter(None, things))[:_MAX_KINDS]
    return [frame.replace("{thing}", each) for frame in frames for each in things]


def _kinds(tool: ToolSchema, *, with_other_names: bool = False) -> list[str]:
    choice = next((each for each in parameters_of(tool) if each.options and each.required), None)
    names = choice.names if choice else {}
    kept = [own for value, own in names.items() if isinstance(value, str)][:_MAX_KINDS]
    return [name.strip() for own in kept for name in own[: _MAX_KINDS if with_other_names else 1]]


def _frames(action: str, name: str, language: str) -> tuple[str, ...]:
    return cues_for(language).actions.get("extend" if name.startswith("extend") else action, ())


@lru_cache(maxsize=1024)
def _usual_requests(action: str, name: str, language: str) -> tuple[str, ...]:
    thing = re.sub(rf"(?:{_ACTIONS.get(action, '^$')})\b|^(get|check|list)\b|\bmy\b", "", name)
    thing = " ".join(thing.split()) or "booking"
    return tuple(text.replace("{thing}", thing) for text in _frames(action, name, language))
