import asyncio
import time

import pytest
import time_machine

from gateway.server.app import Gateway
from tests.gateway.outbound.rig import ANA, KEY, OPERATOR, ask, dial, dialling_desk, disposition_of
from tests.gateway.transports.watching import all_seats_are_free
from tests.support.callers import until
from tests.support.line import desk


async def test_dialling_needs_a_key_even_on_loopback_and_a_list_of_destinations():
    async with desk() as line:
        assert (await dial(line.url, key=None))[0] == 401
    async with dialling_desk(allow=[]) as line:
        token, _ = line.gateway.switchboard.access.call_token(line.service, 60, "", {})
        for key in (None, "wrong", token):
            assert (await dial(line.url, key))[0] == 401
        status, reply = await dial(line.url)
        assert status == 403 and "outbound.allow" in reply["error"]["message"]


async def test_a_bad_request_is_explained_and_rings_nobody():
    allow = ["+1415555*", "+442079460000", "sip:*@127.0.0.1", "20*"]
    cases = [
        ({"to": "+14165550123"}, 403, "not in the service's outbound.allow"),
        ({"to": "+442079460001"}, 403, "not in"),
        ({"to": "sip:ana@127.0.0.1:5070"}, 403, "not in"),
        ({"to": "sip:ana@127.0.0.1"}, 403, "--sip-port"),
        ({"to": "201"}, 403, "country code"),
        ({"to": "sip:ana@localhost;x=@127.0.0.1"}, 400, "whole number"),
        ({"to": "+141555501"}, 400, "whole number"),
        ({"to": "+14155550123w9"}, 400, "whole number"),
        ({"to": "+1415555٠١٢٣"}, 400, "whole number"),
        ({"to": 14155550123}, 400, "to:"),
        ({"variables": {}}, 400, "greeting needs the variable name"),
        ({"variables": {"name": " "}}, 400, "greeting needs the variable name"),
        ({"voicemail": "See you {{when}}."}, 400, "voicemail needs the variable when"),
        ({"variables": {"name": "Ana", "caller": "+1"}}, 400, "sets caller for itself"),
        ({"variables": {"name": ["Ana"]}}, 400, "variables.name"),
        ({"greeting": "Hello {{name"}, 400, "{{name|default}}"),
        ({"voicemial": False}, 400, "voicemial"),
        ({"service": "other"}, 404, "desk"),
        ({"idempotency_key": ""}, 400, "1 to 255"),
    ]
    async with dialling_desk(allow=allow) as line:
        for fields, expected, words in cases:
            status, reply = await dial(line.url, **fields)
            assert (status, words in reply["error"]["message"]) == (expected, True), reply
        assert (await ask(line.url, "POST", "/v1/calls", data=b"{"))[0] == 400
        assert not line.twilio_api.placed
        await all_seats_are_free(line)


async def test_retries_ring_once_across_gateways_that_share_a_folder_and_across_a_restart():
    async with dialling_desk({"limits": {"max_calls": 1}}) as line:
        async with Gateway([line.service]) as other:
            await other.ready()
            urls = [line.url, other.url] * 4
            replies = await asyncio.gather(*(dial(url, once="visit-7") for url in urls))
            assert sorted(status for status, _ in replies) == [200] * 7 + [202]
            assert len({call["id"] for _, call in replies}) == 1
            assert (await dial(other.url, once="visit-7", to="+14155550124"))[0] == 409
            await line.twilio_api.report(other.url, "busy")
        async with Gateway([line.service]) as restarted:
            status, call = await dial(restarted.url, to="+1 (415) 555-0123", once="visit-7")
        assert (status, call["id"], call["disposition"]) == (200, replies[0][1]["id"], "busy")
        assert len(line.twilio_api.placed) == 1


async def test_a_ringing_call_has_a_seat_and_a_refusal_leaves_the_key_unused():
    async with dialling_desk({"limits": {"max_calls": 1}}, per_minute=2) as line:
        for key in ("first", "second"):
            assert (await dial(line.url, once=key))[0] == 202
            assert (await dial(line.url, once="second" if key == "first" else "third"))[0] == 429
            await line.twilio_api.report(line.url, "no-answer")
            await all_seats_are_free(line)
        status, reply = await dial(line.url, once="third")
        assert (status, reply["error"]["code"]) == (429, "rate_limited")
        await all_seats_are_free(line)
        with time_machine.travel(time.time() + 61):
            status, call = await dial(line.url, once="third")
            assert status == 202
        with time_machine.travel(time.time() + 600):
            assert (await ask(line.url, "GET", f"/v1/calls/{call['id']}"))[1]["state"] == "cut"


async def test_a_carriers_refusal_is_an_error_in_its_own_words_and_has_a_record():
    async with dialling_desk() as line:
        words = "Account not authorized to call this number"
        line.twilio_api.refusal = {"code": 21215, "message": words, "status": 400}
        status, reply = await dial(line.url, once="visit-7")
        assert status == 502 and f"21215 {words}" in reply["error"]["message"]
        status, call = await dial(line.url, once="visit-7")
        assert (status, call["disposition"]) == (200, "failed")
        (posted,) = await until(lambda: line.posted)
        assert (posted["id"], posted["caller"], posted["disposition"]) == (
            call["id"],
            ANA,
            "failed",
        )
        await all_seats_are_free(line)
        assert "events" not in (await ask(line.url, "GET", f"/v1/calls/{call['id']}", KEY))[1]
        _, record = await ask(line.url, "GET", f"/v1/calls/{call['id']}", OPERATOR)
        assert (record["direction"], record["disposition"]) == ("outbound", "failed")
        assert words in record["reason"]
        assert (await ask(line.url, "GET", f"/v1/calls/{call['id']}/disposition", None))[0] == 401


@pytest.mark.parametrize("reported", [True, False])
async def test_an_end_is_learnt_from_a_signed_report_or_else_from_the_api(reported, monkeypatch):
    monkeypatch.setattr("gateway.outbound.twilio.REPORT_SECONDS", 0)
    async with dialling_desk() as line:
        twilio, (_, call) = line.twilio_api, await dial(line.url)
        if reported:
            assert await twilio.report(line.url, "failed", token="another") == 403
            for _ in range(2):
                assert await twilio.report(line.url, "busy", SipResponseCode="486") == 204
        else:
            twilio.statuses[twilio.sid] = "busy"
        reason = "Twilio reports busy" + (", SIP 486" if reported else "")
        assert await disposition_of(line.url, call) == ("busy", reason)
        await all_seats_are_free(line)
        await until(lambda: line.posted)
    assert [each["disposition"] for each in line.posted] == ["busy"]


async def test_a_call_whose_stream_never_comes_or_whose_gateway_stops_is_hung_up(monkeypatch):
    monkeypatch.setattr("gateway.outbound.twilio.STREAM_SECONDS", 0)
    async with dialling_desk() as line:
        twilio, (_, call) = line.twilio_api, await dial(line.url)
        twilio.statuses[twilio.sid] = "in-progress"
        disposition, reason = await disposition_of(line.url, call)
        assert disposition == "failed" and "public_url" in reason
        late = await line.call(twilio.wire(line.url), greeted=False)
        await late.is_hung_up_on()
        await dial(line.url)
    assert twilio.ended == list(twilio.placed)
    assert line.posted[-1]["reason"] == "gateway shut down"
