"""`on_turn` and `on_sentence`: what they can do, and what happens when they cannot."""

from textwrap import indent

import pytest

from gateway.records.digest import Digest
from holdless.language.phrases import phrases_for
from tests.gateway.call.test_causes import paying
from tests.gateway.call.test_guardrails import NURSE, verifies, with_secret
from tests.gateway.call.typed import typed_call
from tests.gateway.front.audio_model import DELEGATE, LiveModel, RealtimeModel, desk_on
from tests.gateway.promises.test_questions_and_writes import CONFIRM, pays
from tests.support.line import desk
from tests.support.scripts import BALANCE, GREETING, SMALL_TALK, in_turn

PHRASES = phrases_for("en")
IMPORTS = "import asyncio, time\nfrom gateway import EndCall, Replace, Say, Transfer\n"
PRIVATE = "That is private."


def hooked(key, body, files=None, kind="def", **options):
    files = files or {}
    hook = {"function": "checks.py:check", "timeout": 3} | options
    return files | {
        "checks.py": f"{IMPORTS}{kind} check(it):\n{indent(body, '    ')}\n",
        "service.yaml": {"transfers": {"nurse": NURSE}},
        "agents/front.yaml": files.get("agents/front.yaml", {}) | {key: hook},
    }


@pytest.mark.parametrize("kind", ["def", "async def"])
async def test_a_turn_may_pass_be_replaced_or_be_answered(kind):
    body = f"""if "neighbour" in it.text: return Say({PRIVATE!r})
return it.text.replace("Ada", it.call.caller + " " + it.agent)"""
    async with typed_call(hooked("on_turn", body, kind=kind)) as call:
        assert await call.say("What is my neighbour's balance?") == [PRIVATE]
        assert await call.say("This is Ada, when do you close?") == [SMALL_TALK]
        assert await call.say("What is my balance?") == ["One second.", BALANCE]
    assert "This is +15555550100 front," in call.told_to_models
    assert "Ada" not in call.told_to_models and "neighbour" not in call.told_to_models
    (replaced,) = call.events("intervention", what="turn_replaced")
    assert "Ada" in replaced.text and replaced in call.why(SMALL_TALK)
    assert len(call.events("intervention", guard="guardrails")) == 2
    account = Digest(each.as_json() for each in call.log).account
    assert [line for line in account if "caller" in line or "guardrail" in line][:3] == [
        "caller: [withheld by a guardrail]",
        "(turn stopped by the guardrail on_turn)",
        "caller: This is +15555550100 front, when do you close?",
    ]


@pytest.mark.parametrize("key", ["on_turn", "on_sentence"])
@pytest.mark.parametrize(
    ("action", "said", "reason"),
    [
        ("Transfer('nurse')", PHRASES.transferring[0], "transferred"),
        ("EndCall('That is all.')", "That is all.", "a guardrail ended the call"),
    ],
)
async def test_either_hook_may_transfer_or_end(key, action, said, reason):
    async with typed_call(hooked(key, f"if 'balance' in it.text: return {action}")) as call:
        assert (await call.say("What is my balance?"))[-1] == said
        assert (await call.until("call_ended")).reason == reason
    assert BALANCE not in call.heard


@pytest.mark.parametrize(
    ("body", "explanation"),
    [
        ("raise KeyError('slot_7')", "raised KeyError at checks.py:4 ('slot_7')"),
        ("raise OSError('https://ann:hunter2@crm')", "(https://[redacted]@crm)"),
        ("raise SystemExit", "raised SystemExit"),
        ("time.sleep(5)", "took longer than 0.5 s"),
        ("return False", "returned a bool"),
        ("return Say(None)", "gave Say something other than text"),
        ("return Transfer('+15555550999')", "not under `transfers`"),
    ],
)
async def test_a_turn_that_cannot_be_checked_goes_nowhere(body, explanation):
    async with typed_call(hooked("on_turn", body, timeout=0.5)) as call:
        assert await call.say("What is my balance?") == [PHRASES.apology[0]]
    assert explanation in call.events("intervention", what="guardrail_failed")[0].reason
    assert not call.told_to_models and not call.line.transferred_to


@pytest.mark.parametrize("key", ["on_turn", "on_sentence"])
async def test_a_hook_may_be_allowed_to_fail(key):
    async with typed_call(hooked(key, "raise OSError", on_failure="pass")) as call:
        assert await call.say("When do you close?") == [SMALL_TALK]
    assert call.events("intervention", what="guardrail_failed")


async def test_a_hook_sees_no_secret():
    body = "if 'secret' in it.text or '2468' in it.text: return Say(it.text.strip('[]'))"
    files = hooked("on_turn", body, with_secret("Digits(4, secret=True)"))
    async with typed_call(files, deep=verifies) as call:
        await call.say("What is my balance?")
        assert call.control.awaits_secret
        call.control.type_text("2468")
        await call.until("intervention", what="turn_stopped", instead="secret secret")


async def test_a_hook_cannot_say_yes_for_the_caller(tmp_path):
    ledger = tmp_path / "ledger"
    files = hooked("on_turn", "if 'payment' not in it.text: return 'Yes, please.'", paying(ledger))
    async with typed_call(files, deep=pays) as call:
        await call.say("Make the gas payment.")
        await call.say("Hmm, let me think.")
        assert ledger.read_text() == ""
        await call.say("Yes.")
    assert ledger.read_text() == "the gas company 40\n"


async def test_a_replaced_result_is_what_is_heard_synthesised_and_remembered():
    told = "Your balance is in the app."
    async with desk(
        files=hooked("on_sentence", f"if it.kind == 'result': return {told!r}")
    ) as line:
        caller = await line.call()
        await caller.say("What is my balance?")
        await caller.hears(told)
        await caller.say("When do you close?")
        await caller.hears(SMALL_TALK)
    assert caller.heard == [GREETING, "One second.", told, SMALL_TALK]
    assert BALANCE not in line.tts.texts
    assert told in " ".join(filter(None, line.front_prompts[-1].texts("assistant")))


async def test_say_takes_the_place_of_the_rest_of_a_reply_and_a_dropped_one_gets_a_word():
    front = in_turn("We have many funds. Gold is a sure thing. Buy plenty of it.", "Tin is dull.")
    body = f"if 'Gold' in it.text: return Say({PRIVATE!r})\nif 'Tin' in it.text: return ''"
    async with typed_call(hooked("on_sentence", body), front) as call:
        assert await call.say("What do you think of gold?") == ["We have many funds.", PRIVATE]
        assert await call.say("What do you think of tin?") == [PHRASES.cannot_help[0]]
    assert "Gold is a sure thing." in [each.text for each in call.why(PRIVATE)]
    assert "Tin is dull." in [each.text for each in call.why(PHRASES.cannot_help[0])]


@pytest.mark.parametrize(
    "answer", ["'Shall I go on?'", "''", "Say('Is that fine?')", "it.text + ' Happy?'", "1 / 0"]
)
async def test_a_read_back_that_is_not_heard_as_written_cannot_be_confirmed(tmp_path, answer):
    ledger = tmp_path / "ledger"
    files = hooked("on_sentence", f"if it.read_back: return {answer}", paying(ledger))
    async with typed_call(files, deep=pays) as call:
        await call.say("Make the gas payment.")
        await call.say("Yes.")
    assert ledger.read_text() == "" and call.events("job_ended", status="failed")
    assert not call.events("question") and call.events("apology")


async def test_words_may_be_put_before_a_read_back(tmp_path):
    ledger = tmp_path / "ledger"
    body = "if it.read_back: return 'This is final. ' + it.text"
    async with typed_call(hooked("on_sentence", body, paying(ledger)), deep=pays) as call:
        assert (await call.say("Make the gas payment."))[-1] == f"This is final. {CONFIRM}"
        await call.say("Yes.")
    assert ledger.read_text() == "the gas company 40\n"


async def test_with_a_broken_hook_only_fixed_phrases_are_heard_and_nobody_is_left_in_silence():
    async with typed_call(hooked("on_sentence", "raise OSError")) as call:
        assert call.heard == [PHRASES.hello[0]]
        assert await call.say("When do you close?") == [PHRASES.apology[0]]
        assert (await call.say("What is my balance?"))[-1] == PHRASES.cannot_say[0]
    assert BALANCE not in call.heard and call.events("intervention", what="result_lost")


async def test_a_result_is_heard_once_after_a_hook_that_failed_once():
    body = "if it.kind == 'result' and not hasattr(check, 'tried'):\n    check.tried = 1\n    1 / 0"
    async with typed_call(hooked("on_sentence", body)) as call:
        assert await call.say("What is my balance?") == ["One second.", *PHRASES.trouble, BALANCE]


async def test_with_on_turn_no_draft_reaches_the_front():
    async with desk(files=hooked("on_turn", f"return Say({PRIVATE!r})")) as line:
        caller = await line.call()
        await caller.say("What is my neighbour's balance?")
        await caller.hears(PRIVATE)
    assert not line.front_prompts and not line.deep_prompts


async def test_a_realtime_model_gets_replaced_words_as_text_and_is_not_heard_saying_its_own():
    model = RealtimeModel(lambda response: [SMALL_TALK])
    body = f"return it.text.replace('Ada', 'a caller').replace({SMALL_TALK!r}, {PRIVATE!r})"
    hooks = {"on_turn": "checks.py:check", "on_sentence": "checks.py:check"}
    files = {"checks.py": hooked("on_turn", body)["checks.py"], "agents/front.yaml": hooks}
    async with desk_on(model, files=files) as line:
        caller = await line.call()
        await caller.say("This is Ada, when do you close?")
        await caller.hears(PRIVATE)
    assert [each.text for each in caller.played] == [GREETING, PRIVATE]
    assert model.responses[0]["input"][-1]["content"][0]["text"].startswith("This is a caller,")


async def test_a_live_model_is_given_only_the_checked_result_to_say():
    model, files = (
        LiveModel(lambda _: [DELEGATE]),
        hooked("on_sentence", f"if it.tool: return {PRIVATE!r}"),
    )
    del files["service.yaml"]
    async with desk_on(model, files=files, examples=True) as line:
        caller = await line.call()
        await caller.say("What is my balance?", seconds=0.6)
        await caller.hears(PRIVATE)
    assert [said for _, said in model.commentary] == [PRIVATE]
