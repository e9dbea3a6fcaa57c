"""`holdless call`."""

import asyncio
import contextlib
import sys
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from audio.files import read_sound, write_wav
from audio.sound import Sound
from gateway.client.chat import chat
from gateway.client.dialogue import Dialogue
from gateway.client.phone import RATE, Phone
from gateway.client.target import Target, is_url, parse_target
from gateway.client.views import JsonLines, Timeline, View
from gateway.errors import GatewayError


@dataclass(frozen=True, slots=True)
class CallOptions:
    target: str
    turns: list[str | Path]
    record: Path | None
    as_json: bool
    service: str | None
    key: str | None
    caller: str


class CallCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Merge `--say` and `--audio` into `turns`, in the order in which they were given."""
        _, _, order = self.make_parser(ctx).parse_args(list(args))
        rest = super().parse_args(ctx, args)
        given = {name: iter(ctx.params.pop(name, ())) for name in ("say", "audio")}
        ctx.params["turns"] = [next(given[each.name]) for each in order if each.name in given]
        return rest


@click.command("call", cls=CallCommand)
@click.argument("target", metavar="DIR|URL")
@click.option("--say", multiple=True, metavar="TEXT", help="A typed turn.")
@click.option(
    "--audio", multiple=True, type=Path, metavar="FILE", help="A spoken turn, from any audio file."
)
@click.option("--record", type=Path, metavar="FILE", help="Write both sides as a stereo WAV.")
@click.option("--json", "as_json", is_flag=True, help="Print one event a line.")
@click.option("--service", help="Which service, if the gateway has several.")
@click.option("--key", envvar="HOLDLESS_KEY", help="An API key or the operator key.")
@click.option("--from", "caller", default="", metavar="NUMBER", help="The caller's number.")
def command(**given: Any) -> None:
    """Call a service, one turn per option. With no turn, chat in the terminal.

    Each turn waits for the last one's answer.
    """
    options = CallOptions(**given)
    turns = [(turn, _prepare(turn)) for turn in options.turns]
    if options.record and (options.record.is_dir() or not options.record.parent.is_dir()):
        raise GatewayError(
            f"Cannot record to {options.record}: name a file in a folder that exists."
        )
    view = (JsonLines if options.as_json else Timeline)(sys.stdout)
    # A tool that prints must not break into the events.
    with contextlib.redirect_stdout(sys.stderr), contextlib.closing(view):
        asyncio.run(_call(options, turns, view))


def _prepare(turn: str | Path) -> str | Sound:
    if isinstance(turn, Path):
        return read_sound(turn, RATE)
    if not turn.strip():
        raise GatewayError("--say needs some words.")
    return turn.encode(errors="replace").decode()


async def _call(
    options: CallOptions, turns: list[tuple[str | Path, str | Sound]], view: View
) -> None:
    async with _gateway(options) as target:
        phone = Phone(
            target.url,
            target.service,
            target.key,
            caller=options.caller,
            text_only=not turns and not options.record,
            records=bool(options.record),
        )
        try:
            async with Dialogue(phone, view.take) as dialogue:
                await (_take(dialogue, turns) if turns else _chat(dialogue))
        finally:
            if options.record and phone.socket:
                write_wav(options.record, *phone.recording())


async def _take(dialogue: Dialogue, turns: list[tuple[str | Path, str | Sound]]) -> None:
    for number, (given, turn) in enumerate(turns, 1):
        if dialogue.ended:
            click.echo(f"The call ended before turn {number}.", err=True)
            return
        if isinstance(turn, str):
            dialogue.type(turn)
            await dialogue.await_answer()
        elif not await dialogue.play(turn):
            click.echo(f"No words were heard in {given}.", err=True)


async def _chat(dialogue: Dialogue) -> None:
    if sys.stdin.isatty():
        click.secho("Type to talk. Ctrl-D hangs up.", dim=True, err=True)
    await chat(dialogue)


@contextlib.asynccontextmanager
async def _gateway(options: CallOptions) -> AsyncIterator[Target]:
    if is_url(options.target):
        target = parse_target(options.target)
        if target.protocol == "sip":
            raise GatewayError("`call` needs the gateway's web address, as http://127.0.0.1:8080.")
        yield replace(target, service=options.service or target.service, key=options.key)
        return
    from gateway.service.loader import Needs, load_service

    service = load_service(options.target, Needs.CALL)
    from gateway.cli.embedded import embed, patient

    async with embed(service if options.turns else patient(service)) as target:
        yield target
