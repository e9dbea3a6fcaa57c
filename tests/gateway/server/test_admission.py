import asyncio
import math
import socket as sockets
from xml.etree import ElementTree

import pytest

from audio.errors import AudioError
from gateway.admission import capacity, headroom, hosting, switchboard
from gateway.admission.occupancy import Occupancy, Worker, table_bytes
from gateway.errors import GatewayError
from gateway.server import http
from gateway.server.shared import reserve
from gateway.service.loader import load_service
from tests.gateway.server.puppets import (
    API_KEY,
    KEYS,
    TWILIO,
    close_code,
    puppet_gateway,
    write_service,
)
from tests.support.callers import until

BOTH = {"transports": TWILIO, "access": KEYS}
DOWN = AudioError("The speech server does not answer.")


def dialled(twiml):
    return ElementTree.fromstring(twiml).findtext("Dial/*")


async def test_at_capacity_each_protocol_refuses_in_its_own_way_until_a_call_ends():
    async with puppet_gateway(**BOTH, limits={"max_calls": 1}) as stage:
        socket, call = await stage.phone()
        assert '<Reject reason="busy"' in (await stage.webhook())[1]
        assert await stage.refusal(key=API_KEY) == 429
        assert 'holdless_calls_refused_total{reason="full",service="desk"} 2.0' in (
            await stage.text("/metrics")
        )
        await socket.close()
        await call.end
        assert "<Stream" in (await stage.webhook())[1]


@pytest.fixture
def room_for_five(monkeypatch):
    monkeypatch.setattr(headroom, "LOOP_CALLS_A_CORE", 5)
    monkeypatch.setattr(headroom, "FEWEST_LOOP_CALLS", 0)
    monkeypatch.setattr(capacity, "SHORTEST_REFUSAL", 0)
    monkeypatch.setattr("gateway.server.app.usable_cores", lambda: 2)


async def test_without_headroom_callers_are_sent_to_another_replica_until_calls_end(room_for_five):
    async with puppet_gateway(**BOTH) as stage:
        calls = [await stage.phone() for _ in range(5)]
        assert (await stage.get("/readyz")).ok
        assert (await stage.webhook())[0] == 503
        assert await stage.refusal(key=API_KEY) == 503
        assert await stage.text("/readyz") == "No headroom for more calls.\n"
        metrics = await stage.text("/metrics")
        assert 'holdless_calls_refused_total{reason="overloaded",service="desk"} 2.0' in metrics
        assert 'holdless_load{resource="loop"} 5.0' in metrics
        await calls[0][0].close()
        await until(lambda: not stage.gateway.switchboard.problems())
        assert await stage.phone()


async def test_a_burst_of_webhooks_is_promised_only_the_room_there_is(room_for_five, monkeypatch):
    monkeypatch.setattr(switchboard, "ARRIVAL_SECONDS", 60)
    async with puppet_gateway(**BOTH, limits={"overflow": "+15550177"}) as stage:
        answers = [twiml for _, twiml in await asyncio.gather(*(stage.webhook() for _ in range(9)))]
        promised = [twiml for twiml in answers if not dialled(twiml)]
        assert len(promised) == 5
        for twiml in promised:
            await stage.stream(twiml)
        assert await stage.call(5)


async def test_of_a_burst_those_with_no_chance_are_refused_while_the_others_still_ring(
    room_for_five, monkeypatch
):
    monkeypatch.setattr(capacity.Spacing, "wait", lambda *_: 600)
    async with puppet_gateway() as stage:
        calls = [asyncio.create_task(stage.refusal()) for _ in range(8)]
        await until(lambda: sum(call.done() for call in calls) == 3)
        assert [call.result() for call in calls if call.done()] == [503] * 3
        for call in calls:
            call.cancel()


async def test_a_service_that_is_not_adaptive_has_only_its_ceiling(room_for_five):
    async with puppet_gateway(limits={"adaptive": False, "max_calls": 7}) as stage:
        assert [await stage.refusal() for _ in range(8)] == [None] * 7 + [429]


async def test_embedded_models_limit_only_the_services_that_use_them(room_for_five, monkeypatch):
    monkeypatch.setattr(headroom, "MODEL_CALLS_A_CORE", 0)
    async with puppet_gateway({"local": {"speech": {}}, "hosted": {}}) as stage:
        assert [await stage.refusal("model=local") for _ in range(5)] == [None] * 4 + [503]
        assert await stage.refusal("model=hosted") is None
        assert (await stage.get("/readyz")).ok


async def test_text_calls_take_no_room_from_embedded_speech(room_for_five, monkeypatch):
    monkeypatch.setattr(headroom, "MODEL_CALLS_A_CORE", 0)
    async with puppet_gateway(speech={}) as stage:
        assert [await stage.refusal("modality=text") for _ in range(16)] == [None] * 16


def test_workers_pool_their_room_but_none_takes_more_than_its_own(room_for_five, tmp_path):
    reserve(table := tmp_path / "table", table_bytes(1, 2))
    tables = [Occupancy(["desk"], Worker(index, 2, table)) for index in range(2)]
    busy, idle = (headroom.Headroom(each, cores=1) for each in tables)
    for _ in range(5):
        tables[0].take("desk", 100, None, call := (1, 0))
    assert not busy.admits(call, here=True)
    assert busy.admits(call, here=False) and idle.admits(call, here=True)
    for _ in range(5):
        tables[0].expect(call, until=math.inf)
    assert not idle.admits(call, here=False)
    assert busy.refuses(call)
    for each in tables:
        each.close()


async def test_the_overall_limit_covers_all_services():
    async with puppet_gateway({"a": {}, "b": {}}, options={"max_calls": 1}) as stage:
        await stage.realtime("model=a")
        assert await stage.refusal("model=b") == 429


@pytest.mark.parametrize("person", ["+15550177", "sip:desk@pbx.example"])
async def test_at_capacity_or_in_an_outage_phone_calls_go_to_a_person(person):
    async with puppet_gateway(**BOTH, limits={"max_calls": 1, "overflow": person}) as stage:
        stage.outage = "The model does not answer."
        assert dialled((await stage.webhook())[1]) == person
        stage.outage = None
        await stage.phone()
        assert dialled((await stage.webhook())[1]) == person


async def test_a_model_that_fails_in_call_after_call_is_an_outage_until_it_works():
    async with puppet_gateway(**BOTH, limits={"overflow": "+15550177"}) as stage:
        for _ in range(3):
            _, call = await stage.phone()
            for _ in range(3):
                call.emit("intervention", what="front_failed")
        call.emit("timing", stage="stt", seconds=0.1)
        assert dialled((await stage.webhook())[1]) == "+15550177"
        assert (await stage.get("/readyz")).ok
        call.emit("timing", stage="front", seconds=0.3)
        assert await stage.phone()


async def test_in_an_outage_with_nobody_to_overflow_to_calls_are_still_taken():
    async with puppet_gateway(**BOTH) as stage:
        stage.outage = "Temporal does not answer."
        response = await stage.get("/readyz")
        assert (response.status, await response.text()) == (503, f"desk: {stage.outage}\n")
        assert await stage.phone()


async def test_while_a_provider_is_down_the_gateway_says_why_and_retries(monkeypatch):
    monkeypatch.setattr(hosting, "FIRST_RETRY_SECONDS", 0.01)
    async with puppet_gateway(**BOTH, start_fault=DOWN) as stage:
        with pytest.raises(AudioError):
            await stage.gateway.ready()
        assert (await stage.get("/healthz")).status == 200
        assert await stage.text("/readyz") == f"desk: {DOWN}\n"
        assert (await stage.webhook())[0] == await stage.refusal(key=API_KEY) == 503
        stage.start_fault = None
        await stage.gateway.warm()
        assert (await stage.get("/readyz")).status == 200


async def test_a_drain_takes_no_new_call_and_waits_for_the_live_and_the_promised(monkeypatch):
    monkeypatch.setattr(switchboard, "ARRIVAL_SECONDS", 0)
    async with puppet_gateway(**BOTH, limits={"overflow": "+15550177"}) as stage:
        _, live = await stage.phone()
        _, promised = await stage.webhook()
        drain = asyncio.create_task(stage.gateway.switchboard.drain(60))
        assert await stage.text("/readyz") == "Draining.\n"
        assert (await stage.webhook())[0] == await stage.refusal(key=API_KEY) == 503
        late_socket = await stage.stream(promised)
        await stage.call(2)
        live.hang_up()
        assert (await stage.get("/healthz")).ok
        assert not drain.done()
        await late_socket.close()
        await drain


async def test_calls_that_outlast_the_drain_are_hung_up():
    async with puppet_gateway(**BOTH) as stage:
        socket, call = await stage.phone()
        unused = await stage.realtime(key=API_KEY)
        await stage.gateway.switchboard.drain(0.01)
        assert not call.end.done()
        codes = asyncio.gather(close_code(socket), close_code(unused))
        await stage.gateway.switchboard.hang_up_all()
        assert await call.end == "gateway shut down"
        assert await codes == [1000, 1000]


async def test_a_reload_serves_new_calls_and_lets_the_old_ones_finish():
    async with puppet_gateway(**BOTH) as stage:
        socket, old_call = await stage.phone()
        new = load_service(write_service(stage.folder, **BOTH, limits={"max_calls": 2}))
        await stage.gateway.replace(new)
        _, new_call = await stage.phone()
        assert new_call.service is new
        assert "<Reject" in (await stage.webhook())[1]
        assert not old_call.end.done()
        assert not stage.runtimes[0].closed
        await socket.close()
        await until(lambda: stage.runtimes[0].closed)


async def test_a_version_that_cannot_start_leaves_the_old_one_serving():
    async with puppet_gateway(**BOTH) as stage:
        old = stage.gateway.switchboard.choose("desk")
        stage.start_fault = DOWN
        with pytest.raises(GatewayError, match="does not answer"):
            await stage.gateway.replace(load_service(old.folder))
        assert (await stage.phone())[1].service is old
        assert [runtime.closed for runtime in stage.runtimes] == [False, True]


async def test_two_services_cannot_answer_one_number():
    settings = {"transports": {"numbers": ["+15550100"]}}
    with pytest.raises(GatewayError, match=r"both have the number \+15550100"):
        async with puppet_gateway({"a": settings, "b": settings}):
            pass


async def test_a_port_in_use_is_one_sentence():
    sentence = r"^Port \d+ on 127.0.0.1 is already in use"
    with (
        sockets.create_server(("127.0.0.1", 0)) as other,
        pytest.raises(GatewayError, match=sentence),
    ):
        async with puppet_gateway(options={"port": other.getsockname()[1]}):
            pass


@pytest.mark.parametrize(
    ("sent", "answer"),
    [
        (b"GET /healthz HT", b""),
        (b"POST /twilio/voice HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\nx", b"HTTP/1.1 408"),
        (b"\x16\x03\x01 not HTTP\r\n\r\n", b"HTTP/1.0 400"),
    ],
)
async def test_a_stalled_or_garbled_request_is_ended(monkeypatch, caplog, sent, answer):
    monkeypatch.setattr("gateway.server.app.IDLE_CONNECTION_SECONDS", 0.5)
    monkeypatch.setattr(http, "BODY_SECONDS", 0.05)
    async with puppet_gateway() as stage:
        reader, writer = await asyncio.open_connection(
            "127.0.0.1", stage.gateway.switchboard.site.port
        )
        writer.write(sent)
        assert await reader.read(12) == answer
        writer.close()
    assert "Traceback" not in caplog.text


async def test_an_oversized_body_is_refused():
    async with puppet_gateway(**BOTH) as stage:
        assert (await stage.webhook(Padding="x" * http.MAX_BODY_BYTES))[0] == 413
