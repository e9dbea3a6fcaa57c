"""How the jobs that a caller left behind really ended."""

import asyncio
import contextlib
import math
from collections.abc import Iterator
from typing import Any

from aiohttp import web

from gateway.admission import receipts
from gateway.admission.refusals import Refused
from gateway.admission.switchboard import Switchboard
from gateway.admission.unrecorded import UNRECORDED
from gateway.records import store
from gateway.records.reader import RecordReader, UnreadableRecord
from gateway.service.types import Manners, Service

RECEIPT_HEADER = "Holdless-Receipt"

Json = dict[str, Any]


async def ending(request: web.Request, switchboard: Switchboard) -> web.Response:
    """`since` is the time of the last event that the caller got."""
    call_id, since = request.match_info["id"], _seconds(request.query.get("since", "0"))
    service, operator = _asker(request, switchboard, call_id)
    if service.settings.records.enabled:
        events, live = await asyncio.to_thread(_recorded, service, call_id)
    else:
        events, live = request.app[UNRECORDED].events(service.name, call_id), True
    if not events:
        raise Refused("unknown_call", "Nothing is known of that call.")
    ended = any(event["type"] == "call_ended" for event in events)
    more = live and (not ended or any(end is None for _, end in _jobs(events)))
    jobs = list(_left_behind(service, events, since, live=live, operator=operator))
    missed = {"events": [event for event in events if event["t"] >= since]} if operator else {}
    return web.json_response({"jobs": jobs, "more": more} | missed)


def _asker(request: web.Request, switchboard: Switchboard, call_id: str) -> tuple[Service, bool]:
    """The call's service, and whether its operator is asking."""
    name, receipt = request.query.get("service"), request.headers.get(RECEIPT_HEADER, "")
    with contextlib.suppress(Refused):
        visitor = switchboard.access.caller(request, name)
        if visitor.operator or not visitor.service.settings.access.api_keys:
            return visitor.service, visitor.operator
    for service in switchboard.services:
        if receipts.fits(receipt, service, call_id):
            return service, False
    raise Refused("unauthorized", "The call's receipt or the operator key is required.")


def _seconds(text: str) -> float:
    with contextlib.suppress(ValueError):
        if math.isfinite(seconds := float(text)):
            return seconds
    raise Refused("bad_request", "since must be a number of seconds.")


def _recorded(service: Service, call_id: str) -> tuple[list[Json], bool]:
    with contextlib.suppress(UnreadableRecord):
        if path := store.find([store.folder_of(service)], call_id):
            return RecordReader(path).news()
    return [], False


def _jobs(events: list[Json]) -> list[tuple[Json, Json | None]]:
    """Each job's start, with its end if it has come."""
    ends = {event["job"]: event for event in events if event["type"] == "job_ended"}
    return [(each, ends.get(each["job"])) for each in events if each["type"] == "job_started"]


def _left_behind(
    service: Service, events: list[Json], since: float, *, live: bool, operator: bool
) -> Iterator[Json]:
    """The jobs whose end the caller was not told."""
    got = [event for event in events if event["t"] <= since]
    answered = max((event["t"] for event in got if event["type"] == "answered"), default=-1.0)
    told = {event.get("job") for event in got if event["type"] == "result"}
    for start, end in _jobs(events):
        manners = _manners(service, start["tool"])
        is_news = start["job"] not in told and (end is None or end["t"] > answered)
        if not is_news or manners.when == "silent":
            continue
        status = "working" if live and not end else "unknown"
        job: Json = {"topic": manners.topic, "status": status}
        if end and end["status"] != "detached":
            job |= {"status": end["status"], "changed": _changed(end)}
        if operator:
            # A result that was never spoken has passed no guardrail, so the public is not shown it.
            job |= {"tool": start["tool"], "text": end and end.get("text")}
        yield job


def _manners(service: Service, tool: str) -> Manners:
    speakers = service.speakers.values()
    return next((each.manners[tool] for each in speakers if tool in each.manners), Manners())


def _changed(end: Json) -> str:
    """Whether the job changed anything: yes, maybe or no."""
    writes = end.get("writes") or []  # The record cuts a long list short, with a mark.
    is_certain = any(isinstance(write, dict) and write.get("certain") for write in writes)
    return "yes" if is_certain else "maybe" if writes else "no"
