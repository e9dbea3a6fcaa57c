"""A yes with a free comment, which no list can tell from an objection: "Yes, he'll love it"."""

import re

from holdless.language.consent import Verdict, may_object, read_consent
from holdless.language.folders import language_for

_PAUSE = re.compile(r"[,.!;] +")


def is_commented_yes(reply: str, read_back: str, tag: str) -> bool:
    """A firm yes, and then a statement in which no rule finds an objection. It is not consent."""
    if "?" in reply or not (pause := _PAUSE.search(reply)):
        return False
    language, yes = language_for(tag), reply[: pause.start()]
    return (
        language.listed("consent", "firm").occur_in(language.words(yes))
        and not may_object(reply, read_back, tag)
        and read_consent(yes, read_back, tag).verdict is Verdict.YES
    )
