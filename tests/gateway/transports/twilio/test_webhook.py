from xml.etree import ElementTree

import aiohttp
import pytest

from gateway.transports.streams import routes
from tests.gateway.server.puppets import PUBLIC_URL, TWILIO, close_code, puppet_gateway


def twilio(**settings):
    return {"twilio": TWILIO["twilio"] | settings}


async def test_a_signed_webhook_leads_to_a_call_with_both_numbers():
    async with puppet_gateway(transports=TWILIO) as stage:
        status, twiml = await stage.webhook()
        assert status == 200
        stream = ElementTree.fromstring(twiml).find("Connect/Stream")
        assert stream.get("url") == "wss://desk.example/twilio/stream/desk"
        await stage.stream(twiml)
        info = (await stage.call()).line.info
        assert (info.transport, info.caller, info.dialled) == ("twilio", "+15550123", "+15550100")
        assert info.parameters == {"call_sid": "CA1"}


@pytest.mark.parametrize(
    ("public_url", "signed_url"),
    [
        ("https://desk.example", "https://desk.example:443/twilio/voice"),
        ("https://desk.example:8443/", "https://desk.example/twilio/voice"),
        ("https://desk.example/voice", "https://desk.example/voice/twilio/voice"),
        ("http://127.0.0.1:8080", "http://127.0.0.1:8080/twilio/voice"),
    ],
)
async def test_each_spelling_that_twilio_signs_is_accepted(public_url, signed_url):
    async with puppet_gateway(transports=twilio(public_url=public_url)) as stage:
        status, _ = await stage.webhook(signed_url=signed_url, FromCity="SÃO PAULO & co")
        assert status == 200


@pytest.mark.parametrize("token", [None, "another-account"])
async def test_an_unsigned_webhook_or_socket_starts_nothing(token):
    async with puppet_gateway(transports=TWILIO) as stage:
        assert (await stage.webhook(token=token))[0] == 403
        _, twiml = await stage.webhook()
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await stage.stream(twiml, token=token)
        assert stage.calls == []


async def test_a_signature_over_the_address_in_the_headers_is_refused(caplog):
    async with puppet_gateway(transports=TWILIO) as stage:
        status, _ = await stage.webhook(signed_url=f"{stage.gateway.url}/twilio/voice")
        assert status == 403
        assert "check auth_token and public_url" in caplog.text


async def test_the_socket_may_be_signed_with_a_trailing_slash():
    async with puppet_gateway(transports=TWILIO) as stage:
        await stage.stream((await stage.webhook())[1], suffix="/")
        assert await stage.call()


async def test_a_token_opens_only_its_own_call_and_only_once():
    async with puppet_gateway(transports=TWILIO) as stage:
        _, twiml = await stage.webhook()
        assert await close_code(await stage.stream(twiml, call_sid="CA2")) == 1008
        await stage.stream(twiml)
        await stage.call()
        assert await close_code(await stage.stream(twiml)) == 1008
        assert len(stage.calls) == 1


async def test_a_token_expires(monkeypatch):
    monkeypatch.setattr(routes, "TOKEN_SECONDS", -2)
    async with puppet_gateway(transports=TWILIO) as stage:
        assert await close_code(await stage.stream((await stage.webhook())[1])) == 1008
        assert stage.calls == []


async def test_the_token_fits_a_parameter_whatever_the_addresses():
    async with puppet_gateway(transports=TWILIO) as stage:
        _, twiml = await stage.webhook(From="sip:" + "a" * 300, To="sip:" + "b" * 300)
        parameter = ElementTree.fromstring(twiml).find(".//Parameter")
        assert len(parameter.get("name") + parameter.get("value")) < 500


async def test_the_webhooks_query_reaches_the_call_as_text():
    async with puppet_gateway(transports=TWILIO) as stage:
        _, call = await stage.phone(path="/twilio/voice?note=%22/%3E%3CHangup/%3E%26%00")
        assert call.line.info.parameters["note"] == '"/><Hangup/>&'


async def test_the_dialled_number_chooses_the_service():
    services = {
        "sales": {"transports": TWILIO | {"numbers": ["+1 555 0101"]}},
        "help": {"transports": TWILIO | {"numbers": [15550102]}},
    }
    async with puppet_gateway(services) as stage:
        assert (await stage.phone(To="+15550102"))[1].service.name == "help"
        assert (await stage.phone(To="+15550101"))[1].service.name == "sales"
        assert (await stage.phone(path="/twilio/voice?service=help"))[1].service.name == "help"
        assert '<Reject reason="rejected"' in (await stage.webhook(To="+15550199"))[1]


async def test_one_account_cannot_reach_the_service_of_another():
    other = twilio(auth_token="another-account") | {"numbers": ["+15550102"]}
    async with puppet_gateway(
        {"mine": {"transports": TWILIO}, "its": {"transports": other}}
    ) as stage:
        assert "<Reject" in (await stage.webhook(To="+15550102"))[1]
        assert "<Reject" in (await stage.webhook("/twilio/voice?service=its"))[1]


async def test_without_credentials_only_this_machine_may_act_as_twilio():
    async with puppet_gateway() as stage:
        await stage.stream((await stage.webhook(token=None))[1], token=None)
        assert await stage.call()
        headers = {"Origin": "https://elsewhere.example"}
        response = await stage.http.post("/twilio/voice", data={"CallSid": "C"}, headers=headers)
        assert response.status == 403


async def test_a_blank_auth_token_closes_twilio_and_start_up_says_so():
    async with puppet_gateway(transports=twilio(auth_token="")) as stage:
        assert (await stage.webhook(token=None))[0] == 403
        assert any("Twilio is closed" in each for each in stage.gateway.switchboard.notices)


async def test_the_webhook_and_the_socket_may_land_on_different_replicas():
    async with (
        puppet_gateway(transports=TWILIO) as first,
        puppet_gateway(transports=TWILIO) as second,
    ):
        _, twiml = await first.webhook(signed_url=f"{PUBLIC_URL}/twilio/voice")
        await second.stream(twiml)
        assert (await second.call()).line.info.caller == "+15550123"
        assert first.calls == []
