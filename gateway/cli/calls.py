"""`holdless calls`."""

import json
import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from gateway.call.events import AGENT_SPEECH
from gateway.cli import record_text
from gateway.cli.folders import service_folders
from gateway.client.wording import printable
from gateway.errors import GatewayError
from gateway.records import causes, store
from gateway.records.lines import Json
from gateway.records.reader import RecordReader, find_calls, list_calls
from gateway.records.search import Query
from gateway.service.loader import Needs, load_service
from gateway.service.types import Service
from holdless.language import fold

FOLLOW_SECONDS = 0.2
LATEST_CALLS = 20
"""Ids sort only to the second, so the last call is looked for among several."""


@dataclass(frozen=True, slots=True)
class CallsOptions:
    source: Path
    call_id: str | None
    search: str | None
    limit: int
    before: str | None
    why: str | None
    requests: bool
    paced: bool
    to_test: bool
    as_json: bool


@click.command("calls")
@click.argument("source", metavar="DIR|FILE", type=Path)
@click.argument("call_id", metavar="[CALL]", required=False)
@click.option(
    "--search",
    metavar="WORDS",
    help="List the calls whose speech, caller, id, tools or outcome has all these words.",
)
@click.option("--limit", default=20, type=click.IntRange(1), help="How many calls to list.")
@click.option(
    "--before", metavar="CALL", help="List the calls before this id, or a day such as 20260302."
)
@click.option(
    "--why",
    metavar="WORDS|TIME",
    help="Show what led to the agent's line with these words or time, or came of the caller's.",
)
@click.option("--requests", is_flag=True, help="Show each recorded model request in full.")
@click.option("--paced", is_flag=True, help="Replay at the speed of the call.")
@click.option("--to-test", is_flag=True, help="Print the call as a script for `holdless test`.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def command(**given: Any) -> None:
    """List or search a service's calls, or replay or explain one.

    CALL is an id from the list, or `last`. A live call is followed to its end.
    """
    options = CallsOptions(**given)
    is_file = options.source.is_file()
    _check(options, is_file=is_file)
    if is_file:
        _show(options.source, options)
        return
    services = [load_service(each, Needs.NOTHING) for each in service_folders([options.source])]
    folders = [store.folder_of(service) for service in services]
    if (call_id := options.call_id) is None:
        _list(folders, options)
        return
    if call_id == "last":
        call_id = next((call["id"] for call in list_calls(folders, LATEST_CALLS)), call_id)
    if not (path := store.find(folders, call_id)):
        raise GatewayError(f"There is no record of the call {call_id!r} in {_places(folders)}.")
    if options.to_test:
        _print_script(path, services[folders.index(path.parent.parent)])
    else:
        _show(path, options)


def _check(options: CallsOptions, *, is_file: bool) -> None:
    one_call = is_file or options.call_id is not None
    if options.to_test and (is_file or not one_call):
        raise GatewayError("--to-test needs a service's folder and a call, as in `DIR last`.")
    if options.to_test and (options.why is not None or options.as_json):
        raise GatewayError("--to-test prints a script, so it goes with neither --why nor --json.")
    if not one_call and (options.why is not None or options.requests):
        raise GatewayError("--why and --requests need a call, as in `DIR last`.")
    if one_call and (options.search is not None or options.before):
        raise GatewayError("--search and --before are for the list, so name a folder and no call.")


def _list(folders: Sequence[Path], options: CallsOptions) -> None:
    page = find_calls(folders, Query(options.search or ""), options.limit, options.before)
    if not page.calls:
        which = f"calls with {options.search!r}" if options.search else "calls"
        click.echo(f"There are no {which} in {_places(folders)}.", err=True)
    if options.as_json or not _is_for_a_person():
        _print(map(json.dumps if options.as_json else record_text.row, page.calls))
        return
    for call in page.calls:
        _print(record_text.call_lines(call))
    if page.next:
        click.echo(f"For earlier calls, add --before {page.next}", err=True)


def _is_for_a_person() -> bool:
    return sys.stdout.isatty()


def _show(path: Path, options: CallsOptions) -> None:
    reader = RecordReader(path)
    if options.why is not None:
        _explain(reader.whole()["events"], options.why, options)
        return
    summary, began = reader.summary(), time.monotonic()
    if not options.as_json:
        _print([record_text.title(summary)])
    unended: dict[str, Json] = {}
    recorded_requests = False
    for event in _follow(reader):
        if options.paced:
            time.sleep(max(0, began + event["t"] - time.monotonic()))
        _print_event(event, options)
        recorded_requests |= event["type"] == "model_exchange"
        if event["type"] == "job_started":
            unended[str(event.get("job"))] = event
        elif event["type"] == "job_ended":
            unended.pop(str(event.get("job")), None)
    if options.as_json:
        return
    _print(f"The record does not say how {job.get('tool')} ended." for job in unended.values())
    _print(record_text.closing_lines(reader.summary()))
    if store.recording_of(path).is_file():
        click.echo(f"Recording: {store.recording_of(path)}")
    if options.requests and not recorded_requests:
        note = "This record has no model requests. They are kept with `records.model_requests`."
        click.echo(note, err=True)


def _follow(reader: RecordReader) -> Iterator[Json]:
    while True:
        events, live = reader.news()
        yield from events
        if not live:
            return
        time.sleep(FOLLOW_SECONDS)


def _explain(events: list[Json], wanted: str, options: CallsOptions) -> None:
    if causes.lacks_causes(events):
        events = causes.with_inferred_causes(events)
        click.echo("This record holds no causes. These are inferred from jobs and order.", err=True)
    for number, line in enumerate(_lines_meant(events, wanted)):
        if line["type"] in AGENT_SPEECH:
            heading, chain = "Why it said", [*causes.causes_of(line, events), line]
        else:
            heading, chain = "What came of", [line, *causes.effects_of(line, events)]
        if options.as_json:
            _print([json.dumps({"line": line, "events": chain})])
            continue
        _print([""] * bool(number) + [f'{heading} "{line.get("text")}"'])
        for event in chain:
            _print_event(event, options)


def _lines_meant(events: Iterable[Json], wanted: str) -> list[Json]:
    said = [each for each in events if each["type"] in (*AGENT_SPEECH, *causes.TURNS)]
    phrase = " ".join(fold(wanted).split())
    time_meant = f"{float(phrase):.2f}" if re.fullmatch(r"[0-9]+\.[0-9]+", phrase) else None
    lines = [each for each in said if f"{each['t']:.2f}" == time_meant]
    lines = lines or [each for each in said if phrase and phrase in fold(str(each.get("text")))]
    if not lines:
        raise GatewayError(
            f"No line of that call has {wanted!r}. Give words from one sentence, or its time."
        )
    return lines


def _print_script(path: Path, service: Service) -> None:
    from gateway.scripts.from_record import script_from

    draft = script_from(RecordReader(path).whole(), service)
    click.echo(draft.text, nl=False)
    for note in draft.notes:
        click.echo(printable(note), err=True)


def _print_event(event: Json, options: CallsOptions) -> None:
    if options.as_json:
        click.echo(json.dumps(event))
    else:
        _print(record_text.event_lines(event, requests=options.requests))


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(printable(line))


def _places(folders: Sequence[Path]) -> str:
    return " or ".join(map(str, folders))
