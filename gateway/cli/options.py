"""Options that several commands take."""

from functools import partial

import click

from subagents.durations import parse_duration

PORT = click.IntRange(0, 65535)

drain_option = partial(click.option, "--drain", type=parse_duration, metavar="DURATION")
log_level_option = click.option(
    "--log-level",
    default="info",
    type=click.Choice(["debug", "info", "warning", "error"]),
    help="For Holdless's own messages.",
)
