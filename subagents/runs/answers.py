"""Asks the caller for a detail, reads the reply, and asks again about what is in doubt."""

from dataclasses import replace

from holdless.language.details import Doubt, Reading, Setting, read_answer, settle
from subagents.runs.state import RunState
from subagents.runs.steps import Intent, Reply

MAX_DOUBTS = 2
_LONGEST_READ = 2000


async def ask_for(
    question: str, intent: Intent, state: RunState, language: str, doubt: Doubt | None = None
) -> Reply | None:
    """All that the caller said, with the value if it is clear. None if the caller has gone."""
    wanted, words = intent.wanted, list[str]()
    reading = Reading(doubt=doubt)
    for _ in range(1 + MAX_DOUBTS):
        answer = await state.ask(question, detail=wanted.detail, wanted=wanted)
        if answer is None:
            return None
        words.append(answer.text)
        if not (intent.typed and intent.now and wanted.detail) or wanted.detail.secret:
            break
        setting, text = Setting(language, intent.now, question), answer.text[:_LONGEST_READ]
        if reading.doubt:
            reading = settle(text, reading.doubt, wanted.detail, setting)
        else:
            reading = read_answer(text, wanted.detail, setting)
        if not reading.doubt:
            state.replies[-1] = replace(state.replies[-1], value=reading.value)
            break
        question = reading.doubt.question
    return replace(state.replies[-1], text=" ".join(words))
