"""Finding a server, reaching it over TCP or TLS, and staying registered there."""

import asyncio
import contextlib
import socket
import ssl

import dns.message
import dns.rcode
import dns.rrset
import pytest
from aiosipua import Dialog, SipMessage

from gateway.errors import GatewayError
from gateway.transports.sip.failures import CallFailed
from tests.gateway.transports.sip.carrier import CHALLENGE, Carrier, is_signed, place_a_call
from tests.gateway.transports.sip.certificates import certify
from tests.gateway.transports.sip.phone import Phone, Port, sip_desk
from tests.support.callers import PATIENCE, until
from tests.support.ports import free_port

ACCOUNT = {"user": "4711", "password": "secret"}


class NameServer(Port):
    def __init__(self, records):
        super().__init__(self._answer)
        self.records, self.setting = records, {"nameservers": ["{}:{}".format(*self.address)]}

    def _answer(self, data):
        response = dns.message.make_response(query := dns.message.from_wire(data))
        [question] = query.question
        if found := self.records.get(question.name.to_text(omit_final_dot=True)):
            response.answer.append(
                dns.rrset.from_text(question.name, 0, "IN", question.rdtype, *found)
            )
        else:
            response.set_rcode(dns.rcode.NXDOMAIN)
        self.send(response.to_wire(), self.sender)


def listing(*carriers):
    ports = [each.signalling.address[1] for each in carriers]
    servers = [f"{rank} 0 {port} edge.carrier.test." for rank, port in enumerate(ports)]
    return {"_sip._udp.carrier.test": servers[::-1], "edge.carrier.test": ["127.0.0.1"]}


async def test_a_call_tries_the_servers_of_an_srv_record_in_order(monkeypatch):
    monkeypatch.setattr("gateway.transports.sip.dialler.SILENT_SECONDS", 1)
    with (
        Carrier() as silent,
        Carrier() as full,
        Carrier() as last,
        NameServer(listing(silent, full, last)) as names,
    ):
        async with sip_desk(sip={"trunk": {"server": "carrier.test"}, **names.setting}) as line:
            call = asyncio.create_task(place_a_call(line))
            full.respond(await full.next("INVITE"), 503)
            last.respond(invite := await last.next("INVITE"), 486)
            with pytest.raises(CallFailed, match="486"):
                await call
            assert invite.uri == "sip:+15550199@carrier.test"
            silent.respond(await silent.next("INVITE"), 180)
            silent.respond(await silent.next("CANCEL"), 200)
            with pytest.raises(CallFailed, match=r"the name other\.test cannot be resolved"):
                await place_a_call(line, "sip:ana@other.test")


async def test_an_outbound_proxy_carries_registrations_and_calls():
    with Carrier() as proxy, NameServer({}) as names:
        sip = {"registration": {"server": "carrier.test", **ACCOUNT}, "proxy": proxy.server}
        async with sip_desk(sip=sip | names.setting) as line:
            proxy.respond(register := await proxy.next("REGISTER"), 200)
            call = asyncio.create_task(place_a_call(line))
            proxy.respond(invite := await proxy.next("INVITE"), 486)
            await asyncio.gather(call, return_exceptions=True)
    assert (register.uri, invite.uri) == ("sip:carrier.test", "sip:+15550199@carrier.test")
    assert register.get_header("Route") == invite.get_header("Route") == f"<sip:{proxy.server};lr>"
    assert not names.received


async def test_registration_gets_past_401_423_401_reads_its_own_expiry_and_follows_dns():
    with Carrier() as old, Carrier() as new, NameServer(listing(old)) as names:
        sip = {"registration": {"server": "carrier.test", **ACCOUNT}, **names.setting}
        async with sip_desk(sip=sip):
            challenge = {"WWW-Authenticate": CHALLENGE}
            for status, headers in [
                (401, challenge),
                (423, {"Min-Expires": "900"}),
                (401, challenge),
            ]:
                old.respond(await old.next("REGISTER"), status, headers)
            register = await old.next("REGISTER")
            assert is_signed(register) and register.get_header("Expires") == "900"
            names.records = listing(new)
            devices = (
                f"<sip:4711@192.0.2.9>;expires=3600, {register.get_header('Contact')};expires=1"
            )
            old.respond(register, 200, {"Contact": devices})
            new.respond(await new.next("REGISTER"), 200)


async def read_message(reader):
    async with asyncio.timeout(PATIENCE):
        head = await reader.readuntil(b"\r\n\r\n")
        return SipMessage.parse(
            head + await reader.readexactly(SipMessage.parse(head).content_length)
        )


@contextlib.asynccontextmanager
async def listening(identity=None):
    accepted, writers = asyncio.Queue(), []

    def accept(reader, writer):
        writers.append(writer)
        accepted.put_nowait((reader, writer))

    server = await asyncio.start_server(accept, "127.0.0.1", 0, ssl=identity)
    try:
        yield server.sockets[0].getsockname()[1], lambda: asyncio.wait_for(accepted.get(), PATIENCE)
    finally:
        for each in (server, *writers):
            each.close()


async def test_over_tcp_messages_are_framed_pings_answered_and_size_is_bounded(caplog):
    async with sip_desk() as line:
        with Phone(line.sip) as phone:
            reader, writer = await asyncio.open_connection(*line.sip)
            writer.write(b"\r\n\r\n")
            assert await reader.readexactly(2) == b"\r\n"
            data = b"".join(bytes(phone.write("OPTIONS", "a\r\n\r\nb")) for _ in range(3))
            for piece in (data[:20], data[20:-3], data[-3:]):
                writer.write(piece)
                await phone.ask("OPTIONS")
            assert [(await read_message(reader)).cseq.seq for _ in range(3)] == [1, 2, 3]
            writer.write(bytes(phone.write("OPTIONS")).replace(b"Length: 0", b"Length: 99999999"))
            assert (await read_message(reader)).status_code == 513
            assert await reader.read() == b""
            writer.close()
            reader, writer = await asyncio.open_connection(*line.sip)
            writer.write(b"a" * 16 * 1024)
            assert await reader.read() == b""
            writer.close()
    assert not caplog.records


async def test_a_stranger_that_says_nothing_loses_its_connection(monkeypatch):
    monkeypatch.setattr("gateway.transports.sip.streams.STRANGER_SECONDS", 0.05)
    async with sip_desk() as line:
        reader, writer = await asyncio.open_connection(*line.sip)
        assert await asyncio.wait_for(reader.read(), PATIENCE) == b""
        writer.close()


async def test_bye_opens_a_new_connection_when_the_callers_is_lost():
    async with sip_desk() as line, listening() as (port, accept):
        via = {"Via": f"SIP/2.0/TCP 127.0.0.1:{port};branch=z9hG4bK1"}
        with Phone(line.sip) as phone:
            reader, writer = await asyncio.open_connection(*line.sip)
            phone.post = lambda message: writer.write(bytes(message))
            phone.post(phone.write("INVITE", phone.sdp(), via))
            phone.acknowledge(answer := await read_message(reader))
            assert answer.get_header("Contact").endswith(";transport=tcp>")
            await until(lambda: phone.media.received)
            writer.write_eof()
            await reader.read()
            writer.close()
            await line.gateway.switchboard.hang_up_all()
            reader, writer = await accept()
            bye = await read_message(reader)
            assert bye.method == "BYE"
            writer.write(bytes(Dialog().create_response(bye, 200)))


def identity(tls):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tls["certificate"], tls["key"])
    return context


async def test_a_registration_over_tls_is_kept_alive_and_reconnects(tmp_path, monkeypatch):
    monkeypatch.setattr("gateway.transports.sip.streams.KEEP_ALIVE_SECONDS", 0.05)
    monkeypatch.setattr("gateway.transports.sip.registration.RECONNECT_SECONDS", 0)
    tls = certify(tmp_path, "carrier.test")
    async with listening(identity(tls)) as (port, accept):
        records = {
            "_sips._tcp.carrier.test": [f"0 0 {port} edge.test."],
            "edge.test": ["127.0.0.1"],
        }
        with NameServer(records) as names:
            sip = {"registration": {"server": "carrier.test;transport=tls", **ACCOUNT}}
            async with sip_desk(sip=sip | names.setting | {"tls": {"trust": tls["trust"]}}):
                for _ in range(2):
                    reader, writer = await accept()
                    register = await read_message(reader)
                    assert register.contact[0].uri.port == writer.get_extra_info("peername")[1]
                    writer.write(bytes(Dialog().create_response(register, 200)))
                    assert await reader.readexactly(4) == b"\r\n\r\n"
                    writer.close()


@pytest.mark.parametrize(
    ("name", "days", "trusted", "why"),
    [
        ("127.0.0.1", 1, False, "self.signed certificate"),
        ("127.0.0.1", -1, True, "certificate has expired"),
        ("other.test", 1, True, "IP address mismatch"),
    ],
)
async def test_a_bad_certificate_fails_the_call_with_its_reason(tmp_path, name, days, trusted, why):
    tls = certify(tmp_path, name, days=days)
    async with listening(identity(tls)) as (port, _):
        sip = {"trunk": {"server": f"127.0.0.1:{port};transport=tls"}}
        async with sip_desk(sip=sip | {"tls": {"trust": tls["trust"]} if trusted else {}}) as line:
            with pytest.raises(CallFailed, match=f"of 127.0.0.1 was not accepted: {why}"):
                await place_a_call(line)


async def test_a_trunk_that_takes_no_connection_is_named():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        server = "{}:{};transport=tcp".format(*deaf.getsockname())
        async with sip_desk(sip={"trunk": {"server": server}}) as line:
            with pytest.raises(CallFailed, match="cannot be reached over TCP: connection refused"):
                await place_a_call(line)


async def test_our_own_certificate_is_checked_at_the_start(tmp_path):
    tls = certify(tmp_path) | {"port": free_port()}
    for change, why in [
        ({"key": certify(tmp_path / "other")["key"]}, "the key is not that certificate's"),
        ({"certificate": "absent.pem"}, r"certificate \(absent.pem\).*no such file"),
        ({"trust": "service.yaml"}, "trust .* must be PEM"),
    ]:
        with pytest.raises(GatewayError, match=why):
            async with sip_desk(sip={"tls": tls | change}):
                pass


async def test_a_gateway_that_gives_up_its_port_leaves_the_registration_to_the_next():
    async with listening() as (port, accept):
        account = {"server": f"127.0.0.1:{port};transport=tcp", **ACCOUNT}
        async with sip_desk(sip={"registration": account}) as line:
            reader, writer = await accept()
            writer.write(bytes(Dialog().create_response(await read_message(reader), 200)))
            await line.gateway.close_ports()
        with contextlib.suppress(ConnectionResetError):
            assert await reader.read() == b""
