import json
import time

import openai
import pytest

from tests.gateway.server.puppets import (
    API_KEY,
    KEYS,
    OPERATOR_KEY,
    TWILIO,
    bearer,
    puppet_gateway,
    receive,
)

SECRETS = "/v1/realtime/client_secrets"


async def token(stage, key=API_KEY, **body):
    response = await stage.http.post(SECRETS, json=body, headers=bearer(key))
    return (await response.json())["value"] if response.ok else response.status


async def test_on_loopback_this_machine_needs_no_key_and_is_the_operator():
    async with puppet_gateway() as stage:
        assert await stage.refusal("model=desk", "any key at all") is None
        assert await stage.refusal(Origin=stage.gateway.url) is None
        assert (await stage.get("/v1/calls")).status == 200
        assert stage.gateway.switchboard.notices == []


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Host": "rebound.example"},
        {"Host": "127.0.0.1.rebound.example", "Origin": "http://127.0.0.1.rebound.example"},
        {"Host": "[broken"},
        {"Sec-Fetch-Site": "cross-site"},
        {"X-Forwarded-For": "203.0.113.9"},
    ],
    ids=json.dumps,
)
async def test_on_loopback_a_foreign_page_or_host_can_neither_call_nor_read(headers):
    async with puppet_gateway() as stage:
        assert await stage.refusal(**headers) == 403
        assert (await stage.get("/v1/calls", **headers)).status == 403


@pytest.mark.parametrize(
    "settings",
    [{"transports": TWILIO}, {"access": {"public_url": "https://a.example", "api_keys": [""]}}],
)
async def test_behind_a_proxy_a_way_in_with_no_credential_is_closed(settings):
    async with puppet_gateway({"desk": settings, "sibling": {}}) as stage:
        assert await stage.refusal("model=desk") == 401
        assert await stage.refusal("model=sibling") == 401
        assert (await stage.get("/v1/calls")).status == 401
        notices = "\n".join(stage.gateway.switchboard.notices)
        assert "desk: Realtime and WebRTC are closed" in notices
        assert "desk: Operator views are closed" in notices


async def test_an_api_key_calls_and_only_the_operators_key_reads():
    async with puppet_gateway(access=KEYS) as stage:
        assert await stage.refusal() == 401
        assert await stage.refusal(key="wröng") == 401
        assert await stage.refusal(f"token={API_KEY}") == 401
        assert await stage.refusal(key=API_KEY) is None
        assert (await stage.get("/v1/calls", API_KEY)).status == 403
        assert (await stage.get("/v1/calls", OPERATOR_KEY)).status == 200


async def test_an_embedded_gateways_own_key_opens_a_closed_service():
    async with puppet_gateway(transports=TWILIO, options={"operator_key": "ours"}) as stage:
        assert await stage.refusal(key="ours") is None
        assert (await stage.json("/v1/models", "ours"))["data"][0]["operator"]


async def test_a_key_reaches_only_its_own_service_and_learns_of_no_other():
    services = {"mine": {"access": KEYS}, "its": {"access": {"api_keys": "another"}}}
    async with puppet_gateway(services) as stage:
        assert await stage.refusal("model=its", API_KEY) == 404
        assert await stage.refusal("model=nowhere") == await stage.refusal("model=its") == 401
        assert [each["id"] for each in (await stage.json("/v1/models", API_KEY))["data"]] == [
            "mine"
        ]


async def test_model_chooses_the_service():
    async with puppet_gateway({"sales": {}, "help": {}}) as stage:
        await stage.realtime("model=help&events=1")
        assert (await stage.call()).service.name == "help"
        assert await stage.refusal() == await stage.refusal("model=nowhere") == 404


async def test_the_official_client_makes_a_token_that_a_browser_can_use():
    async with puppet_gateway(access=KEYS) as stage:
        async with openai.AsyncOpenAI(
            base_url=f"{stage.gateway.url}/v1", api_key=API_KEY
        ) as client:
            secret = await client.realtime.client_secrets.create(
                session={"type": "realtime", "model": "desk"},
                expires_after={"anchor": "created_at", "seconds": 600},
            )
        type(secret).model_validate(secret.to_dict())
        assert secret.expires_at - time.time() == pytest.approx(600, abs=60)
        protocols = ["realtime", f"openai-insecure-api-key.{secret.value}"]
        socket = await stage.realtime(protocols=protocols, Origin="https://shop.example")
        assert socket.protocol == "realtime"


async def test_a_token_fixes_who_the_caller_is():
    async with puppet_gateway(access=KEYS) as stage:
        value = await token(stage, caller="ann", parameters={"plan": "gold"})
        await stage.realtime(f"events=1&token={value}&caller=bob&param.plan=free&param.admin=1")
        info = (await stage.call()).line.info
        assert (info.caller, info.parameters) == ("ann", {"plan": "gold"})


async def test_a_token_only_calls_its_own_service_from_the_listed_sites():
    access = KEYS | {"origins": ["https://shop.example"]}
    async with puppet_gateway({"desk": {"access": access}, "its": {"access": KEYS}}) as stage:
        value = await token(stage, session={"model": "desk"})
        assert await stage.refusal("model=desk", value, Origin="https://shop.example") is None
        assert await stage.refusal("model=desk", value, Origin="https://other.example") == 401
        assert await stage.refusal("model=its", value) == 404
        assert await stage.refusal("model=desk", value[:-4]) == 401
        assert await token(stage, value) == 403
        assert (await stage.get("/v1/calls", value)).status == 403


async def test_a_token_expires():
    async with puppet_gateway(access=KEYS) as stage:
        board = stage.gateway.switchboard
        value, _ = board.access.call_token(board.choose("desk"), -2, "", {})
        assert await stage.refusal(key=value) == 401


@pytest.mark.parametrize(
    "body",
    [{"expires_after": {"seconds": 10**6}}, {"parameters": dict.fromkeys("abcdefghi", "x" * 500)}],
)
async def test_a_token_that_is_too_lasting_or_too_large_is_refused(body):
    async with puppet_gateway(access=KEYS) as stage:
        assert await token(stage, **body) == 400


async def test_a_public_caller_gets_the_conversation_and_the_operator_everything():
    async with puppet_gateway(access=KEYS) as stage:
        seen = []
        for number, key in enumerate([API_KEY, OPERATOR_KEY], 1):
            socket = await stage.realtime("events=1", key)
            call = await stage.call(number)
            call.emit("intervention", "It is pending.", what="dropped")
            call.emit("result", "Forty dollars.", tool="ask", job="1", wait=0.4)
            while (message := await receive(socket))["type"] != "holdless.event":
                pass
            seen.append(message["event"])
        assert seen[0] == {"t": 1.0, "type": "result", "text": "Forty dollars."}
        assert seen[1]["what"] == "dropped"
