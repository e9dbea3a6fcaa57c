"""What Telnyx and Plivo have in common."""

import asyncio
import contextlib

import numpy as np
import pytest

from audio.codecs import encode_mulaw
from audio.sound import Sound
from gateway.client.wires.base import CallRefused
from gateway.transports.streams import routes
from tests.gateway.server.puppets import OPERATOR_KEY, PUBLIC_URL, puppet_gateway
from tests.support.callers import PATIENCE, until

PERSON = "+15555550177"


@contextlib.asynccontextmanager
async def gateway(network, **settings):
    """The stage, a wire that has not dialled, and the webhook's URL."""
    async with puppet_gateway(transports=network.transports, **settings) as stage:
        yield stage, network.wire(stage.gateway.url), f"{PUBLIC_URL}/{network.kind.name}/voice"


@contextlib.asynccontextmanager
async def connected(network, query="", **settings):
    async with gateway(network, **settings) as (stage, wire, _):
        await wire.dial(query)
        yield stage, wire, await stage.call()


async def closed_with(wire):
    await until(wire.ended.is_set)
    return wire.socket.close_code


async def test_a_call_is_known_by_its_numbers_and_query_and_is_recorded(network):
    query, access = "?b=%22/%3E%3CHangup/%3E&a=San+Juan", {"operator_key": OPERATOR_KEY}
    async with connected(network, query, access=access) as (stage, wire, call):
        info = call.line.info
        assert (info.caller, info.dialled) == ("+15555550123", "+15555550100")
        assert info.parameters == {"a": "San Juan", "b": '"/><Hangup/>', "call_sid": wire.call_id}
        async with asyncio.timeout(PATIENCE):  # The record is written in the background.
            record = {}
            while "id" not in record:
                record = await stage.json(f"/v1/calls/{info.id}", OPERATOR_KEY)
        assert record["transport"] == wire.name
        assert f"webhook is POST {PUBLIC_URL}/{wire.name}/voice" in "".join(
            stage.gateway.switchboard.notices
        )


async def test_audio_of_any_length_marks_and_keys_pass_both_ways(network):
    async with connected(network) as (_, wire, call):
        pieces = [np.arange(length, dtype=np.int16) * 7 for length in (4010, 90, 159, 160, 30)]
        for piece in pieces:
            call.line.send(Sound(piece, 8000))
        call.line.mark('100% "heard"')
        await until(lambda: wire.send(None) or call.told)
        wire.press("#")
        await until(lambda: len(call.told) == 2)
        assert call.told == [("played", '100% "heard"'), ("press", "#")]
        assert b"".join(wire.played).rstrip(b"\xff") == encode_mulaw(np.concatenate(pieces))
        assert call.heard
        wire.stop()
        assert await call.end == "caller hung up"
    assert network.requests == 0


async def test_an_unsigned_webhook_or_socket_starts_nothing(network, caplog):
    async with gateway(network) as (stage, wire, url):
        signed = wire.sign(url, wire.form)
        for headers, fields in (({}, {}), (wire.forge(url, wire.form), {}), (signed, {"To": "1"})):
            with pytest.raises(CallRefused, match="403"):
                await wire.fetch(url, headers, **fields)
        assert "signature does not match" in caplog.text
        await wire.fetch(url)
        stream = wire.stream_url()
        for wrong in (stream[:-4], stream.rpartition("/")[0] + "/é"):
            with pytest.raises(CallRefused, match="403"):
                await wire.open(wrong)
        assert stage.calls == []


async def test_a_token_opens_only_its_own_call_only_once_and_only_in_time(network, monkeypatch):
    async with gateway(network) as (stage, wire, url):
        await wire.fetch(url)
        stream, other = wire.stream_url(), network.wire(stage.gateway.url)
        if wire.name == "plivo":  # Telnyx's stream has an id of its own.
            await other.open(stream)
            assert await closed_with(other) == 1008
        await wire.open(stream)
        await stage.call()
        with pytest.raises(CallRefused, match="403"):
            await other.open(stream)
        monkeypatch.setattr(routes, "TOKEN_SECONDS", -2)
        with pytest.raises(CallRefused, match="403"):
            await other.dial()
        assert len(stage.calls) == 1


async def test_the_webhook_and_the_socket_may_land_on_different_replicas(network):
    async with gateway(network) as (_, wire, url), gateway(network) as (second, *_):
        await wire.fetch(url)
        wire.url = second.gateway.url
        await wire.open(wire.stream_url())
        assert (await second.call()).line.info.caller == "+15555550123"


async def test_another_codec_and_an_endless_query_are_refused(network):
    async with gateway(network) as (stage, wire, _):
        with pytest.raises(CallRefused, match="query is too long"):
            await wire.dial("?" + "&".join(f"{name}={'x' * 400}" for name in "abcdefghij"))
        wire.encoding = "G722"
        await wire.dial()
        assert (await closed_with(wire), stage.calls) == (1003, [])


async def test_a_full_service_is_busy_and_a_draining_one_fails_over(network):
    async with connected(network, limits={"max_calls": 1}) as (stage, wire, _):
        late, url = network.wire(wire.url), f"{PUBLIC_URL}/{wire.name}/voice"
        [refusal] = await late.fetch(url)
        assert refusal.get("reason") == "busy"
        stage.gateway.switchboard.draining = True
        with pytest.raises(CallRefused, match="503"):
            await late.fetch(url)


async def test_overflow_takes_a_call_at_its_webhook_or_at_its_socket(network):
    async with gateway(network, limits={"max_calls": 1, "overflow": PERSON}) as (stage, late, url):
        await late.fetch(url)
        await network.wire(late.url).dial()
        await stage.call()
        await late.open(late.stream_url())
        await closed_with(late)
        for [dial] in (late.verbs, await network.wire(late.url).fetch(url)):
            assert (dial.findtext("Number"), dial.attrib) == (PERSON, {})


@pytest.mark.parametrize("reason", ["goodbye", "internal error"])
async def test_only_a_fault_leaves_the_carrier_an_apology_to_make(network, reason):
    async with connected(network) as (_, wire, call):
        call.hang_up(reason)
        await closed_with(wire)
        said = [verb.text for verb in wire.verbs if verb.tag == wire.saying]
        assert said == (
            [] if reason == "goodbye" else ["Sorry, I'm having a little trouble here. Goodbye."]
        )


@pytest.mark.parametrize("person", [PERSON, "sip:desk@pbx.example"])
async def test_a_transfer_has_the_carrier_dial_the_person(network, person):
    async with connected(network) as (_, wire, call):
        assert await call.line.transfer(person) == "connected"
        assert await call.end == "transferred"
        [[noun]] = wire.verbs
        assert (noun.tag, noun.text) == ("Number" if person == PERSON else wire.sip, person)


async def test_a_refused_transfer_leaves_the_caller_with_the_agent_and_logs_why(network, caplog):
    network.refusal = {
        "telnyx": {"errors": [{"code": "90018", "title": "No", "detail": "Not\nnow."}]},
        "plivo": {"api_id": "1", "error": "Not now"},
    }[network.kind.name]
    async with connected(network) as (_, wire, call):
        assert await call.line.transfer(PERSON) == "refused"
        assert "answered 422" in caplog.text
        assert "Not now." in caplog.text
        call.hang_up("goodbye")
        assert await closed_with(wire) == 1000
        assert "The hang-up failed" in caplog.text


async def test_blank_credentials_close_a_carrier_and_start_up_says_so(network):
    name = network.kind.name
    network.transports[name] |= dict.fromkeys(dict(network.kind.settings), "")
    async with gateway(network) as (stage, wire, url):
        with pytest.raises(CallRefused, match="403"):
            await wire.fetch(url, {})
        with pytest.raises(CallRefused, match="403"):
            await wire.open(f"/{name}/stream/desk/token")
        notices = "".join(stage.gateway.switchboard.notices)
        assert f"{name.title()} is closed" in notices
        assert "Twilio" not in notices
