import pytest

from tests.gateway.transports.streams.carriers import PlivoWire, TelnyxWire, network_of


@pytest.fixture(params=[TelnyxWire, PlivoWire], ids=lambda kind: kind.name)
async def network(request):
    async with network_of(request.param) as network:
        yield network
