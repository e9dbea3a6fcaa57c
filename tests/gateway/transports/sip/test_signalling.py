import random
import socket

import pytest
from aiosipua import (
    Dialog,
    SipDigestAuth,
    SipMessage,
    build_credentials,
    parse_auth,
    parse_sdp,
    stringify_auth,
)

from gateway.errors import GatewayError
from gateway.server.app import Gateway
from gateway.service.loader import load_service
from tests.gateway.server.puppets import puppet_gateway
from tests.gateway.transports.sip.phone import Phone, Port, sip_desk
from tests.gateway.transports.watching import all_seats_are_free
from tests.support.callers import until
from tests.support.line import environment, providers, write_desk
from tests.support.scripts import SMALL_TALK

PUBLISHED = {"access": {"public_url": "https://desk.example"}}
ACCOUNTS = {"accounts": {"ana": "open sesame"}}


async def status_of_a_call(line, user="desk", sdp=None, headers=None):
    with Phone(line.sip, user) as phone:
        response = await phone.invite(sdp, headers)
        await phone.hang_up()
        return response.status_code


def authorization(challenge, password, method="INVITE"):
    credentials = build_credentials(
        SipDigestAuth("ana", password),
        parse_auth(challenge.get_header("WWW-Authenticate")),
        method,
        "sip:desk@127.0.0.1",
    )
    return {"Authorization": stringify_auth(credentials)}


async def test_a_repeated_invite_is_one_call_and_the_answer_repeats_until_acknowledged():
    async with sip_desk(service={"limits": {"max_calls": 1}}) as line:
        with Phone(line.sip) as phone:
            invite = phone.write("INVITE", phone.sdp())
            phone.post(invite)
            phone.post(invite)
            await until(lambda: len(phone.responses_to(invite)) >= 3)
            answers = phone.responses_to(invite)
            assert len({bytes(each) for each in answers}) == 1
            assert not phone.media.received
            phone.acknowledge(answers[0])
            await until(lambda: phone.media.received)
            await phone.hang_up()


@pytest.mark.parametrize("service", [PUBLISHED, {"access": {"api_keys": ["api-test-key"]}}])
async def test_a_guarded_gateway_with_no_sip_credential_is_closed_and_says_so(service):
    async with sip_desk(service=service) as line:
        assert await status_of_a_call(line) == 403
        assert any("SIP is closed for desk" in each for each in line.gateway.switchboard.notices)


@pytest.mark.parametrize(("allowed", "status"), [("127.0.0.0/8", 200), ("127.0.0.2", 403)])
async def test_only_listed_addresses_may_call(allowed, status):
    async with sip_desk(sip={"allow": [allowed]}, service=PUBLISHED) as line:
        assert await status_of_a_call(line) == status


async def test_a_digest_lets_the_right_password_in_once():
    async with sip_desk(sip=ACCOUNTS, service=PUBLISHED) as line:
        with Phone(line.sip) as phone:
            challenge = await phone.invite()
        assert challenge.status_code == 401
        assert await status_of_a_call(line, headers=authorization(challenge, "wrong")) == 403
        right = authorization(challenge, "open sesame")
        assert await status_of_a_call(line, headers=right) == 200
        assert await status_of_a_call(line, headers=right) == 401


async def test_a_softphone_may_register_with_its_account():
    async with sip_desk(sip=ACCOUNTS) as line:
        with Phone(line.sip, "ana") as phone:
            challenge = await phone.ask("REGISTER")
            headers = authorization(challenge, "open sesame", "REGISTER")
            assert (await phone.ask("REGISTER", "", headers)).status_code == 200


@pytest.mark.parametrize(("sip", "status"), [({}, 486), ({"allow": ["127.0.0.1"]}, 503)])
async def test_at_capacity_a_phone_hears_busy_and_a_trunk_may_try_elsewhere(sip, status):
    async with sip_desk(sip=sip, service={"limits": {"max_calls": 1}}) as line:
        caller = await line.call(Phone(line.sip))
        assert await status_of_a_call(line) == status
        await caller.say("When do you close?")
        await caller.hears(SMALL_TALK)


async def test_without_headroom_a_proxy_is_told_to_try_another_gateway(monkeypatch):
    monkeypatch.setattr("gateway.admission.headroom.Headroom.admits", lambda *_, **__: False)
    async with sip_desk() as line:
        with Phone(line.sip) as phone:
            refusal = await phone.invite()
    assert (refusal.status_code, refusal.get_header("Retry-After")) == (503, "2")


async def test_overflow_redirects_to_a_person_but_a_drain_does_not():
    async with sip_desk(service={"limits": {"max_calls": 1, "overflow": "+15550100"}}) as line:
        await line.call(Phone(line.sip), greeted=False)
        with Phone(line.sip) as phone:
            moved = await phone.invite()
            await line.gateway.switchboard.drain(0)
            assert (await phone.invite()).status_code == 503
            assert (await phone.ask("OPTIONS")).status_code == 503
        assert moved.status_code == 302
        assert moved.get_header("Contact") == "<sip:+15550100@carrier.example>"


async def test_behind_nat_the_public_address_and_the_port_range_are_announced():
    with Port() as probe:
        first = probe.address[1] - 40
    async with sip_desk(
        sip={"public_address": "127.0.0.9", "rtp_ports": [first, first + 30]}
    ) as line:
        with Phone(line.sip) as phone:
            answer = await phone.invite()
            await phone.hang_up()
    host, port = parse_sdp(answer.text).rtp_address
    assert (host, answer.contact[0].uri.host) == ("127.0.0.9", "127.0.0.9")
    assert port in range(first, first + 30)


async def test_the_user_or_the_number_chooses_among_services(tmp_path):
    async with providers() as stand_ins:
        services = []
        for name, transports in [("north", {"numbers": ["+15550111"]}), ("south", {})]:
            transports["sip"] = {"allow": ["127.0.0.1"]} if name == "north" else ACCOUNTS
            folder = write_desk(tmp_path, {"service.yaml": {"transports": transports}})
            services.append(
                load_service(folder.rename(tmp_path / name), environ=environment(stand_ins))
            )
        async with Gateway(services, sip_port=0) as gateway:
            await gateway.ready()
            gateway.sip = ("127.0.0.1", gateway.switchboard.site.sip_port)
            users = ["north", "15550111", "south", "west"]
            statuses = [await status_of_a_call(gateway, user) for user in users]
    assert statuses == [200, 200, 401, 404]


async def test_faulty_requests_get_sips_own_errors_and_hold_no_seat(caplog):
    async with sip_desk() as line:
        with Phone(line.sip) as phone:
            sdp = phone.sdp()
            for body, headers, status in [
                (sdp.replace(" 9 0 ", " 18 "), {}, 488),
                (sdp.replace("RTP/AVP", "RTP/SAVP"), {}, 488),
                (sdp.replace("IP4 127.0.0.1", "IP4 phone.invalid"), {}, 488),
                (sdp.replace("IP4 127.0.0.1", "IP6 ::1"), {}, 488),
                ("hello", {"Content-Type": "text/plain"}, 488),
                (sdp.replace("m=audio ", "m=audio x"), {}, 400),
                (sdp, {"From": None}, 400),
                (sdp, {"CSeq": "one INVITE"}, 400),
                (sdp, {"Require": "precondition"}, 420),
                (sdp, {"To": "<sip:desk@127.0.0.1>;tag=unknown"}, 481),
                (sdp + "a=x\r\n" * 4000, {}, 513),
            ]:
                assert (await phone.invite(body, headers)).status_code == status, (body, headers)
            assert (await phone.ask("SUBSCRIBE")).status_code == 405
        await all_seats_are_free(line)
    assert not caplog.records


async def test_mangled_sip_and_rtp_leave_a_call_alone(caplog):
    chance = random.Random(1)

    def mangled(data):
        data = bytearray(data[: chance.randrange(len(data) * 4)])
        for _ in range(chance.randrange(4) if data else 0):
            data[chance.randrange(len(data))] = chance.choice(b"\0\r\n:;<>=, 9\xff")
        return bytes(data)

    async with sip_desk(sip={"allow": ["127.0.0.1"]}) as line:
        caller = await line.call(phone := Phone(line.sip))
        with Phone(line.sip) as other:
            # With no codec in common none of these becomes a call, so no audio is sent anywhere.
            sdp = other.sdp().replace(" 9 0 ", " 18 ")
            for _ in range(20):
                for _ in range(20):
                    method = chance.choice(["INVITE", "REGISTER", "OPTIONS", "BYE", "CANCEL"])
                    head, rest = bytes(other.write(method, sdp)).split(b"\r\nFrom", 1)
                    other.signalling.send(head + mangled(b"\r\nFrom" + rest), line.sip)
                    other.signalling.send(chance.randbytes(chance.randrange(40)), line.sip)
                    phone.emit(bytes([chance.randrange(128, 192), 127]) + chance.randbytes(20))
                await phone.ask("OPTIONS")
        assert (await phone.invite("v=0\r\nm=audio 1 RTP/AVP 18\r\n")).status_code == 488
        await caller.say("When do you close?")
        await caller.hears(SMALL_TALK)
    assert not caplog.records


async def test_a_sip_port_in_use_is_named(tmp_path):
    async with providers() as stand_ins:
        service = load_service(write_desk(tmp_path), environ=environment(stand_ins))
        with socket.socket(type=socket.SOCK_DGRAM) as taken:
            taken.bind(("127.0.0.1", 0))
            with pytest.raises(
                GatewayError, match="already in use; choose another with --sip-port"
            ):
                await Gateway([service], sip_port=taken.getsockname()[1]).__aenter__()


@pytest.mark.parametrize("by_the_gateway", [False, True])
async def test_a_sip_port_in_use_for_tcp_still_takes_udp(by_the_gateway, caplog):
    with socket.create_server(("127.0.0.1", 0)) as other:
        options = {"sip_port": (port := other.getsockname()[1])}
        if by_the_gateway:
            other.close()
            options["port"] = port
        async with puppet_gateway(options=options) as stage:
            assert (await stage.get("/healthz")).status == 200
            with Phone(("127.0.0.1", port)) as phone:
                assert (await phone.invite()).status_code == 200
                await phone.hang_up()
    assert f"only UDP on port {port}" in caplog.text


class Registrar:
    """Loses the first request, and wants a digest for each of the others."""

    CHALLENGE = 'Digest realm="carrier", nonce="n1", qop="auth"'

    def __init__(self):
        self.port, self.granted = Port(self._answer), []

    def _answer(self, data):
        if len(self.port.received) == 1 or not data.strip():
            return
        request = SipMessage.parse(data)
        offered = parse_auth(request.get_header("Authorization") or "").params
        expected = build_credentials(
            SipDigestAuth("4711", "secret"),
            parse_auth(self.CHALLENGE),
            "REGISTER",
            request.uri,
            cnonce=offered.get("cnonce"),
        )
        right = offered.get("response") == expected.params["response"]
        response = Dialog(request.call_id, "r").create_response(request, 200 if right else 401)
        response.set_header("WWW-Authenticate", self.CHALLENGE)
        self.granted += [request] if right else []
        self.port.send(bytes(response), self.port.sender)

    def settings(self, password):
        server = "{}:{}".format(*self.port.address)
        return {
            "registration": {"server": server, "user": "4711", "password": password, "expires": 2}
        }


async def test_an_account_is_registered_refreshed_called_and_unregistered():
    registrar = Registrar()
    with registrar.port:
        async with sip_desk(sip=registrar.settings("secret"), service=PUBLISHED) as line:
            await until(lambda: len(registrar.granted) >= 2)
            contact = registrar.granted[0].contact[0].uri
            assert (contact.user, contact.host, contact.port) == ("4711", *line.sip)
            assert await status_of_a_call(line, "4711") == 200
        assert registrar.granted[-1].get_header("Expires") == "0"


async def test_a_wrong_password_at_the_registrar_is_explained(caplog):
    registrar = Registrar()
    with registrar.port:
        async with sip_desk(sip=registrar.settings("not-this-one")):
            await until(lambda: "did not accept the user and password" in caplog.text)
    assert "not-this-one" not in caplog.text
