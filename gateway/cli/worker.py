"""`holdless worker`."""

import sys
from pathlib import Path

import click

from gateway.cli.options import drain_option, log_level_option


@click.command("worker", context_settings={"show_default": True})
@click.argument("folder", metavar="DIR", type=Path)
@click.option(
    "--max-steps", default=500, type=click.IntRange(1), help="Model and tool calls at once."
)
@drain_option(default="30s", help="How long steps may go on after SIGTERM.")
@log_level_option
def command(folder: Path, max_steps: int, drain: float, log_level: str) -> None:
    """Run a service's subagents for Temporal."""
    import asyncio

    from gateway.errors import GatewayError
    from gateway.server.logs import LogSettings, configure_logging
    from gateway.service.loader import Needs, load_service
    from subagents.runs.engines import require_temporal

    service = load_service(folder, Needs.TEXT)
    if service.settings.runs.engine != "temporal":
        raise GatewayError(
            f"The service {service.name} needs no worker: its runs.engine is not temporal."
        )
    require_temporal()
    from gateway.runtime.worker import work

    configure_logging(LogSettings(log_level, as_json=not sys.stderr.isatty()))
    asyncio.run(work(service, max_steps, drain, click.echo))
