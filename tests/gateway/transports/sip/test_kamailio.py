"""A real proxy: as a carrier, and before two gateways as the manual sets it up."""

import asyncio
import contextlib
import os
import re
import signal
import socket
from pathlib import Path

import pytest

from gateway.transports.sip.failures import CallFailed
from tests.gateway.transports.sip.baresip import Baresip, get_across
from tests.gateway.transports.sip.carrier import place_a_call
from tests.gateway.transports.sip.certificates import certify
from tests.gateway.transports.sip.phone import Phone, sip_desk
from tests.gateway.transports.watching import all_seats_are_free, events_of_the_call
from tests.support.callers import PATIENCE, until
from tests.support.ports import RELAY_PORTS, free_port
from tests.support.programs import require
from tests.support.scripts import SMALL_TALK, Call

MANUAL = Path(__file__).parents[4] / "docs/guides/carriers.md"


@contextlib.asynccontextmanager
async def running(log, ready, *command):
    """Yields a function that waits for a text in the program's log."""

    async def logs(text):
        await until(lambda: text in log.read_text(), log.read_text)

    with log.open("w") as file:
        process = await asyncio.create_subprocess_exec(
            *command, stdout=file, stderr=file, start_new_session=True
        )
    try:
        await logs(ready)
        yield logs
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        await process.wait()


class Kamailio:
    def __init__(self, folder):
        self._program, self._folder = require("kamailio"), folder
        self.trust = certify(folder)["trust"]
        self.udp = ("127.0.0.1", free_port())
        self.tls = ("127.0.0.1", free_port())

    @contextlib.asynccontextmanager
    async def serving(self, configuration, **changes):
        """Only addresses and paths are changed."""
        changes |= {
            "203.0.113.10:5060": "{}:{}".format(*self.udp),
            "203.0.113.10:5061": "{}:{}".format(*self.tls),
            "/etc/kamailio": str(self._folder),
        }
        for written, here in changes.items():
            assert written in configuration
            configuration = configuration.replace(written, here)
        (path := self._folder / "kamailio.cfg").write_text(configuration)
        options = ("-DD", "-E", "-n", "1", "-N", "1", "-Y", self._folder, "-f", path)
        async with running(self._folder / "kamailio.log", "", self._program, *options) as logs:
            await until(self._listens, (self._folder / "kamailio.log").read_text)
            yield logs

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(self.tls) == 0


def parting_front(prompt):
    return ["Goodbye for now.", Call("end_call", {})] if "all" in prompt.said else SMALL_TALK


@pytest.mark.real_time
async def test_an_account_at_a_carrier_takes_and_places_calls_and_its_bye_is_challenged(tmp_path):
    kamailio, callee = Kamailio(tmp_path / "kamailio"), Baresip(tmp_path)
    account = {"server": "{}:{};transport=tls".format(*kamailio.tls), "user": "4711"}
    sip = {"registration": account | {"password": "secret"}, "tls": {"trust": kamailio.trust}}
    configuration = Path(__file__).with_name("carrier.cfg").read_text()
    async with kamailio.serving(configuration, CALLEE=callee.uri) as logs:
        async with sip_desk(parting_front, sip=sip | {"srtp": "never"}) as line:
            await logs("Registered for 600.")
            (folder := tmp_path / "caller").mkdir()
            caller = await line.call(phone := Baresip(folder, kamailio.udp, user="4711"))
            await get_across(line, phone, "That is all, thank you.")
            await phone.logs("terminated")
            await logs("Challenged BYE.")
            await caller.hang_up()

            with pytest.raises(CallFailed, match="404 No Such Number"):
                await place_a_call(line, "+15550111")
            called = await line.call(callee, greeted=False)
            call = asyncio.create_task(place_a_call(line, "+15550199"))
            await called.hears()
            await callee.command("hangup")
            await call
            assert (await events_of_the_call(line))[-1]["reason"] == "caller hung up"
        await logs("Registered for 0.")


class RoutedPhone(Phone):
    """Waits for the final response, and follows its route."""

    def responses_to(self, request):
        return [each for each in super().responses_to(request) if each.status_code >= 200]

    def acknowledge(self, response, answer=""):
        self.headers["Route"] = ", ".join(response.get_header_values("Record-Route")[::-1])
        self.target = response.contact[0].uri
        super().acknowledge(response, answer)

    def write(self, method, *arguments, **options):
        request = super().write(method, *arguments, **options)
        if self.to_tag:
            request.uri = f"sip:{self.target.host}:{self.target.port}"
        return request


@contextlib.asynccontextmanager
async def the_manuals_proxy(folder, *gateways):
    kamailio, control = Kamailio(folder), f"127.0.0.1:{free_port()}"
    [configuration] = re.findall(r"```\n(#!KAMAILIO.*?)```", MANUAL.read_text(), re.DOTALL)
    listed = "".join("1 sip:{}:{}\n".format(*each.sip) for each in gateways)
    (folder / "dispatcher.list").write_text(listed)
    relay = (require("rtpengine"), "--config-file=none", "--table=-1", "--foreground")
    relay += ("--log-stderr", "--num-threads=1", "--interface=127.0.0.1", f"--listen-ng={control}")
    relay += (f"--port-min={RELAY_PORTS[0]}", f"--port-max={RELAY_PORTS[-1]}")
    async with (
        running(folder / "rtpengine.log", "Startup complete", *relay),
        kamailio.serving(configuration, **{"127.0.0.1:2223": control}),
    ):
        yield kamailio


async def answerer(proxy):
    """The SIP port of the gateway that takes a call."""
    with RoutedPhone(proxy.udp) as phone:
        await phone.dial()
        await until(lambda: phone.media.received)
        assert phone.media.sender[1] in RELAY_PORTS
        assert (await phone.ask("BYE")).status_code == 200
        return phone.target.port


async def proxy_comes_to_say(proxy, reason):
    async with asyncio.timeout(PATIENCE):
        with RoutedPhone(proxy.udp) as phone:
            while (await phone.ask("OPTIONS")).reason_phrase != reason:  # noqa: ASYNC110
                await asyncio.sleep(0.1)


async def test_the_manuals_proxy_spreads_relays_fails_over_and_probes(tmp_path, caplog):
    require("kamailio")
    caplog.set_level("INFO", "gateway.admission.switchboard")
    async with (
        sip_desk(service={"limits": {"max_calls": 1}}) as first,
        sip_desk() as second,
        the_manuals_proxy(tmp_path, first, second) as proxy,
        asyncio.timeout(2 * PATIENCE),
    ):
        used = set()
        while used != {first.sip[1], second.sip[1]}:
            used.add(await answerer(proxy))

        await all_seats_are_free(first)
        caplog.clear()
        with first.gateway.switchboard.admit(first.service):
            while "Call refused." not in caplog.messages:
                assert await answerer(proxy) == second.sip[1]

        await first.gateway.switchboard.drain(0)
        assert await answerer(proxy) == second.sip[1]
        await second.gateway.switchboard.drain(0)
        await proxy_comes_to_say(proxy, "No Gateway")
        first.gateway.switchboard.draining = False
        await proxy_comes_to_say(proxy, "OK")
        assert await answerer(proxy) == first.sip[1]


async def test_the_manuals_proxy_passes_over_a_gateway_that_has_gone_silent(tmp_path):
    require("kamailio")
    async with sip_desk() as line:
        with Phone(None) as silent:
            silent.sip = silent.signalling.address
            async with the_manuals_proxy(tmp_path, line, silent) as proxy:
                for _ in range(30):
                    assert await answerer(proxy) == line.sip[1]
                    if silent.requests("INVITE"):
                        break
            assert silent.requests("INVITE")


@pytest.mark.real_time
async def test_the_manuals_proxy_carries_a_challenged_call_over_tls_and_srtp(tmp_path):
    require("kamailio")
    async with (
        sip_desk(parting_front, sip={"accounts": {"ana": "sesame"}}) as line,
        the_manuals_proxy(tmp_path / "kamailio", line) as proxy,
    ):
        await line.call(phone := Baresip(tmp_path, proxy.tls, trust=proxy.trust))
        await get_across(line, phone, "That is all, thank you.")
        await phone.logs("terminated")
    assert "SRTP is Enabled" in phone.log
