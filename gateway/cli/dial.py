"""`holdless dial`."""

import asyncio
import contextlib
import json
import sys
import uuid
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from typing import Any

import click

from gateway.cli.options import PORT
from gateway.client.dialling import follow, place
from gateway.client.target import Target, is_url, parse_target
from gateway.client.wording import printable
from gateway.errors import GatewayError

REACHED = ("answered", "voicemail")
NOT_REACHED = 3


@dataclass(frozen=True, slots=True)
class DialOptions:
    target: str
    to: str
    variables: tuple[str, ...]
    greeting: str | None
    voicemail: str | None
    no_voicemail: bool
    idempotency_key: str | None
    wait: bool
    as_json: bool
    service: str | None
    key: str | None
    host: str
    port: int
    sip_port: int


@click.command("dial")
@click.argument("target", metavar="DIR|URL")
@click.argument("to", metavar="NUMBER")
@click.option("--var", "variables", multiple=True, metavar="NAME=VALUE", help="A call variable.")
@click.option("--greeting", metavar="TEXT", help="Replaces the service's greeting.")
@click.option("--voicemail", metavar="TEXT", help="The message for an answering machine.")
@click.option("--no-voicemail", is_flag=True, help="Hang up on an answering machine.")
@click.option("--idempotency-key", metavar="KEY", help="Running it again does not ring again.")
@click.option("--wait/--no-wait", default=True, help="With a URL, --no-wait prints the id at once.")
@click.option("--json", "as_json", is_flag=True, help="Print the call's state as JSON.")
@click.option("--service", metavar="NAME", help="Which service, if the gateway has several.")
@click.option("--key", envvar="HOLDLESS_KEY", help="An API key or the operator key.")
@click.option("--host", default="127.0.0.1", help="With DIR: the address to listen on.")
@click.option("--port", default=0, type=PORT, help="With DIR: where Twilio's public_url leads.")
@click.option("--sip-port", default=0, type=PORT, help="With DIR: 0 picks a free one.")
def command(**given: Any) -> None:
    """Have a service call a number or a sip: address, and report how it went.

    Exits with 3 if the call is busy, unanswered or failed.
    """
    options = DialOptions(**given)
    body = _body(options)
    with contextlib.redirect_stdout(sys.stderr):  # A tool may print.
        call = asyncio.run(_dial(options, body))
    disposition = (call.get("disposition") or call["state"]).replace("_", " ")
    line = f"{call['id']}  {disposition}" + (f" ({call['reason']})" if call.get("reason") else "")
    click.echo(json.dumps(call) if options.as_json else printable(line))
    if call.get("disposition") not in (None, *REACHED):
        sys.exit(NOT_REACHED)


def _body(options: DialOptions) -> dict[str, Any]:
    if bad := [each for each in options.variables if "=" not in each]:
        raise GatewayError(f"--var takes NAME=VALUE, not {bad[0][:64]!r}.")
    if options.no_voicemail and options.voicemail:
        raise GatewayError("Give --voicemail or --no-voicemail, not both.")
    return {
        "to": options.to,
        "variables": dict(each.split("=", 1) for each in options.variables),
        "greeting": options.greeting,
        "voicemail": False if options.no_voicemail else options.voicemail,
        "idempotency_key": options.idempotency_key or str(uuid.uuid4()),
    }


async def _dial(options: DialOptions, body: dict[str, Any]) -> dict[str, Any]:
    async with _gateway(options) as target:
        call = await place(target, body | {"service": target.service})
        if not options.wait:
            return call
        if call["state"] == "dialling":
            click.echo(printable(f"Calling {call['to']}, as {call['id']}."), err=True)
        return await follow(target, call)


@contextlib.asynccontextmanager
async def _gateway(options: DialOptions) -> AsyncIterator[Target]:
    if is_url(options.target):
        target = parse_target(options.target.rstrip("/").removesuffix("/v1/calls"))
        if target.protocol == "sip":
            raise GatewayError("Give the gateway's folder or web address first, then whom to call.")
        yield replace(target, service=options.service or target.service, key=options.key)
        return
    from gateway.cli.embedded import embed
    from gateway.service.loader import Needs, load_service

    if not options.wait:
        raise GatewayError("With a folder, this command holds the call, so it has to wait.")
    service = load_service(options.target, Needs.SERVE)
    by_sip = service.settings.outbound.route(service.settings.transports, options.to) == "sip"
    if service.settings.outbound.allow and not (by_sip or options.port):
        raise GatewayError("Twilio must reach this command: give the --port behind public_url.")
    sip_port = options.sip_port if by_sip else None
    async with embed(service, options.port, host=options.host, sip_port=sip_port) as target:
        yield target
