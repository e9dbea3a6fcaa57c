"""`holdless loadtest`."""

import contextlib
import importlib.util
import json
import math
import os
import sys
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click
from rich.console import Console

from audio.settings import TtsSettings
from gateway.client.target import PROTOCOLS, Protocol, Target, is_url, parse_target
from gateway.client.wires.http import is_local
from gateway.errors import GatewayError
from gateway.loadtest import thresholds
from gateway.loadtest.figures import Figures, compared
from gateway.loadtest.generator import Load
from gateway.loadtest.launch import await_ready
from gateway.loadtest.loop import run_loop
from gateway.loadtest.report import terminal
from gateway.loadtest.report.page import page
from gateway.loadtest.rig import Rig, ServiceUnderTest, serve
from gateway.loadtest.scenario import MOST_CALLS, STANDARD, Scenario, read_scenario
from gateway.loadtest.search import most_calls
from gateway.loadtest.speech import Sounds, render
from gateway.loadtest.staging import TURN_TAKING
from gateway.loadtest.standins.workload import Workload
from gateway.service.loader import Needs, load_service
from subagents.durations import parse_duration

LONGEST_SECONDS = 6 * 3600
FIRST_TRY = 10
GATEWAY_WAIT_SECONDS = 120
FILE = click.Path(path_type=Path, dir_okay=False)


@dataclass(frozen=True, slots=True)
class LoadOptions:
    target: str
    calls: int
    baseline: int | None
    scenario: Path
    over: Protocol | None
    ramp: float | None
    rate: float | None
    duration: float | None
    processes: int
    search: bool
    threshold: tuple[str, ...]
    as_json: bool
    html: Path | None
    own_models: bool
    workers: int
    stand_ins: int | None
    service: str | None
    key: str | None
    public_url: str | None
    remote: bool


def seconds(text: str) -> float:
    length = 0 if text in ("0", "0s") else parse_duration(text)
    if length > LONGEST_SECONDS:
        raise ValueError("must be at most 6h")
    return length


@click.command("loadtest")
@click.argument("target", metavar="URL|DIR")
@click.option("--calls", type=click.IntRange(1, MOST_CALLS), help="Calls to place. 10 by default.")
@click.option(
    "--baseline",
    type=click.IntRange(1, MOST_CALLS),
    help="First measure so many calls, to compare with.",
)
@click.option(
    "--scenario",
    type=FILE,
    default=STANDARD,
    help="What callers do: a YAML file, or overload, busy-tools, huge-result or long-answer.",
)
@click.option("--over", type=click.Choice(PROTOCOLS), help="The protocol. By default, Twilio's.")
@click.option(
    "--ramp", type=seconds, metavar="DURATION", help="Start the calls evenly over this time."
)
@click.option("--rate", type=float, help="Or start this many a second, at random.")
@click.option(
    "--duration", type=seconds, metavar="DURATION", help="Keep each call talking for this long."
)
@click.option(
    "--processes", type=click.IntRange(1, 64), default=1, help="Processes that place calls."
)
@click.option("--search", is_flag=True, help="Find the most calls, up to --calls, that pass.")
@click.option(
    "--threshold", multiple=True, metavar="NAME=LIMIT", help="A limit, as in first_sound.p95=1s."
)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@click.option("--html", type=FILE, help="Write a report with plots.")
@click.option("--own-models", is_flag=True, help="DIR: use its providers, not the stand-ins.")
@click.option("--workers", type=click.IntRange(1, 64), default=1, help="DIR: gateway processes.")
@click.option(
    "--stand-ins", type=click.IntRange(1, 65535), help="URL: serve the stand-ins on this port."
)
@click.option("--service", help="URL: the service's name, or the number to dial.")
@click.option("--key", help="URL: the API key, Twilio auth token or SIP USER:PASSWORD.")
@click.option(
    "--public-url", envvar="PUBLIC_URL", help="URL: the address that Twilio signatures cover."
)
@click.option("--remote", is_flag=True, help="URL: allow a gateway on another machine.")
def command(**given: Any) -> None:
    """Place real-time calls, and report what the callers heard.

    Exits with 1 if a threshold is broken.
    """
    scenario = read_scenario(given["scenario"])
    given |= {name: given[name] or getattr(scenario, name) for name in ("calls", "baseline")}
    options, log = LoadOptions(**given), Console(stderr=True, markup=False, highlight=False)
    _check(options, scenario)
    limits = thresholds.gather(scenario.thresholds, options.threshold)
    figures = run_loop(_measure(options, scenario, limits, log))
    if options.as_json:
        click.echo(json.dumps(figures))
        terminal.show_verdict(log, figures)
    else:
        terminal.show(Console(markup=False, highlight=False), figures)
    if options.html:
        try:
            options.html.write_text(page(figures), encoding="utf-8")
        except OSError as error:
            raise GatewayError(f"Cannot write {options.html}: {error.strerror}.") from None
    sys.exit(0 if figures["passed"] else 1)


def _check(options: LoadOptions, scenario: Scenario) -> None:
    if scenario.neighbour and is_url(options.target):
        raise GatewayError("A scenario with a neighbour goes with a folder, not with a URL.")
    if options.rate is not None:
        if options.ramp is not None or options.search:
            raise GatewayError("--rate goes with neither --ramp nor --search.")
        if not options.calls / LONGEST_SECONDS <= options.rate < math.inf:
            raise GatewayError("--rate must be high enough to place every call within 6 hours.")
    if options.html and not options.html.parent.is_dir():
        raise GatewayError(f"There is no folder {options.html.parent} to write the report into.")
    if is_url(options.target) and (options.own_models or options.workers > 1):
        raise GatewayError("--own-models and --workers go with a folder, not with a URL.")
    if not is_url(options.target) and (options.stand_ins or options.key or options.service):
        raise GatewayError("--stand-ins, --key and --service go with a URL, not with a folder.")


async def _measure(
    options: LoadOptions, scenario: Scenario, limits: dict[str, float], log: Console
) -> Figures:
    runs: dict[int, Figures] = {}
    async with (_reach if is_url(options.target) else _start)(options, scenario, log) as rig:
        baseline = None
        if easier := options.baseline or (scenario.neighbour and options.calls):
            log.print(f"Measuring the baseline, with {easier} calls.")
            baseline = await rig.alone().run(
                Load(easier, duration=options.duration, processes=options.processes)
            )

        async def holds(calls: int) -> bool:
            load = Load(calls, options.ramp, options.rate, options.duration, options.processes)
            with terminal.progress(log, calls) as on_progress:
                figures = await rig.run(load, on_progress)
            figures = compared(figures, baseline) if baseline else figures
            runs[calls] = thresholds.check(figures, limits)
            if options.search:
                log.print(f"{calls} calls: {'held' if runs[calls]['passed'] else 'failed'}")
            return bool(runs[calls]["passed"])

        if not options.search:
            await holds(options.calls)
            return runs[options.calls]
        most = await most_calls(holds, FIRST_TRY, options.calls)
    tried = [
        {"calls": calls, "passed": run["passed"], "first_sound_p95": run["first_sound"]["p95"]}
        for calls, run in runs.items()
    ]
    return runs[most or min(runs)] | {"search": {"most_calls": most, "runs": tried}}


@contextlib.asynccontextmanager
async def _start(options: LoadOptions, scenario: Scenario, log: Console) -> AsyncIterator[Rig]:
    service = load_service(options.target, Needs.CALL if options.own_models else Needs.NOTHING)
    names = dict.fromkeys([service.name, *(a.service for a in service.catalog.agents.values())])
    models = {*service.settings.models, *(key.partition("/")[2] for key in service.catalog.models)}
    subject = ServiceUnderTest(
        [service.folder.resolve().with_name(name) for name in names],
        sorted(models),
        options.over or ("realtime" if options.own_models else "twilio"),
        options.own_models,
        options.workers,
        service.settings.speech.stt.model_dump(include=TURN_TAKING),
    )
    sounds = await _sounds(options, scenario, log, real=options.own_models)
    log.print(f"Starting {service.name} on {'its models' if options.own_models else 'stand-ins'}.")
    async with serve(subject, scenario, sounds) as rig:
        await rig.warm_up()
        yield rig


@contextlib.asynccontextmanager
async def _reach(options: LoadOptions, scenario: Scenario, log: Console) -> AsyncIterator[Rig]:
    target = _target(options)
    sounds = await _sounds(options, scenario, log, real=not options.stand_ins)
    if not options.stand_ins:
        yield Rig(target, scenario, sounds)
        return
    workload = Workload(scenario, sounds, options.stand_ins)
    async with workload.stand_ins as stand_ins:
        log.print(f"The stand-ins are at {stand_ins.url}.")
        if target.protocol != "sip" and (
            why := await await_ready(target.url, GATEWAY_WAIT_SECONDS)
        ):
            raise GatewayError(f"The gateway at {target.url} is not ready: {why}")
        yield Rig(target, scenario, sounds, workload)


def _target(options: LoadOptions) -> Target:
    target = parse_target(options.target)
    protocol = options.over or target.protocol
    if (protocol == "sip") != (target.protocol == "sip"):
        raise GatewayError("SIP, and only SIP, takes an address such as sip:desk@127.0.0.1:5060.")
    if not is_local(target.url) and not options.remote:
        raise GatewayError(f"{target.url} is not on this machine. If it is yours, add --remote.")
    variable = "TWILIO_AUTH_TOKEN" if protocol == "twilio" else "HOLDLESS_KEY"
    return replace(
        target,
        protocol=protocol,
        service=options.service or target.service,
        key=options.key or os.environ.get(variable),
        public_url=options.public_url,
    )


async def _sounds(options: LoadOptions, scenario: Scenario, log: Console, *, real: bool) -> Sounds:
    voice = scenario.voice
    if real and not voice and not all(s.file for turn in scenario.turns for s in turn.speeches):
        if importlib.util.find_spec("piper"):
            voice = TtsSettings()
        else:
            log.print(
                "Callers will babble, which no real recogniser understands. For words, give the "
                "scenario a `voice` or files, or install the `local` extra."
            )
    return await render(scenario, options.scenario.parent, voice)
