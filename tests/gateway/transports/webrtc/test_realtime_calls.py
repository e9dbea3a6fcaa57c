"""`/v1/realtime/calls`, with aiortc as the peer."""

import json

import aiohttp
import openai
from aiortc import RTCSessionDescription

from tests.gateway.transports.realtime.official import EVENTS
from tests.gateway.transports.watching import all_seats_are_free
from tests.gateway.transports.webrtc.test_peers import offering, webrtc_desk
from tests.support.callers import until
from tests.support.scripts import BALANCE


def form(**fields):
    data = aiohttp.FormData(default_to_multipart=True)
    for name, value in fields.items():
        data.add_field(name, value)
    return data


async def test_the_official_client_posts_a_form_and_the_channel_speaks_the_protocol():
    async with (
        webrtc_desk() as line,
        offering() as (connection, offer),
        openai.AsyncOpenAI(base_url=f"{line.url}/v1", api_key="unchecked on loopback") as sdk,
    ):
        session = {"type": "realtime", "model": "desk", "output_modalities": ["text"]}
        answer = await sdk.realtime.calls.create(sdp=offer, session=session)
        await connection.setRemoteDescription(RTCSessionDescription(answer.text, "answer"))
        created = (await until(lambda: connection.events))[0]["session"]
        assert answer.response.headers["Location"] == f"/v1/realtime/calls/{created['id']}"
        item = {"role": "user", "content": [{"type": "input_text", "text": "What is my balance?"}]}
        for event in (
            {"type": "input_audio_buffer.append", "audio": "AAAA"},
            {"type": "conversation.item.create", "item": item},
            {"type": "response.create"},
        ):
            connection.channel.send(json.dumps(event))
        await until(lambda: any(BALANCE in each.get("text", "") for each in connection.events))
    events = [EVENTS.validate_python(each, strict=True) for each in connection.events]
    assert [each.error.code for each in events if each.type == "error"] == ["unsupported_event"]


async def test_a_bad_request_is_refused_with_its_cause_and_holds_no_seat():
    fast = json.dumps({"audio": {"input": {"format": {"rate": 96000}}}})
    async with (
        webrtc_desk(access={"api_keys": ["the-api-key"]}) as line,
        offering() as (_, offer),
        aiohttp.ClientSession(line.url) as http,
    ):
        for body, key, status, cause in (
            (offer, "ek_guess", 401, "API key"),
            ("hello", "the-api-key", 400, "SDP"),
            (form(offer=offer), "the-api-key", 400, "sdp"),
            (form(sdp=offer, session="{"), "the-api-key", 400, "session"),
            (form(sdp=offer, session=fast), "the-api-key", 400, "rate"),
            (form(sdp="\n" * 100_000), "the-api-key", 400, "too many"),
            (form(sdp=offer, session='{"model": "shop"}'), "the-api-key", 404, "desk"),
        ):
            headers = {"Authorization": f"Bearer {key}"}
            response = await http.post("/v1/realtime/calls", data=body, headers=headers)
            assert response.status == status
            assert cause in (await response.json())["error"]["message"]
        await all_seats_are_free(line)
