"""`holdless serve`."""

import sys
from pathlib import Path

import click

from gateway.cli.options import PORT, drain_option, log_level_option


@click.command("serve", context_settings={"show_default": True})
@click.argument("folders", metavar="DIR...", nargs=-1, required=True, type=Path)
@click.option("--host", default="127.0.0.1", help="Off loopback, every way in needs a credential.")
@click.option("--port", default=8080, type=PORT, help="The HTTP port; 0 picks a free one.")
@click.option("--sip-port", type=PORT, help="Take SIP calls on this UDP and TCP port.")
@click.option("--workers", default=1, type=click.IntRange(1, 256), help="Serving processes.")
@click.option(
    "--watch",
    is_flag=True,
    help="Reload a service when one of its files is saved.",
)
@click.option("--max-calls", type=click.IntRange(1), help="Calls at once, over all services.")
@drain_option(default="10m", help="How long calls may go on after SIGTERM.")
@log_level_option
@click.option(
    "--log-format",
    type=click.Choice(["json", "text"]),
    help="By default, text on a terminal and JSON elsewhere.",
)
@click.option("--log-transcripts", is_flag=True, help="Log what is said, masked as in records.")
def command(
    folders: tuple[Path, ...],
    host: str,
    port: int,
    sip_port: int | None,
    workers: int,
    watch: bool,
    max_calls: int | None,
    drain: float,
    log_level: str,
    log_format: str | None,
    log_transcripts: bool,
) -> None:
    """Answer calls.

    Each DIR is a service, or a folder of services. SIGHUP reloads them. SIGTERM or Ctrl-C lets
    calls finish. SIGQUIT or a second Ctrl-C hangs up.
    """
    from gateway.admission.hosting import check_distinct
    from gateway.admission.occupancy import Worker
    from gateway.cli.folders import service_folders
    from gateway.server.logs import LogSettings
    from gateway.server.process import ServeOptions, serve
    from gateway.server.saves import load_once_mended
    from gateway.server.workers import supervise
    from gateway.service.inputs import Inputs
    from gateway.service.loader import load_service

    if sip_port is not None and workers > 1 and not 0 < sip_port <= 65536 - workers:
        raise click.BadParameter(
            "name a port, with one more above it for each further worker.", param_hint="--sip-port"
        )
    found = service_folders(folders)
    watched = [Inputs(folder) for folder in found if watch]
    services = list(map(load_once_mended, watched) if watch else map(load_service, found))
    check_distinct(services)
    as_json = log_format == "json" if log_format else not sys.stderr.isatty()
    logs = LogSettings(log_level, as_json, log_transcripts)
    options = ServeOptions(found, host, port, sip_port, max_calls, drain, logs, watch=watch)
    if workers == 1:
        serve(options, services, Worker(), watched)
    else:
        supervise(options, [service.name for service in services], workers)
