"""A yes with a free comment, which no list can tell from an objection: "Yes, he'll love it"."""

import re

from holdless.language.consent import Verdict, may_object, read_consent
from holdless.language.details import Detail, Setting, find
from holdless.language.folders import language_for

_LONGEST_REPLY = 120
_PAUSE = re.compile(r"[,.!;] +")
_NAME = re.compile(r" [A-Z][a-z]+")


def is_commented_yes(reply: str, read_back: str, tag: str) -> bool:
    """A firm yes, and then a statement with no doubt, wish or value. Once is not consent."""
    if len(reply) > _LONGEST_REPLY or "?" in reply or not (pause := _PAUSE.search(reply)):
        return False
    language = language_for(tag)
    yes, comment = reply[: pause.start()], reply[pause.end() :]
    words = language.words(comment)
    return (
        language.listed("consent", "firm").occur_in(language.words(yes))
        and bool(words and language.listed("consent", "commenting").length_at(words, 0))
        and not language.listed("consent", "amending").occur_in(words)
        and all(name in read_back for name in _NAME.findall(comment))
        and not any(find(comment, Detail(kind), Setting(tag)) for kind in ("date", "time"))
        and not may_object(reply, read_back, tag)
        and read_consent(yes, read_back, tag).verdict is Verdict.YES
    )
