"""What a recogniser is told of the question that it is hearing the answer to."""

from audio.hearing.ending import narrow_question
from audio.hearing.recogniser import Hint
from holdless.language.awaited import Awaited
from holdless.language.details import hints
from holdless.language.hearing import WordLists

_LONGEST_QUESTION = 200
_NO_QUESTION_MARKS = str.maketrans("?", ".", "¿")


def hint_for(awaited: Awaited, lists: WordLists, language: str) -> Hint | None:
    """A read-back gets none: nothing may sway the answer that allows a write."""
    asked = narrow_question(awaited.question, lists)
    if awaited.confirmation or not asked or not lists.whole:
        return None
    detail = awaited.likely_detail(language)
    kind = "name" if lists.asks_for_spelling.occur_in(asked) else detail and detail.kind
    # After a question mark, Whisper makes a question of the answer too.
    question = f"{awaited.preamble} {awaited.question}".translate(_NO_QUESTION_MARKS).strip()
    if len(question) > _LONGEST_QUESTION:
        question = question[-_LONGEST_QUESTION:].partition(" ")[2]
    example = lists.language.table("hearing").get(f"example_{kind}", "")
    return Hint(question, example, hints(detail, language) if detail else ())
