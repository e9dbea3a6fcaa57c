"""What a client says of its call over HTTP, before the first event."""

import email

from aiohttp import web
from pydantic import ValidationError

from gateway.admission.access import Visitor
from gateway.admission.refusals import Refused, describe_fault
from gateway.service.hooks import CallInfo
from gateway.transports.realtime.requests import SessionSettings

MOST_FORM_LINES = 2000
MOST_FORM_PARTS = 8


async def read_offer(request: web.Request) -> tuple[str, SessionSettings]:
    """The body is SDP, or a form with the fields `sdp` and, optionally, `session`."""
    body = await request.read()
    if request.content_type != "multipart/form-data":
        return body.decode(errors="replace"), SessionSettings()
    fields = _fields(request.headers["Content-Type"], body)
    if "sdp" not in fields:
        raise Refused("bad_request", "The form has no field named sdp.")
    try:
        settings = SessionSettings.model_validate_json(fields.get("session") or "{}")
    except ValidationError as error:
        raise Refused("bad_request", f"session: {describe_fault(error)}") from None
    return fields["sdp"].decode(errors="replace"), settings


def _fields(content_type: str, body: bytes) -> dict[str, bytes]:
    """aiohttp parses a form only from the stream, which has been read by now."""
    lines = max(body.count(b"\n"), body.count(b"\r"))
    if lines > MOST_FORM_LINES or body.lower().count(b"content-type") > MOST_FORM_PARTS:
        raise Refused("bad_request", "The form has too many lines or parts.")
    head = f"Content-Type: {content_type}\r\n\r\n".encode(errors="replace")
    fields = {}
    for part in email.message_from_bytes(head + body).walk():
        if isinstance(content := part.get_payload(decode=True), bytes):
            fields[str(part.get_param("name", header="Content-Disposition"))] = content
    return fields


def settings_in_query(request: web.Request) -> SessionSettings:
    query = request.query
    if query.get("turns", "server") not in ("server", "manual"):
        raise Refused("bad_request", "turns must be server or manual.")
    audio = {"format": {"type": f"audio/{query.get('format', 'pcm')}"}}
    detection = None if query.get("turns") == "manual" else {"type": "server_vad"}
    try:
        return SessionSettings.model_validate(
            {
                "output_modalities": [query.get("modality", "audio")],
                "audio": {"input": {**audio, "turn_detection": detection}, "output": audio},
            }
        )
    except ValidationError as error:
        raise Refused("bad_request", describe_fault(error)) from None


def call_info(request: web.Request, visitor: Visitor, call_id: str, transport: str) -> CallInfo:
    """A token's holder can add nothing to what the token says."""
    if visitor.by_token:
        return CallInfo(call_id, transport, visitor.caller, parameters=visitor.parameters)
    parameters = {
        name.removeprefix("param."): value
        for name, value in request.query.items()
        if name.startswith("param.")
    }
    return CallInfo(call_id, transport, request.query.get("caller", ""), parameters=parameters)
