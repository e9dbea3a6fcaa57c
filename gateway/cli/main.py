"""The command group. Each command loads only when it is used, so that `check` starts quickly."""

import importlib
import sys

import click

from gateway.errors import EXPLAINED

COMMANDS = (
    "demo",
    "init",
    "serve",
    "call",
    "dial",
    "calls",
    "check",
    "route",
    "docs",
    "test",
    "loadtest",
    "worker",
    "livekit",
)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"gateway.cli.{cmd_name}").command
        return command


@click.group(cls=Commands)
@click.version_option(package_name="holdless")
def holdless() -> None:
    """A voice agent gateway that never puts the caller on hold."""


def main() -> None:
    try:
        holdless()
    except EXPLAINED as error:
        click.echo(str(error), err=True)
        sys.exit(1)
