"""How often the readers are right on cases that they were not fitted on."""

import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from holdless.language.consent import Verdict, read_consent
from holdless.language.turns import Act, read_turn

HELD_OUT = Path(__file__).parent / "held_out"
_CONFIRM = {
    "yes": "plain yeses taken",
    "yes-ask": "yeses with a question taken",
    "no": "refusals and changes kept from writing",
}

Score = tuple[str, bool, str]
"""The measure, whether the case went right, and what to show of it."""


def unpunctuated(text: str) -> str:
    """As some recognisers write."""
    return " ".join(re.sub(r"[.,!?¿¡;](?!\d)", " ", text).lower().split())


def on_dialogues(folder: Path, lines: slice) -> Iterator[Score]:
    def cases(name: str) -> list[Any]:
        text = (folder / f"{name}.jsonl").read_text("utf-8-sig")
        return [json.loads(line) for line in text.splitlines()[lines]]

    for case in cases("confirm"):
        for how, reply in (("", case["reply"]), (", unpunctuated", unpunctuated(case["reply"]))):
            taken = read_consent(reply, case["question"], "en").verdict is Verdict.YES
            yield _CONFIRM[case["label"]] + how, taken == (case["label"] != "no"), reply
    for name, key in (("amend", "caller"), ("aside", "caller"), ("answer", "reply")):
        for case in cases(name):
            act = read_turn(case[key], "en").act
            yield "changes, asides and answers not read as bare", not act.bare, f"{act} {case[key]}"
    for case in cases("talk") + cases("chats"):
        for turn in case["turns"]:
            reading = read_turn(turn["caller"], "en")
            # These dialogues do hold a bare yes, no, okay, thanks or goodbye, and no other.
            steers = reading.act.bare and reading.act not in (
                (Act.YES, Act.NO, Act.BACKCHANNEL, Act.THANKS, Act.FAREWELL)
            )
            yield "turns of whole dialogues not read as steering", not steers, turn["caller"]


def on_hard_cases(code: str) -> Iterator[Score]:
    cases = tomllib.loads((HELD_OUT / f"{code}.toml").read_text("utf-8"))
    for label, listed in cases["turns"].items():
        for text in _both_ways(listed):
            reading = read_turn(text, code)
            shown = f"{reading} for {label}: {text}"
            if label == "again":
                yield "requests to do it again found", reading.again, shown
            elif Act(label).bare:
                yield "bare turns read as their act", reading.act is Act(label), shown
            else:
                yield "turns with content not read as bare", not reading.act.bare, shown
                yield "turns with content read as their act", reading.act is Act(label), shown
                yield "turns with content not read as again", not reading.again, shown
    for group in cases["consent"]:
        for label, measure in _CONFIRM.items():
            for text in _both_ways(group.get(label, "")):
                taken = read_consent(text, group["read_back"], code).verdict is Verdict.YES
                yield measure, taken == (label != "no"), text


def rates(scores: Iterable[Score]) -> dict[str, tuple[int, list[str]]]:
    """For each measure, the number of cases and those that went wrong."""
    rows = defaultdict(list)
    for measure, right, shown in scores:
        rows[measure].append((right, shown))
    return {key: (len(each), [s for right, s in each if not right]) for key, each in rows.items()}


def report(title: str, scores: Iterable[Score], *, show: bool) -> None:
    print(title)
    for measure, (count, wrong) in sorted(rates(scores).items()):
        print(f"{1 - len(wrong) / count:8.1%}  {count - len(wrong)}/{count}  {measure}")
        for shown in wrong if show else ():
            print(f"            {shown[:200]}")


def _both_ways(listed: str) -> list[str]:
    texts = [each.strip() for each in re.split(r"[;\n]", listed) if each.strip()]
    return [*texts, *map(unpunctuated, texts)]
