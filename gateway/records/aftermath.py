"""What follows a service's calls: the outcome, then the hook and the webhook, through outboxes."""

import asyncio
import contextlib
import json
import logging
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor
from datetime import datetime
from functools import partial
from typing import Protocol, TypeVar

from gateway.errors import EXPLAINED
from gateway.records import ending, outcome, store
from gateway.records.courier import Courier, Gauges, Route, Undelivered
from gateway.records.ending import Ending
from gateway.records.files import append_to_closed
from gateway.records.lines import Json
from gateway.records.outbox import Outbox, Parcel
from gateway.service.faults import redact
from gateway.service.outcome import outcome_model
from gateway.service.types import Service
from holdless.tasks import TaskSet
from subagents.chat.settings import ModelSettings
from subagents.chat.types import ChatModel
from subagents.runs.settings import WebhookSettings
from subagents.tools.threads import result_of
from subagents.webhooks import NotTaken, post_once

logger = logging.getLogger(__name__)

T = TypeVar("T")

HOOK_SECONDS = 30.0
OUTCOME_SECONDS = 180.0
CLOSING_SECONDS = 30.0
ORPHAN_SECONDS = 30.0
"""How soon the calls of another worker that has died are found."""


class Meters(Gauges, Protocol):
    def concluded(self, service: str, footer: Json) -> None:
        """Told once of each call, when its outcome and cost are final."""


def follows_calls(service: Service) -> bool:
    settings = service.settings
    return bool(settings.records.webhook or service.on_call_end or settings.outcome)


class Aftermath:
    """For one folder of records. `service` is replaced at a reload, and the latest one counts."""

    def __init__(
        self,
        service: Service,
        disk: Executor,
        meters: Meters,
        create_model: Callable[[ModelSettings], ChatModel],
        write: Callable[[Callable[[], None]], None],
    ) -> None:
        self._service = service
        self._disk, self._meters, self._write = disk, meters, write
        self._create_model = create_model
        self._model: tuple[ModelSettings, ChatModel] | None = None
        self._starting_model = asyncio.Lock()
        self._folder = store.folder_of(service)
        self._live = Outbox(self._folder / "outbox" / "live")
        self._rounds, self._work = TaskSet(), TaskSet()
        self._outcomes = self._courier("outcome", self._extract, lambda _: True)
        self._hooks = self._courier("on_call_end", self._call_hook, lambda s: s.on_call_end)
        self._posts = self._posting("webhook", lambda s: s.settings.records.webhook)
        self._jobs = self._posting("job_webhook", lambda s: s.settings.runs.webhook)
        self._couriers = (self._outcomes, self._hooks, self._posts, self._jobs)
        self._started = False
        self.renew(service)

    def renew(self, service: Service) -> None:
        """A new version may have mended a hook or an address, so all that waits is tried."""
        self._service = service
        if not self._started and (follows_calls(service) or service.settings.runs.webhook):
            self._start()
        for courier in self._couriers:
            courier.rush()

    async def resume(self) -> None:
        """Look after an outbox that an earlier version of the service has left."""
        if await self._on_disk(self._live.folder.parent.exists) and not self._started:
            self._start()

    def begin(self, header: Json) -> "asyncio.Task[Parcel]":
        """Mark a live call, so that it is followed up even if this process is killed."""
        return self._work.start(self._mark(header))

    def end(self, ended: Ending, mark: "asyncio.Task[Parcel] | None") -> None:
        self._work.start(self._end(ended, mark))

    async def report_job(self, event: Json) -> None:
        await self._jobs.add(await self._parcel(event["job"], time.time(), event))

    async def aclose(self) -> None:
        deadline = time.monotonic() + CLOSING_SECONDS
        await self._rounds.aclose(grace=0)
        await self._work.aclose(grace=CLOSING_SECONDS)
        await self._outcomes.aclose(deadline - time.monotonic())
        await self._close_model()
        others = (self._hooks, self._posts, self._jobs)
        await asyncio.gather(*(each.aclose(CLOSING_SECONDS) for each in others))

    def _start(self) -> None:
        self._started = True
        self._rounds.start(self._adopt_orphans())
        for courier in self._couriers:
            self._rounds.start(courier.run())

    def _courier(
        self,
        kind: str,
        deliver: Callable[[Parcel], Awaitable[None]],
        receiver: Callable[[Service], object],
    ) -> Courier:
        route = Route(
            self._service.name,
            kind,
            deliver,
            lambda: bool(receiver(self._service)),
            self._retention,
        )
        return Courier(route, Outbox(self._folder / "outbox" / kind), self._disk, self._meters)

    def _retention(self) -> float:
        """Counted from the call's end, so the wait for its outcome is added."""
        settings = self._service.settings
        return settings.records.retry_for + (settings.outcome.retry_for if settings.outcome else 0)

    def _posting(self, kind: str, webhook: Callable[[Service], WebhookSettings | None]) -> Courier:
        async def post(parcel: Parcel) -> None:
            if (settings := webhook(self._service)) is None:
                raise Undelivered("The service no longer has this webhook.")
            try:
                await post_once(settings, parcel.id, parcel.body)
            except NotTaken as refusal:
                raise Undelivered(str(refusal), refusal.wait) from None

        return self._courier(kind, post, webhook)

    async def _mark(self, header: Json) -> Parcel:
        mark = Parcel(header["id"], time.time(), json.dumps(header).encode())
        with contextlib.suppress(OSError):  # The call's end reports a disk that is still full.
            await self._on_disk(partial(self._live.put, mark, flush=False))
        return mark

    async def _end(self, ended: Ending, mark: Awaitable[Parcel] | None) -> None:
        now = time.time()
        if ended.footer.get("outcome", {}).get("status") == "pending":
            await self._outcomes.add(await self._parcel(ended.header["id"], now, vars(ended)))
        else:
            await self._hand_on(ended, now)
        if mark:
            with contextlib.suppress(OSError):
                await self._on_disk(partial(self._live.remove, await mark))

    async def _adopt_orphans(self) -> None:
        while True:
            with contextlib.suppress(OSError):
                for mark in await self._on_disk(self._claim_orphans):
                    await asyncio.wait([self._work.start(self._adopt(mark))])
            await asyncio.sleep(ORPHAN_SECONDS)

    def _claim_orphans(self) -> list[Parcel]:
        return list(filter(None, map(self._live.claim, self._live.entries())))

    async def _adopt(self, mark: Parcel) -> None:
        about = {"service": self._service.name, "call": mark.id}
        try:
            header = json.loads(mark.body)
        except ValueError:
            logger.error("A call that was cut short has left nothing to report.", extra=about)
        else:
            logger.warning("Reporting a call that was cut short.", extra=about)
            ended, was_closed = await self._on_disk(partial(ending.recover, self._service, header))
            if not was_closed:
                self._amend_record(ended)
            await self._end(ended, None)
        await self._on_disk(partial(self._live.remove, mark))

    async def _extract(self, parcel: Parcel) -> None:
        service, ended = self._service, Ending(**json.loads(parcel.body))
        if declared := service.settings.outcome:
            try:
                ended.footer["outcome"] = await self._read(service, ended)
            except (*EXPLAINED, TimeoutError) as error:
                why = redact(str(error), service.secrets) or "The model took too long."
                if time.time() - parcel.since < declared.retry_for:
                    raise Undelivered(why) from None
                ended.footer["outcome"] = outcome.blank(service, "failed", why)
            if error_text := ended.footer["outcome"].get("error"):
                about = {"service": service.name, "call": parcel.id}
                logger.warning("The call's outcome failed: %s", error_text, extra=about)
        else:
            del ended.footer["outcome"]
        ended.add_cost(service)
        self._amend_record(ended)
        await self._hand_on(ended, parcel.since)

    async def _read(self, service: Service, ended: Ending) -> Json:
        started = datetime.fromisoformat(ended.header["started"])
        async with asyncio.timeout(OUTCOME_SECONDS):
            model = await self._started_model(outcome_model(service))
            return await outcome.extract(service, model, ended.account, started, ended.usage)

    async def _started_model(self, settings: ModelSettings) -> ChatModel:
        """Not the runtime's, which closes at a reload and before the last calls are followed up."""
        async with self._starting_model:
            if self._model and self._model[0] == settings:
                return self._model[1]
            await self._close_model()
            model = self._create_model(settings)
            try:
                await model.start()
            except BaseException:
                await model.aclose()
                raise
            self._model = settings, model
            return model

    async def _close_model(self) -> None:
        if held := self._model:
            self._model = None
            await held[1].aclose()

    async def _hand_on(self, ended: Ending, since: float) -> None:
        service, call = self._service, ended.header["id"]
        if service.on_call_end:
            await self._hooks.add(await self._parcel(call, since, ended.for_hook()))
        if service.settings.records.webhook:
            await self._posts.add(await self._parcel(call, since, ended.for_webhook()))
        self._meters.concluded(service.name, ended.footer)

    async def _call_hook(self, parcel: Parcel) -> None:
        if (hook := self._service.on_call_end) is None:
            raise Undelivered("The service no longer has this hook.")
        call = ending.ended_call(json.loads(parcel.body))
        try:
            async with asyncio.timeout(HOOK_SECONDS) as limit:
                await result_of(partial(hook, call))
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            if limit.expired():
                raise Undelivered(f"The hook took longer than {HOOK_SECONDS:g} s.") from None
            raise Undelivered(f"The hook raised {type(error).__name__}.") from error

    def _amend_record(self, ended: Ending) -> None:
        path = store.path_of(self._folder, ended.header["id"])
        self._write(partial(append_to_closed, path, ending.footer_line(ended.footer)))

    async def _parcel(self, identity: str, since: float, content: Json) -> Parcel:
        body = await self._on_disk(lambda: json.dumps(content, default=str).encode())
        return Parcel(identity, since, body)

    async def _on_disk(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._disk, work)
