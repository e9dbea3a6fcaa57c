from datetime import UTC, datetime

import pytest

from gateway.records.outcome import extract
from subagents.chat.types import TextDelta, ToolCall, Usage
from tests.gateway.service.folders import faults, load

MODELS = """
root: front
models:
  m: {provider: openai, model: small-1, api_key: k, context_tokens: 2000}
"""
SERVICE = f"""{MODELS}
timezone: Asia/Tokyo
outcome:
  fields:
    booked: boolean
    day: date
    guests: {{type: integer, minimum: 1}}
    email: email
    mood: {{enum: [calm, upset]}}
"""
ACCOUNT = ["caller: A table for four, tomorrow.", "agent: Booked."]
NOTHING = dict.fromkeys(("booked", "day", "guests", "email", "mood"))


class Model:
    def __init__(self, *answers):
        self.answers, self.requests = list(answers), []

    async def stream(self, request):
        self.requests.append(request)
        answer = self.answers.pop(0) if self.answers[1:] else self.answers[0]
        yield TextDelta(answer) if isinstance(answer, str) else ToolCall("1", "x", answer)
        yield Usage("small-1", 100, 10)


async def read(folder, model, account=ACCOUNT):
    service, usage = load(folder, {"service.yaml": SERVICE}), []
    outcome = await extract(service, model, account, datetime(2027, 1, 4, 20, tzinfo=UTC), usage)
    assert len(usage) == len(model.requests)
    return outcome


def answer(quotes=None, **fields):
    return {"summary": "Booked.", "fields": fields, "quotes": quotes}


async def test_fields_have_their_types_and_those_not_given_are_null(tmp_path):
    quotes = {"guests": "table for FOUR", "day": "tomorrow"}
    model = Model(answer(quotes, booked="true", guests="4", day="2027-01-06", email="", other=1))
    given = {"booked": True, "guests": 4, "day": "2027-01-06"}
    outcome = await read(tmp_path, model)
    assert outcome == {"status": "done", "summary": "Booked.", "fields": NOTHING | given}
    assert "Tuesday 2027-01-05" in model.requests[0].messages[0]["content"]


@pytest.mark.parametrize(
    "wrong",
    [
        answer(mood="delighted"),
        answer({"guests": "four"}, guests=0),
        answer({"day": "tomorrow"}, day="tomorrow"),
        answer(email="ann@example.com"),
        answer({"email": "my email is ann"}, email="ann@example.com"),
        answer({"email": "..."}, email="ann@example.com"),
        answer({"email": "four"}, email="a" * 9000),
        {"summary": "Booked.", "fields": "none"},
        {"summary": 3},
        "I cannot help with that.",
        '{"summary": NaN}',
    ],
)
async def test_junk_or_an_invention_is_sent_back_and_then_reported(tmp_path, wrong):
    stubborn = Model(wrong)
    outcome = await read(tmp_path, stubborn)
    assert (outcome["status"], outcome["fields"], len(stubborn.requests)) == ("failed", NOTHING, 3)
    assert outcome["error"] in stubborn.requests[1].messages[0]["content"]
    assert (await read(tmp_path, Model(wrong, answer(booked=True))))["status"] == "done"


async def test_a_failed_outcome_keeps_its_sound_parts(tmp_path):
    outcome = await read(tmp_path, Model(answer(booked=True, mood="odd"), "Sorry."))
    assert (outcome["summary"], outcome["fields"]) == ("Booked.", NOTHING | {"booked": True})


async def test_a_mask_is_no_value_and_json_in_text_will_do(tmp_path):
    text = '```json\n{"summary": "Booked.", "fields": {"email": "[redacted]"}}\n```'
    assert await read(tmp_path, Model(text)) == {
        "status": "done",
        "summary": "Booked.",
        "fields": NOTHING,
    }


async def test_a_call_that_is_too_long_for_the_model_loses_its_middle(tmp_path):
    model = Model(answer())
    await read(tmp_path, model, [f"caller: This is turn {number}." for number in range(3000)])
    shown = model.requests[0].messages[1]["content"]
    assert "turn 0." in shown and "turn 2999." in shown and "turn 1500." not in shown


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("root: front\noutcome: {}", "2: The embedded models cannot write an `outcome`."),
        (f"{MODELS}outcome: {{model: n}}", "4: Unknown model `n`."),
        (f"{MODELS}outcome:\n  fields: {{a: bolean}}", "5: Unknown type `bolean`."),
        (f"{MODELS}outcome:\n  fields: {{a: {{type: digits, secret: true}}}}", "5: An outcome can"),
        (f"{MODELS}outcome:\n  fields: {{a: {{type: string, default: x}}}}", "5: An outcome's"),
        (MODELS.replace("small-1", "gpt-realtime") + "outcome: {}", "4: `m` is speech-to-speech"),
        (f"{MODELS}prices: {{models: {{small-1: {{input: -1}}}}}}", "4: `input`"),
        ("root: front\non_call_end: hooks.py:ended", "2: The call-end hook cannot be called."),
    ],
)
def test_check_names_the_line_of_a_fault(tmp_path, text, fault):
    [found] = faults(tmp_path, {"service.yaml": text, "hooks.py": "def ended(): ..."})
    assert found.startswith(f"service.yaml:{fault}")


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("prices: {models: {m: {input: 1}}}", "Did you mean `small-1`?"),
        ("prices: {models: {smal-1: {input: 1}}}", "Did you mean `small-1`?"),
        ("outcome: {fields: {callback: phone}}", "`callback` may stay null"),
    ],
)
def test_check_warns_of_what_will_not_work_as_meant(tmp_path, text, warning):
    assert warning in load(tmp_path, {"service.yaml": MODELS + text}).warnings[0]
