import asyncio
import json

import pytest
from click.testing import CliRunner

from gateway.cli.calls import command
from gateway.records import store
from gateway.service.loader import Needs, load_service
from tests.gateway.explaining import bad_calls
from tests.gateway.explaining.bad_calls import BILL, CHECKING, LOST, SAVINGS, bad_desk, typed_call
from tests.gateway.explaining.records import (
    CONCLUDED,
    PENDING,
    RELEASED,
    call_id,
    job,
    said,
    write_record,
)
from tests.support.commands import holdless
from tests.support.line import write_desk

REQUESTS_KEPT = {"service.yaml": {"records": {"model_requests": True}}}


def calls(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)))


def assert_in_order(text, *parts):
    at = 0
    for part in parts:
        assert part in text[at:], f"{part!r} does not follow in:\n{text}"
        at = text.index(part, at) + len(part)


@pytest.fixture
def service(tmp_path):
    return load_service(write_desk(tmp_path), Needs.NOTHING)


async def test_each_bad_line_is_explained_by_its_own_causes_alone():
    async with bad_desk(REQUESTS_KEPT) as line:
        await typed_call(line, CHECKING, SAVINGS, LOST, BILL, "No.")

        async def why(words, *more):
            asked = line.service.folder, "last", "--why", words, *more
            return (await asyncio.to_thread(calls, *asked)).stdout

        worked = await why("forty dollars")
        assert_in_order(worked, CHECKING, '{"account": "checking"}', "done: 40 dollars <b>")
        assert "\x1b" not in worked

        raised = await why("cannot reach")
        assert_in_order(raised, SAVINGS, "[balance] failed", "ConnectionError at desk/tools.py:8")
        assert "checking" not in raised and "the ledger is down" in raised

        invented = await why("NEW CARD")
        dropped = f'sentence dropped "{bad_calls.INVENTED}" (it claims an action'
        assert_in_order(invented, LOST, "fast-model", dropped, "[order_card] refused", "no such")
        assert "You look after cards" not in invented
        assert "system | You look after cards" in await why("new card", "--requests")

        declined = await why("unpaid")
        assert_in_order(declined, BILL, "question", "No.", "[pay] declined", "the gas company")

        assert_in_order(await why("gone missing"), "What came of", "ask_cards", bad_calls.NEW_CARD)
        assert "(the greeting)" in await why("how can I help")
        explained = json.loads(await why("cannot reach", "--json"))
        assert "cannot reach" in await why(f"{explained['line']['t']:.4f}")
        assert explained["events"][-1] == explained["line"]


async def test_a_line_that_an_observing_guard_let_pass_says_so():
    async with bad_desk({"agents/front.yaml": {"guards": {"claims": "observe"}}}) as line:
        await typed_call(line, LOST)
        shown = await holdless("calls", line.service.folder, "last", "--why", "cancelled")
    assert_in_order(shown.out, "observed only: sentence dropped", "guard claims", "reply")


async def test_a_wrong_route_and_guardrails_are_explained_with_no_front_model():
    async with bad_desk(bad_calls.GUARDED | bad_calls.EMBEDDED) as line:
        turns = bad_calls.MISROUTED, "What is the weather on Mars?", bad_calls.BREATHLESS, CHECKING
        await typed_call(line, *turns)

        def why(words):
            return calls(next(store.newest_first(store.folder_of(line.service))), "--why", words)

        nearest = 'nearest example "I lost my card."'
        assert_in_order(why("new card").stdout, "library", "the tool ask_cards", nearest)
        assert_in_order(why("can't help").stdout, "Mars", "match", "can't help")
        stopped = f'turn stopped "{bad_calls.BREATHLESS}" -> "{bad_calls.AMBULANCE}"'
        assert_in_order(why("ambulance").stdout, "guardrail emergency", "I can't breathe.", stopped)
        assert_in_order(why("in the app").stdout, f'sentence replaced "{bad_calls.FORTY}" ->')
        found = await holdless("calls", line.service.folder, "--search", "emergency", "--json")
    assert json.loads(found.out)["guardrails"] == ["emergency", "on_sentence"]


def test_a_released_record_opens_whole_and_its_causes_are_inferred():
    written = [json.loads(line) for line in RELEASED.read_text().splitlines()][1:-1]
    assert list(map(json.loads, calls(RELEASED, "--json").stdout.splitlines())) == written
    spoken = [each["text"] for each in written if each["type"] in ("caller", "reply", "result")]
    assert_in_order(calls(RELEASED).stdout, *spoken)

    declined = calls(RELEASED, "--why", "unpaid")
    assert_in_order(declined.stdout, BILL, "Shall I pay", "No.", "[pay] refused", "unpaid")
    assert "balance" not in declined.stdout
    assert "inferred" in declined.stderr
    by_time = calls(RELEASED, "--why", "0.39").stdout
    assert_in_order(by_time, SAVINGS, '{"account": "savings"}', "ConnectionError")


def test_a_script_gets_one_line_a_call_that_ends_with_the_reason(service):
    folder = store.folder_of(service)
    write_record(folder, 1, said("A refund, please."), *job("ask_refunds", "timed_out"))
    write_record(folder, 2, said("A dentist."), caller="+15550123", footers=[CONCLUDED])
    newer, older = (line.split(maxsplit=7) for line in calls(service.folder).stdout.splitlines())
    assert (newer[0], older[0]) == (call_id(2), call_id(1))
    assert newer[3:] == ["0:09", "desk", "sip", "+15550123", "caller hung up"]
    assert older[3:] == ["0:09", "desk", "sip", "-", "caller hung up"]
    assert not calls(service.folder, "--limit", 1).stderr


def test_at_a_terminal_the_list_tells_calls_apart_and_is_searched_and_paged(service, monkeypatch):
    monkeypatch.setattr("gateway.cli.calls._is_for_a_person", lambda: True)
    folder = store.folder_of(service)
    write_record(folder, 1, said("A refund\x1b]0;x\x07, please."), *job("ask_refunds", "timed_out"))
    write_record(folder, 2, said("A dentist for Zoë."), footers=[PENDING, CONCLUDED])
    listed = calls(service.folder).stdout
    assert_in_order(listed, call_id(2), "at least 0.0123 USD", "A dentist", "-> Booked Zoë")
    assert_in_order(listed, call_id(1), "A refund ]0;x ,", "-> ask_refunds timed out")

    assert call_id(2) not in calls(service.folder, "--search", "refund").stdout
    assert "no calls with 'vet'" in calls(service.folder, "--search", "vet").stderr
    assert f"--before {call_id(2)}" in calls(service.folder, "--limit", 1).stderr
    assert calls(service.folder, "--before", call_id(2)).stdout.startswith(call_id(1))


def test_a_replay_ends_with_the_outcome_the_variables_and_the_cost(tmp_path):
    shown = calls(write_record(tmp_path, 1, said("Hi."), footers=[PENDING, CONCLUDED])).stdout
    assert shown.splitlines()[2:] == [
        "Outcome: Booked Zoë for Tuesday.",
        "  booked: true",
        "Variables:",
        "  patient: p7",
        "Cost: at least 0.0123 USD",
        "  deep-model, 1,200 input tokens: 0.0123 USD",
        "  stt-model, 12.5 seconds: no price is set",
    ]


def test_a_cut_record_does_not_leave_a_job_at_work(tmp_path):
    shown = calls(write_record(tmp_path, 1, *job("ask_payments"), footers=[])).stdout
    assert_in_order(shown, "cut short", "The record does not say how ask_payments ended.")


def test_no_text_in_a_record_can_steer_the_terminal(tmp_path):
    nasty = "a\x1b[2J\x9b\r\u202e\ud800"
    exchange = {"request": {"messages": [{"role": nasty, "content": nasty}]}, "agent": nasty}
    events = said(nasty), {"type": "model_exchange", "reply": {"text": nasty}} | exchange
    shown = calls(write_record(tmp_path, 1, *events, caller=nasty), "--requests")
    assert shown.stdout.count("[2J") >= 6
    assert shown.stdout.replace("\n", "").isprintable()


def test_causes_that_go_round_in_a_circle_or_are_missing_still_end(tmp_path):
    tool = {"type": "tool_ended", "tool": "look", "outcome": "done", "because": [2, 99]}
    path = write_record(tmp_path, 1, tool, {"type": "reply", "text": "Round.", "because": [1]})
    assert_in_order(calls(path, "--why", "round").stdout, "[look] done", "Round.")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--to-test"], "needs a service's folder and a call"),
        (["last", "--to-test", "--json"], "neither --why nor --json"),
        (["--why", "hello"], "need a call"),
        (["last", "--search", "hello"], "for the list"),
        (["last", "--why", "goodbye"], "No line of that call has 'goodbye'"),
        (["--search", "a" * 201], "at most 200 characters"),
    ],
)
def test_options_that_do_not_fit_are_refused_in_words(service, arguments, complaint):
    write_record(store.folder_of(service), 1, said("Hello."))
    assert complaint in str(calls(service.folder, *arguments).exception)


async def test_a_call_from_the_terminal_shows_results_failures_and_refusals():
    async with bad_desk() as line:
        turns = [part for turn in (CHECKING, SAVINGS, BILL, "No.") for part in ("--say", turn)]
        shown = await holdless("call", line.url, *turns)
    assert_in_order(shown.out, "balance done: 40 dollars", "balance failed:", "pay declined")
    assert "\x1b" not in shown.out
