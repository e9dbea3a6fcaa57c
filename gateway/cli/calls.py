"""`holdless calls`."""

import json
import time
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from gateway.cli.folders import service_folders
from gateway.client.views import printable
from gateway.errors import GatewayError
from gateway.records import store
from gateway.records.reader import RecordReader, list_calls
from gateway.service.loader import Needs, load_service

FOLLOW_SECONDS = 0.2

Json = dict[str, Any]


@click.command("calls")
@click.argument("source", metavar="DIR|FILE", type=Path)
@click.argument("call_id", metavar="[CALL]", required=False)
@click.option("--limit", default=20, type=click.IntRange(1), help="How many calls to list.")
@click.option("--paced", is_flag=True, help="Replay at the speed of the call.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def command(source: Path, call_id: str | None, limit: int, paced: bool, as_json: bool) -> None:
    """List a service's calls, or replay one.

    CALL is an id from the list, or `last`. A call that is still live is followed to its end.
    """
    if source.is_file():
        _replay(source, paced=paced, as_json=as_json)
        return
    services = [load_service(folder, Needs.NOTHING) for folder in service_folders([source])]
    folders = [store.folder_of(service) for service in services]
    if call_id is None:
        _list(list_calls(folders, limit), folders, as_json=as_json)
        return
    if call_id == "last":
        call_id = next((call["id"] for call in list_calls(folders, limit)), call_id)
    if not (path := store.find(folders, call_id)):
        raise GatewayError(f"There is no record of the call {call_id!r} in {_places(folders)}.")
    _replay(path, paced=paced, as_json=as_json)


def _list(calls: Sequence[Json], folders: Sequence[Path], *, as_json: bool) -> None:
    if not calls:
        click.echo(f"There are no calls in {_places(folders)}.", err=True)
    for call in calls:
        click.echo(json.dumps(call) if as_json else printable(_call_line(call)))


def _replay(path: Path, *, paced: bool, as_json: bool) -> None:
    began = time.monotonic()
    for event in _events(path, titled=not as_json):
        if paced:
            time.sleep(max(0, began + event["t"] - time.monotonic()))
        if as_json:
            click.echo(json.dumps(event))
        elif line := _event_line(event):
            click.echo(printable(line))
    if not as_json and store.recording_of(path).is_file():
        click.echo(f"Recording: {store.recording_of(path)}")


def _events(path: Path, *, titled: bool) -> Iterator[Json]:
    reader = RecordReader(path)
    summary = reader.summary()
    if titled:
        click.echo(printable(_call_line(summary)))
    while True:
        events, live = reader.news()
        yield from events
        if not live:
            return
        time.sleep(FOLLOW_SECONDS)


def _call_line(call: Json) -> str:
    started = datetime.fromisoformat(call["started"]).astimezone()
    minutes, seconds = divmod(round(call["seconds"]), 60)
    ending = {"live": "live", "cut": "cut short"}.get(call["state"], call["reason"])
    if call.get("outcome"):
        ending = f"called out: {call['outcome']} ({ending})"
    who = f"{call['service']}  {call['transport']:8}  {call['caller'] or '-':12}"
    return f"{call['id']}  {started:%Y-%m-%d %H:%M:%S}  {minutes:3}:{seconds:02}  {who}  {ending}"


def _event_line(event: Json) -> str | None:
    rest = dict(event)
    t, kind = rest.pop("t"), rest.pop("type")
    if kind in ("caller_started", "caller_stopped", "answered", "timing", "usage"):
        return None
    if kind == "speech_ended":
        return (
            f"{t:7.2f}  {'cut off':15}  heard: {rest.get('text', '')}" if rest.get("cut") else None
        )
    said = [str(rest[name]) for name in ("what", "text", "status", "outcome") if rest.get(name)]
    if rest.get("arguments"):
        said.append(json.dumps(rest["arguments"], ensure_ascii=False))
    if rest.get("reason"):
        said.append(f"({rest['reason']})")
    if rest.get("wait"):
        said.append(f"(after {rest['wait']:.2f} s)")
    tool = [f"[{rest['tool']}]"] if rest.get("tool") else []
    return f"{t:7.2f}  {kind.replace('_', ' '):15}  {' '.join(tool + said)}".rstrip()


def _places(folders: Sequence[Path]) -> str:
    return " or ".join(map(str, folders))
