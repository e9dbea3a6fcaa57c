"""`holdless test`."""

import asyncio
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from gateway.errors import GatewayError
from gateway.scripts import report
from gateway.scripts.comparison import Comparison
from gateway.scripts.files import Script, check_names, read_scripts
from gateway.scripts.junit import junit
from gateway.scripts.model_names import default_judge, no_judge, unfit
from gateway.scripts.results import ScriptResult
from gateway.scripts.saved import read_run, saved_run
from gateway.service.faults import Faults, quoted, suggestion
from gateway.service.loader import Needs, load_service, service_folder
from gateway.service.types import Service

MAX_REPEATS = 1000
_FILE = click.Path(path_type=Path)


@click.command("test")
@click.argument("folder", metavar="DIR", type=_FILE)
@click.argument("names", metavar="[SCRIPT]...", nargs=-1)
@click.option("--audio", is_flag=True, help="Speak each turn, through recognition and synthesis.")
@click.option(
    "--repeat",
    default=1,
    type=click.IntRange(1, MAX_REPEATS),
    help="Play each script this many times, and give its pass rate.",
)
@click.option(
    "--pass-rate",
    default=1.0,
    type=click.FloatRange(0, 1),
    help="The share of its calls that each script must pass.",
)
@click.option("--caller", metavar="MODEL", help="The model that plays simulated callers.")
@click.option("--judge", metavar="MODEL", help="The model that judges, whatever the scripts say.")
@click.option("--save", type=_FILE, help="Write the run's counts, timing and cost here, as JSON.")
@click.option("--compare", type=_FILE, help="Compare with a saved run. A worse script fails.")
@click.option("--junit", "xml", type=_FILE, help="Write JUnit XML here.")
@click.option("-v", "--verbose", is_flag=True, help="Show the calls that pass, too.")
def command(
    folder: Path,
    names: tuple[str, ...],
    *,
    audio: bool,
    caller: str | None,
    judge: str | None,
    save: Path | None,
    compare: Path | None,
    xml: Path | None,
    **options: Any,
) -> None:
    """Run the scripted conversations in DIR/tests, or those that are named."""
    faults = Faults()
    existing = read_scripts(service_folder(folder), faults)
    faults.raise_any()
    scripts = _chosen(existing, names, folder)
    hears = audio or any(script.has_recordings for script in scripts)
    service = load_service(folder, Needs.SPOKEN_SCRIPTS if hears else Needs.SCRIPTS)
    scripts = _cast(scripts, service, caller, judge)
    earlier = read_run(compare) if compare else None
    if xml:
        _write(xml, b"")
    if save:
        _write(save, None)
    results = asyncio.run(_run(service, scripts, audio=audio, **options))
    run = saved_run(service.name, results, audio=audio)
    if xml:
        _write(xml, junit(service.name, results))
    if save:
        _write(save, f"{run.model_dump_json(indent=2)}\n".encode())
    passed = all(result.status == "pass" for result in results)
    if earlier:
        comparison = Comparison(earlier, run, [script.key for script in existing])
        click.echo("\n".join(comparison.lines()))
        passed = passed and "worse" not in comparison.changes().values()
    click.echo("\n".join(report.summary(results)))
    sys.exit(0 if passed else 1)


def _chosen(scripts: list[Script], names: Sequence[str], folder: Path) -> list[Script]:
    if not scripts:
        raise GatewayError(f"There are no scripted conversations in {folder / 'tests'}.")
    by_file = {script.key: script for script in scripts}
    stems = [name if name in by_file else Path(name).stem for name in names]
    for stem in stems:
        if stem not in by_file:
            raise GatewayError(f"There is no script {quoted(stem)}. {suggestion(stem, by_file)}")
    return [by_file[stem] for stem in stems] or scripts


def _cast(
    scripts: list[Script], service: Service, caller: str | None, judge: str | None
) -> list[Script]:
    """The scripts, checked against the service, each with the models that play and judge it."""
    for option, name in (("--caller", caller), ("--judge", judge)):
        if name and (problem := unfit(name, service, judges=option == "--judge")):
            raise GatewayError(f"{option}: {problem}")
    faults, cast = Faults(), []
    for script in scripts:
        file, plan = script.file, script.file.simulate
        models = {
            "judge_model": judge or file.judge_model or default_judge(service),
            "simulate": plan and plan.model_copy(update={"model": caller or plan.model}),
        }
        cast.append(replace(script, file=file.model_copy(update=models)))
        check_names(cast[-1], service, faults)
        if (judged := script.first_judged()) and not models["judge_model"]:
            faults.add(judged, no_judge(service))
    faults.raise_any()
    return cast


async def _run(
    service: Service, scripts: list[Script], *, verbose: bool, **options: Any
) -> list[ScriptResult]:
    from gateway.scripts.runner import run_scripts

    results = []
    async for result in run_scripts(service, scripts, **options):
        results.append(result)
        click.echo("\n".join(report.lines(result, verbose=verbose)))
    return results


def _write(path: Path, content: bytes | None) -> None:
    """With no content, only find out that it can be written: the file may hold an earlier run."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is not None:
            path.write_bytes(content)
            return
        existed = path.exists()
        path.open("ab").close()
        if not existed:
            path.unlink()
    except OSError as error:
        raise GatewayError(f"{path} cannot be written: {error.strerror}.") from None
