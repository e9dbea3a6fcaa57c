"""`holdless test`."""

import asyncio
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from gateway.errors import GatewayError
from gateway.scripts.files import Script, check_names, read_scripts
from gateway.scripts.report import ScriptOutcome, junit
from gateway.service.faults import Faults, quoted, suggestion
from gateway.service.loader import Needs, load_service, service_folder
from gateway.service.types import Service


@click.command("test")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("names", metavar="[SCRIPT]...", nargs=-1)
@click.option("--audio", is_flag=True, help="Speak each turn, through recognition and synthesis.")
@click.option("--junit", "report", type=click.Path(path_type=Path), help="Write JUnit XML here.")
@click.option("-v", "--verbose", is_flag=True, help="Show the calls that pass, too.")
def command(
    folder: Path, names: tuple[str, ...], audio: bool, report: Path | None, verbose: bool
) -> None:
    """Run the scripted conversations in DIR/tests, or those that are named."""
    faults = Faults()
    scripts = read_scripts(service_folder(folder), faults)
    faults.raise_any()
    scripts = _chosen(scripts, names, folder)
    hears = audio or any(script.has_recordings for script in scripts)
    service = load_service(folder, Needs.CALL if hears else Needs.TEXT)
    for script in scripts:
        check_names(script, service, faults)
    faults.raise_any()
    if report:
        _write(report, b"")
    outcomes = asyncio.run(_run(service, scripts, audio, verbose))
    if report:
        _write(report, junit(service.name, outcomes))
    failed = sum(bool(outcome.faults) for outcome in outcomes)
    click.echo(f"{len(outcomes) - failed} passed, {failed} failed.")
    sys.exit(1 if failed else 0)


def _chosen(scripts: list[Script], names: Sequence[str], folder: Path) -> list[Script]:
    if not scripts:
        raise GatewayError(f"There are no scripted conversations in {folder / 'tests'}.")
    by_file = {script.node.file.stem: script for script in scripts}
    stems = [name if name in by_file else Path(name).stem for name in names]
    for stem in stems:
        if stem not in by_file:
            raise GatewayError(f"There is no script {quoted(stem)}. {suggestion(stem, by_file)}")
    return [by_file[stem] for stem in stems] or scripts


async def _run(
    service: Service, scripts: list[Script], audio: bool, verbose: bool
) -> list[ScriptOutcome]:
    from gateway.scripts.runner import run_scripts

    outcomes = []
    async for outcome in run_scripts(service, scripts, audio=audio):
        outcomes.append(outcome)
        click.echo("\n".join(outcome.lines(verbose=verbose)))
    return outcomes


def _write(report: Path, content: bytes) -> None:
    try:
        report.parent.mkdir(parents=True, exist_ok=True)
        report.write_bytes(content)
    except OSError as error:
        raise GatewayError(f"{report} cannot be written: {error.strerror}.") from None
