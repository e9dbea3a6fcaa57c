"""Whether a person agrees to take a call.

A yes to a read-back may add nothing, since that could change the action. This one may go on about
the call, as in "Yes, put her through", and a no may give any reason.
"""

import re

from holdless.language.consent import Verdict, read_consent
from holdless.language.folders import language_for


def accepts(reply: str, question: str, tag: str) -> bool | None:
    """None if it is neither a yes nor a no."""
    verdict = read_consent(reply, question, tag).verdict
    first, *rest = re.split(r"[,.;!]\s", reply, maxsplit=1)
    if verdict not in (Verdict.YES, Verdict.NO) and rest and "?" not in reply:
        verdict = read_consent(first, question, tag).verdict
        if verdict is Verdict.YES and not _only_takes_it(rest[0], tag):
            return None
    return {Verdict.YES: True, Verdict.NO: False}.get(verdict)


def _only_takes_it(text: str, tag: str) -> bool:
    language = language_for(tag)
    words = language.listed("consent", "courtesy").removed_from(language.words(text))
    return not language.listed("answering", "taking_a_call").removed_from(words)
