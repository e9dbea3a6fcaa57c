from xml.etree import ElementTree

import pytest
from plivo import plivoxml

from gateway.client.wires.base import CallRefused
from tests.gateway.server.puppets import PUBLIC_URL, puppet_gateway
from tests.gateway.transports.streams.carriers import PlivoWire, network_of

URL = f"{PUBLIC_URL}/plivo/voice"


@pytest.fixture
async def network():
    async with network_of(PlivoWire) as network:
        limits = {"max_calls": 1, "overflow": "sip:desk@pbx.example"}
        async with puppet_gateway(transports=network.transports, limits=limits) as network.stage:
            yield network


@pytest.fixture
def wire(network):
    return network.wire(network.stage.gateway.url)


async def test_each_form_of_signature_that_the_sdk_makes_is_accepted(wire):
    wire.form |= {"CallerName": "Zoë & co", "a": "", "X-PH-Note": "1+1=2"}
    for query in ("", "?z=1&service=desk&z=0&empty=", "?note=a%26b+c"):
        assert await wire.fetch(URL + query)
    good, bad = wire.sign(URL, wire.form), wire.forge(URL, wire.form)
    ours, theirs = (each["X-Plivo-Signature-V3"] for each in (good, bad))
    assert await wire.fetch(URL, good | {"X-Plivo-Signature-V3": f"{theirs},{ours}"})
    assert await wire.fetch(URL, bad | {"X-Plivo-Signature-Ma-V3": ours})
    for url, headers in ((URL + "?a=1", good), (URL, good | {"X-Plivo-Signature-V3-Nonce": "1"})):
        with pytest.raises(CallRefused, match="403"):
            await wire.fetch(url, headers)


async def test_the_answer_is_what_the_sdk_would_write(wire):
    stream, speak, dial = await wire.fetch(URL, From="sip:someone@phone.plivo.com")
    written = [
        plivoxml.StreamElement(
            stream.text, True, contentType="audio/x-mulaw;rate=8000", keepCallAlive=True
        ),
        plivoxml.SpeakElement(speak.text, language="en-US"),
        plivoxml.DialElement(caller_id="+15555550100").add_user("sip:desk@pbx.example"),
    ]
    for ours, theirs in zip((stream, speak, dial), written, strict=True):
        assert ElementTree.canonicalize(ElementTree.tostring(ours)) == ElementTree.canonicalize(
            theirs.to_string(pretty=False)
        )


async def test_the_report_of_a_hang_up_is_not_a_new_call(wire):
    assert await wire.fetch(URL, Event="Hangup", CallStatus="completed") == []


async def test_the_address_of_a_transfer_serves_only_its_own_call(network, wire):
    await wire.dial()
    await (await network.stage.call()).line.transfer("+15555550177")
    with pytest.raises(CallRefused, match="403"):
        await network.wire(wire.url).fetch(network.fetched)
    with pytest.raises(CallRefused, match="403"):
        await wire.fetch(network.fetched, {})
