"""A message is whatever the caller says next, whichever tool it sounds like."""

import pytest

from gateway.delegation import actions
from holdless.language.details.types import Detail
from subagents.runs.types import Asked
from tests.gateway.delegation.rehearsal import Rehearsal

MESSAGE = "My debit card was swallowed by the machine at the station."


@pytest.mark.parametrize(("detail", "answers"), [(Detail("text"), [MESSAGE]), (Detail("date"), [])])
def test_words_that_match_another_tool_answer_only_a_question_for_free_text(detail, answers):
    line = Rehearsal()
    line.delegate()
    line.run_gives("accounts", Asked("What should I write down?", detail=detail))
    line.wait(2)
    line.say(MESSAGE, "cards")
    assert [each.answer.text for each in line.did(actions.AnswerRun)] == answers


@pytest.mark.parametrize(
    ("question", "answers"), [("Which one?", ["The card."]), ("Would you like me to pay?", [])]
)
def test_a_word_or_two_for_another_tool_leave_a_job_that_is_unsure_of_its_task(question, answers):
    line = Rehearsal()
    line.delegate()
    line.run_gives("accounts", Asked(question))
    line.wait(2)
    line.say("The card.", "cards")
    assert [each.answer.text for each in line.did(actions.AnswerRun)] == answers
