"""`holdless demo`."""

import asyncio
import contextlib
import sys

import click

from audio.settings import TtsSettings
from gateway.cli.embedded import embed
from gateway.cli.options import PORT
from gateway.client.dialogue import Dialogue
from gateway.client.phone import RATE, Event, Phone
from gateway.client.views import Timeline
from gateway.client.voice import synthesise
from gateway.errors import GatewayError
from gateway.service.loader import load_service
from gateway.service.starter import bundled

REQUEST = "How much money is in my checking account?"


@click.command("demo")
@click.option("--port", type=PORT, default=0, help="0 picks a free one.")
def command(port: int) -> None:
    """Serve the bundled bank on the embedded models, and place one spoken call.

    On a terminal it then stays up for yours.
    """
    asyncio.run(run_demo(port))


async def run_demo(port: int) -> None:
    click.echo("Starting the bank on the embedded models. The first start downloads them.")
    async with embed(load_service(bundled("bank")), port) as gateway:
        (request,) = await synthesise([REQUEST], TtsSettings(), RATE)
        timeline, kinds = Timeline(sys.stdout), set()

        def on_event(event: Event) -> None:
            kinds.add(event["type"])
            timeline.take(event)

        click.echo("A synthetic voice is calling it.\n")
        async with Dialogue(Phone(gateway.url, gateway.service, gateway.key), on_event) as dialogue:
            await dialogue.play(request)
        if "result" not in kinds:
            raise GatewayError("The demo's request was not answered.")
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            click.echo("\nTo place a call yourself, run `holdless demo` in a terminal.")
            return
        click.echo(f"\nYour turn: open {gateway.url} and press Call. Ctrl-C stops the bank.")
        with contextlib.suppress(asyncio.CancelledError):
            await asyncio.Event().wait()
