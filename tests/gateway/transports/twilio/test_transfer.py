import asyncio
import contextlib
from xml.etree import ElementTree

import pytest

from gateway.transports.twilio import rest
from tests.gateway.server.puppets import TWILIO, close_code, puppet_gateway
from tests.gateway.transports.twilio.api import twilio_api
from tests.support.callers import until

PERSON = "+15550177"
STOP_RINGING = ("CAperson", {"Status": "completed"})


@contextlib.asynccontextmanager
async def transferable(*statuses, **settings):
    async with twilio_api(*statuses) as api:
        transports = {"twilio": TWILIO["twilio"] | api.settings}
        async with puppet_gateway(transports=transports, **settings) as stage:
            yield api, stage, *await stage.phone()


@pytest.fixture(autouse=True)
def quick_polls(monkeypatch):
    monkeypatch.setattr(rest, "POLL_SECONDS", 0.01)


async def test_the_caller_moves_only_once_the_person_has_answered():
    async with transferable("queued", "ringing", "in-progress") as (api, _, socket, call):

        async def stop_the_stream_first():
            await socket.send_json({"event": "stop"})
            await asyncio.sleep(0.1)
            assert not call.end.done()

        api.on_redirect = stop_the_stream_first
        assert await call.line.transfer(PERSON) == "connected"
        (_, ring), (moved, move) = api.posts
        assert (ring["To"], ring["From"], ring["Timeout"]) == (PERSON, "+15550100", "20")
        assert (moved, move["Twiml"]) == ("CA1", ring["Twiml"])
        assert ElementTree.fromstring(move["Twiml"]).find("Dial/Conference") is not None
        assert await call.end == "transferred"


@pytest.mark.parametrize(
    ("status", "outcome"), [("busy", "busy"), ("failed", "refused"), ("no-answer", "unanswered")]
)
async def test_a_failed_transfer_leaves_the_caller_with_the_agent(status, outcome):
    async with transferable("ringing", status) as (api, _, _, call):
        assert await call.line.transfer(PERSON) == outcome
        assert "CA1" not in dict(api.posts)
        assert not call.end.done()


async def test_ringing_has_a_deadline_of_our_own(monkeypatch):
    monkeypatch.setattr(rest, "RING_SLACK_SECONDS", -19.8)
    async with transferable("ringing") as (api, _, _, call):
        assert await call.line.transfer(PERSON) == "unanswered"
        assert api.posts[-1] == STOP_RINGING


async def test_the_person_is_let_go_if_the_caller_cannot_be_moved(caplog):
    async with transferable("in-progress") as (api, _, _, call):
        api.refuses.add("CA1")
        assert await call.line.transfer(PERSON) == "refused"
        assert api.posts[-1] == STOP_RINGING
        assert "21220" in caplog.text
        assert "Call is not in-progress." in caplog.text


async def test_time_in_twilios_queue_is_not_ring_time(monkeypatch):
    monkeypatch.setattr(rest, "RING_SLACK_SECONDS", -20)
    async with transferable(*["queued"] * 5, "in-progress") as (_, _, _, call):
        assert await call.line.transfer(PERSON) == "connected"


async def test_a_call_that_never_leaves_the_queue_is_withdrawn(monkeypatch, caplog):
    monkeypatch.setattr(rest, "QUEUE_SECONDS", 0.05)
    async with transferable("queued") as (api, _, _, call):
        assert await call.line.transfer(PERSON) == "refused"
        assert api.posts[-1] == STOP_RINGING
        assert "did not start the call" in caplog.text


@pytest.mark.parametrize(
    ("dialled", "numbers", "person", "shown"),
    [
        ("sip:desk@a.sip.twilio.com", ["15550100"], PERSON, ["+15550100"]),
        ("sip:+15550100@a.sip.twilio.com", [], PERSON, ["+15550100"]),
        ("sip:desk@a.sip.twilio.com", [], "sip:person@pbx.example", ["holdless"]),
        ("", [], PERSON, []),
    ],
)
async def test_a_sip_address_is_never_the_caller_id(dialled, numbers, person, shown):
    async with twilio_api("busy") as api:
        transports = {"twilio": TWILIO["twilio"] | api.settings, "numbers": numbers}
        async with puppet_gateway(transports=transports) as stage:
            _, call = await stage.phone(path="/twilio/voice?service=desk", To=dialled)
            assert await call.line.transfer(person) == ("busy" if shown else "refused")
            assert [form["From"] for sid, form in api.posts if sid is None] == shown


async def test_a_broken_stream_leads_to_an_apology_and_a_person():
    async with transferable(limits={"overflow": PERSON}) as (api, stage, socket, call):
        _, twiml = await stage.webhook(From="sip:ann@a.sip.twilio.com")
        _, say, dial = ElementTree.fromstring(twiml)
        assert (say.text[:5], say.get("language")) == ("Sorry", "en-US")
        assert (dial.findtext("Number"), dial.get("callerId")) == (PERSON, "+15550100")
        call.end.set_exception(ZeroDivisionError())
        await close_code(socket)
        assert api.posts == []


async def test_a_goodbye_ends_the_call_before_the_stream_so_that_no_apology_follows():
    async with transferable() as (api, _, socket, call):
        api.on_redirect = lambda: socket.send_json({"event": "stop"})
        call.hang_up("goodbye")
        assert await close_code(socket) == 1000
        assert api.posts == [("CA1", {"Status": "completed"})]


async def test_the_ringing_stops_when_the_transfer_is_abandoned():
    async with transferable("queued", "ringing") as (api, _, _, call):
        transfer = asyncio.create_task(call.line.transfer(PERSON))
        await until(lambda: api.statuses == ["ringing"])
        transfer.cancel()
        await asyncio.wait([transfer])
        assert api.posts[-1] == STOP_RINGING


async def test_a_call_that_twilio_has_yet_to_name_is_withdrawn_with_its_transfer():
    async with transferable("ringing") as (api, _, _, call):

        async def abandon():
            transfer.cancel()

        api.on_place = abandon
        transfer = asyncio.create_task(call.line.transfer(PERSON))
        await asyncio.wait([transfer])
        assert api.posts[-1] == STOP_RINGING


async def test_without_an_account_nothing_is_sent_to_twilio_and_start_up_says_so():
    async with puppet_gateway(transports=TWILIO, transfers={"person": PERSON}) as stage:
        _, call = await stage.phone()
        assert not call.line.can_transfer
        assert await call.line.transfer(PERSON) == "unsupported"
        assert any("account_sid" in each for each in stage.gateway.switchboard.notices)


async def test_without_an_account_a_live_gateway_hangs_up_when_asked_even_in_a_drain():
    async with puppet_gateway(transports=TWILIO) as stage:
        _, twiml = await stage.webhook()
        _, redirect = ElementTree.fromstring(twiml)
        assert (redirect.tag, redirect.text) == ("Redirect", "https://desk.example/twilio/ended")
        socket, call = await stage.stream(twiml), await stage.call()
        stage.gateway.switchboard._promised_until = 0
        drain = asyncio.create_task(stage.gateway.switchboard.drain(60))
        call.hang_up("goodbye")
        await close_code(socket)
        await stage.gateway.switchboard.emptied()
        async with stage.http.post("/twilio/ended") as answer:
            assert [verb.tag for verb in ElementTree.fromstring(await answer.text())] == ["Hangup"]
        assert drain.cancel()


async def test_a_call_that_loses_the_last_seat_after_its_webhook_still_overflows():
    async with transferable(limits={"max_calls": 2, "overflow": PERSON}) as (api, stage, *_):
        _, late = await stage.webhook(CallSid="CAlate")
        await stage.phone()
        assert await close_code(await stage.stream(late, call_sid="CAlate")) == 1013
        [(moved, move)] = api.posts
        assert moved == "CAlate"
        assert ElementTree.fromstring(move["Twiml"]).findtext("Dial/Number") == PERSON


async def test_the_caller_hears_ringing_until_the_transfer_is_settled():
    async with transferable("ringing", "busy") as (_, _, socket, call):
        await call.line.transfer(PERSON)
        events = []
        while "clear" not in events:
            events.append((await socket.receive_json())["event"])
        assert set(events[:-1]) == {"media"}
