"""A job's room, as seen from the gateway's event loop.

LiveKit gives each job a thread and a loop of its own, where its room lives. The call runs beside
the others on the gateway's loop, so that they share the models.
"""

import asyncio
import contextvars
import json
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

import aiohttp
from livekit import api, rtc
from livekit.agents import JobContext

from gateway.call.line import TransferOutcome
from gateway.service.hooks import CallInfo
from gateway.transports.sip.refer import outcome_of
from holdless.tasks import TaskSet

T = TypeVar("T")

EVENTS_TOPIC = "holdless.events"
CHAT_TOPIC = "lk.chat"
REQUEST_SECONDS = 10.0
SUBSCRIBE_SECONDS = 5.0
TRANSFER_SECONDS = 45.0
MOST_TEXT = 2000
_REASONS = {number: name for name, number in api.SIPTransferReason.items()}


class Room:
    """Make it on the job's loop, and use it on the gateway's."""

    def __init__(
        self, job: JobContext, caller: rtc.RemoteParticipant, gateway: asyncio.AbstractEventLoop
    ) -> None:
        self._job = job
        self._caller = caller
        self._gateway_loop = gateway
        self._job_loop = asyncio.get_running_loop()
        self._job_context = contextvars.copy_context()
        self.by_phone = caller.kind == rtc.ParticipantKind.PARTICIPANT_KIND_SIP
        self._readers = TaskSet()

    def describe(self, call_id: str) -> CallInfo:
        attributes = self._caller.attributes
        caller = attributes.get("sip.phoneNumber", "") if self.by_phone else self._caller.identity
        dialled = attributes.get("sip.trunkPhoneNumber", "") if self.by_phone else ""
        parameters = {**_dispatched(self._job.job.metadata), "room": self._job.job.room.name}
        return CallInfo(call_id, "livekit", caller, dialled, parameters)

    async def join(
        self,
        voice: rtc.LocalAudioTrack,
        *,
        on_track: Callable[[rtc.Track], None],
        on_text: Callable[[str], None],
        on_key: Callable[[str], None],
        on_left: Callable[[], None],
    ) -> None:
        """Publish the agent's voice, and report what the caller, and nobody else, does."""
        room = self._job.room

        def tell(who: rtc.Participant | None, listener: Callable[..., None], *what: Any) -> None:
            if who and who.identity == self._caller.identity:
                self._gateway_loop.call_soon_threadsafe(listener, *what)

        def subscribed(track: rtc.Track | None, publication: Any, who: rtc.Participant) -> None:
            shared_screen = publication.source == rtc.TrackSource.SOURCE_SCREENSHARE_AUDIO
            if track and track.kind == rtc.TrackKind.KIND_AUDIO and not shared_screen:
                tell(who, on_track, track)

        async def read(reader: rtc.TextStreamReader, identity: str) -> None:
            if text := await _read_text(reader):
                tell(room.remote_participants.get(identity), on_text, text)

        def chat(reader: rtc.TextStreamReader, identity: str) -> None:
            self._readers.start(read(reader, identity))

        async def join() -> rtc.LocalTrackPublication:
            room.on("track_subscribed", subscribed)
            room.on("sip_dtmf_received", lambda key: tell(key.participant, on_key, key.digit))
            room.on("participant_disconnected", lambda who: tell(who, on_left))
            room.on("disconnected", lambda *_: tell(self._caller, on_left))
            room.register_text_stream_handler(CHAT_TOPIC, chat)
            if self._caller.identity not in room.remote_participants:
                tell(self._caller, on_left)
            for publication in self._caller.track_publications.values():
                subscribed(publication.track, publication, self._caller)
            options = rtc.TrackPublishOptions(source=rtc.TrackSource.SOURCE_MICROPHONE)
            return await room.local_participant.publish_track(voice, options)

        published = await self._in_job(join())
        # Audio that is sent before anyone subscribes is lost. An app that only types never does.
        with suppress(TimeoutError):
            await self._in_job(published.wait_for_subscription(), SUBSCRIBE_SECONDS)

    async def send(self, event: dict[str, Any]) -> None:
        if not self.by_phone:
            agent, caller = self._job.room.local_participant, [self._caller.identity]
            await self._in_job(
                agent.send_text(
                    json.dumps(event), topic=EVENTS_TOPIC, destination_identities=caller
                )
            )

    async def transfer(self, destination: str) -> TransferOutcome:
        if not self.by_phone:
            return "unsupported"
        request = api.TransferSIPParticipantRequest(
            room_name=self._job.job.room.name,
            participant_identity=self._caller.identity,
            transfer_to=destination if destination.startswith("sip") else f"tel:{destination}",
            play_dialtone=True,
        )
        try:
            return await self._in_job(self._transfer(request), TRANSFER_SECONDS)
        except api.SipCallError as error:
            return _failure(error.sip_transfer_reason, error.sip_status_code)
        except TimeoutError:
            return "unanswered"
        except (api.ServerError, aiohttp.ClientError):
            return "refused"

    async def hang_up(self) -> None:
        """A phone would otherwise stay on a silent line. An app sees the agent leave."""
        if self.by_phone:
            with suppress(api.ServerError, aiohttp.ClientError, TimeoutError):
                await self._in_job(self._remove_caller())

    async def _transfer(self, request: api.TransferSIPParticipantRequest) -> TransferOutcome:
        response = await self._job.api.sip.transfer_sip_participant(request)
        if response.status != api.SIPTransferStatus.STS_TRANSFER_FAILED:
            return "connected"
        return _failure(_REASONS.get(response.reason), response.sip_status.code)

    async def _remove_caller(self) -> None:
        room, identity = self._job.job.room.name, self._caller.identity
        await self._job.api.room.remove_participant(
            api.RoomParticipantIdentity(room=room, identity=identity)
        )

    async def _in_job(self, work: Coroutine[Any, Any, T], seconds: float = REQUEST_SECONDS) -> T:
        running = self._job_context.run(asyncio.run_coroutine_threadsafe, work, self._job_loop)
        async with asyncio.timeout(seconds):
            return await asyncio.wrap_future(running)


def _failure(reason: str | None, status: int | None) -> TransferOutcome:
    """The status may be a provisional one, the last that came before the transfer failed."""
    if reason == "STR_RINGING_TIMEOUT":
        return "unanswered"
    return outcome_of(status) if status and status >= 300 else "refused"


async def _read_text(reader: rtc.TextStreamReader) -> str:
    text = ""
    with suppress(TimeoutError):
        async with asyncio.timeout(REQUEST_SECONDS):
            async for chunk in reader:
                text = (text + chunk)[:MOST_TEXT]
    return text


def _dispatched(metadata: str) -> dict[str, str]:
    """A dispatch's metadata, if it is a JSON object, gives the call's parameters."""
    try:
        return {name: str(value) for name, value in json.loads(metadata).items()}
    except (ValueError, AttributeError, RecursionError):
        return {}
