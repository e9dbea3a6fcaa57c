"""`holdless livekit`."""

import os
import re
from pathlib import Path

import click

from gateway.cli.options import PORT, drain_option
from gateway.errors import GatewayError

VARIABLES = ("LIVEKIT_URL", "LIVEKIT_API_KEY", "LIVEKIT_API_SECRET")


@click.command("livekit", context_settings={"show_default": True})
@click.argument("folder", metavar="DIR", type=Path)
@click.option("--agent-name", help="The name to dispatch to. By default, the service's.")
@click.option("--every-room", is_flag=True, help="Join each new room, with no dispatch.")
@click.option("--host", default="127.0.0.1", help="Where probes, metrics and the page are served.")
@click.option("--port", default=8080, type=PORT, help="Their port.")
@drain_option(default="10m", help="How long calls may go on after SIGTERM.")
def command(
    folder: Path, agent_name: str | None, every_room: bool, host: str, port: int, drain: float
) -> None:
    """Answer calls in LiveKit rooms, as an agent worker.

    Reads LIVEKIT_URL, LIVEKIT_API_KEY and LIVEKIT_API_SECRET from the environment or DIR/.env.
    """
    from gateway.service.loader import load_service

    if agent_name and every_room:
        raise click.UsageError("Give --agent-name or --every-room, not both.")
    service = load_service(folder)
    url, key, secret = _credentials(folder)

    from gateway.admission.occupancy import Worker
    from gateway.server.logs import LogSettings
    from gateway.server.process import ServeOptions, serve
    from gateway.transports.livekit.worker import Cluster

    cluster = Cluster(url, key, secret, "" if every_room else agent_name or service.name)
    logs = LogSettings(as_json=not os.isatty(2))
    options = ServeOptions(
        [folder], host, port, None, None, drain, logs, transports=(cluster.install,)
    )
    serve(options, [service], Worker())


def _credentials(folder: Path) -> list[str]:
    from gateway.service.environment import Environment
    from gateway.service.faults import Faults

    environment = Environment(os.environ, [folder], Faults())
    unset: list[str] = []
    values = [environment.expand(f"${{{name}}}", unset) for name in VARIABLES]
    if unset:
        raise GatewayError(f"To reach LiveKit, set {', '.join(unset)}.")
    if not re.match(r"(ws|http)s?://\w", values[0]):
        raise GatewayError("LIVEKIT_URL must start with wss:// or ws://.")
    return values
