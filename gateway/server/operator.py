"""The operator's routes: list or search calls, read or follow one, and fetch its recording.

They read the records on disk, so any worker can answer for the calls of all.
"""

import asyncio
import contextlib
import json
from collections.abc import AsyncIterator, Mapping
from dataclasses import asdict
from pathlib import Path

from aiohttp import web

from gateway.admission.refusals import Refused
from gateway.admission.switchboard import Switchboard
from gateway.outbound.routes import status_of
from gateway.records import store
from gateway.records.causes import lacks_causes, with_inferred_causes
from gateway.records.reader import RecordReader, UnreadableRecord, find_calls
from gateway.records.search import BadQuery, Query

DEFAULT_PAGE, LARGEST_PAGE = 50, 500
PAGE_SECONDS = 2.0
WAITING_SECONDS = 10.0
FOLLOW_SECONDS = 0.15
POLLS_PER_KEEP_ALIVE = 60


def install(app: web.Application, switchboard: Switchboard) -> None:
    routes = OperatorRoutes(switchboard)
    app.router.add_get("/v1/calls", routes.calls)
    app.router.add_get("/v1/calls/{id}", routes.call)
    app.router.add_get("/v1/calls/{id}/events", routes.events)
    app.router.add_get("/v1/calls/{id}/audio", routes.audio)


class OperatorRoutes:
    def __init__(self, switchboard: Switchboard) -> None:
        self._switchboard = switchboard
        self._access = switchboard.access
        self._searching = asyncio.Lock()

    async def calls(self, request: web.Request) -> web.Response:
        folders = self._folders(request)
        limit = request.query.get("limit") or str(DEFAULT_PAGE)
        if not (limit.isdecimal() and len(limit) < 9 and 1 <= int(limit) <= LARGEST_PAGE):
            raise Refused("bad_request", f"limit must be a number from 1 to {LARGEST_PAGE}.")
        before = request.query.get("before")
        try:
            query = Query(request.query.get("q", ""))
        except BadQuery as error:
            raise Refused("bad_request", str(error)) from None

        def listing() -> str:
            page = find_calls(folders, query, int(limit), before, PAGE_SECONDS)
            return json.dumps({"calls": page.calls} | ({"next": page.next} if page.next else {}))

        async with self._turn_to_search() if query else contextlib.nullcontext():
            if request.transport is None:  # Whoever asked has typed on, or left.
                raise web.HTTPRequestTimeout
            return web.json_response(text=await asyncio.to_thread(listing))

    async def call(self, request: web.Request) -> web.Response:
        try:
            reader = RecordReader(await self._path(request))
        except Refused:
            # A call that is ringing has no record yet, and the key that placed it may open none.
            if status := await status_of(request, self._switchboard):
                return web.json_response(asdict(status))
            raise
        try:
            body = await asyncio.to_thread(_body, reader, request.query)
        except UnreadableRecord as error:
            raise Refused("unknown_call", str(error)) from None
        return web.json_response(text=body)

    async def events(self, request: web.Request) -> web.StreamResponse:
        reader = RecordReader(await self._path(request))
        response = web.StreamResponse(
            headers={"Content-Type": "application/x-ndjson", "X-Accel-Buffering": "no"}
        )
        with contextlib.suppress(ConnectionError):
            await response.prepare(request)
            await _follow(reader, response)
        return response

    async def audio(self, request: web.Request) -> web.StreamResponse:
        path = store.recording_of(await self._path(request))
        if not await asyncio.to_thread(path.is_file):
            raise Refused("unknown_call", "That call has no recording.")
        return web.FileResponse(path, headers={"Content-Type": "audio/wav"})

    @contextlib.asynccontextmanager
    async def _turn_to_search(self) -> AsyncIterator[None]:
        """One at a time, since a search shares its process with live calls."""
        try:
            await asyncio.wait_for(self._searching.acquire(), WAITING_SECONDS)
        except TimeoutError:
            raise Refused("rate_limited", "Too many searches are under way. Try again.") from None
        try:
            yield
        finally:
            self._searching.release()

    def _folders(self, request: web.Request) -> list[Path]:
        name = request.query.get("service")
        services = self._access.operated(request)
        return [store.folder_of(each) for each in services if not name or each.name == name]

    async def _path(self, request: web.Request) -> Path:
        path = await asyncio.to_thread(store.find, self._folders(request), request.match_info["id"])
        if path is None:
            raise Refused("unknown_call", "There is no record of that call.")
        return path


def _body(reader: RecordReader, options: Mapping[str, str]) -> str:
    if options.get("events") == "0":
        return json.dumps(reader.summary())
    record = reader.whole()
    if options.get("causes") == "1" and lacks_causes(record["events"]):
        record |= {"events": with_inferred_causes(record["events"]), "causes": "inferred"}
    return json.dumps(record)


async def _follow(reader: RecordReader, response: web.StreamResponse) -> None:
    polls = 0
    while True:
        events, live = await asyncio.to_thread(reader.news)
        if events or polls % POLLS_PER_KEEP_ALIVE == 0:
            lines = "\n".join(json.dumps(event) for event in events)
            await response.write(f"{lines}\n".encode())
        if not live:
            return
        polls += 1
        await asyncio.sleep(FOLLOW_SECONDS)
