from urllib.parse import urlencode

import pytest

from gateway.client.wires.base import CallRefused
from gateway.errors import GatewayError
from gateway.service.loader import load_service
from tests.gateway.server.puppets import puppet_gateway, write_service
from tests.gateway.transports.streams.carriers import TELNYX_PUBLIC_KEY, TelnyxWire, network_of
from tests.support.callers import until


async def test_a_webhook_is_taken_just_when_telnyxs_sdk_would_take_it():
    # The SDK is slow to import, and no other test needs it.
    from telnyx.lib.webhook_verification import WebhookVerificationError, verify_webhook_signature

    async with (
        network_of(TelnyxWire) as network,
        puppet_gateway(transports=network.transports) as stage,
    ):
        wire, url = network.wire(stage.gateway.url), "/telnyx/voice"
        wire.form["CallerName"] = "Zoë & co"
        good = wire.sign(url, wire.form)
        for headers in (good, wire.sign(url, wire.form, age=280)):
            verify_webhook_signature(urlencode(wire.form), headers, TELNYX_PUBLIC_KEY)
            assert await wire.fetch(url, headers)
        for headers in (
            wire.forge(url, wire.form),
            *(wire.sign(url, wire.form, age=age) for age in (320, -320)),
            *(good | {name: value} for name in good for value in ("", "1", "é", "AAAA")),
        ):
            with pytest.raises(WebhookVerificationError):
                verify_webhook_signature(urlencode(wire.form), headers, TELNYX_PUBLIC_KEY)
            with pytest.raises(CallRefused, match="403"):
                await wire.fetch(url, headers)


async def test_an_error_in_the_stream_is_logged_once_and_the_call_goes_on(caplog):
    async with (
        network_of(TelnyxWire) as network,
        puppet_gateway(transports=network.transports) as stage,
    ):
        wire = network.wire(stage.gateway.url)
        await wire.dial()
        call = await stage.call()
        for _ in range(3):
            wire.event("error", payload={"code": 100005, "title": "rate_limit_reached"})
        wire.press("1")
        await until(lambda: call.told)
        assert caplog.text.count("rate_limit_reached") == 1


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ({"public_key": TELNYX_PUBLIC_KEY}, "needs both public_key and api_key"),
        ({"public_key": "KEY0123", "api_key": "KEY0123"}, "44 characters of base64"),
    ],
)
def test_a_missing_or_swapped_key_is_a_fault(tmp_path, settings, fault):
    with pytest.raises(GatewayError, match=fault):
        load_service(write_service(tmp_path, transports={"telnyx": settings}))
