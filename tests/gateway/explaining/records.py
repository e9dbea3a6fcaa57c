"""Records written straight to disk, for lists and for shapes that a real call rarely has."""

import json
import shutil
from pathlib import Path

from gateway.records import store

RELEASED = Path(__file__).parent / "released.jsonl"
"""Written by the released gateway for `bad_calls`' five turns, so it has no ids or causes."""


def call_id(number):
    return f"20300101T{number:06}-aaaaaaaaaa"


def write_record(folder, number, *events, caller="", footers=({},)):
    header = {"type": "record", "version": 1, "id": call_id(number), "service": "desk"}
    started = f"2030-01-01T00:00:00.{number:06}+00:00"
    header |= {"transport": "sip", "caller": caller, "dialled": "", "started": started}
    lines = [json.dumps(header)]
    lines += [json.dumps({"t": float(at), "id": at} | each) for at, each in enumerate(events, 1)]
    end = {"type": "record_end", "seconds": 9.0, "reason": "caller hung up"}
    lines += [json.dumps(end | footer, ensure_ascii=False) for footer in footers]
    path = store.path_of(folder, call_id(number))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def copy_released(folder):
    path = store.path_of(folder, json.loads(RELEASED.read_text().splitlines()[0])["id"])
    path.parent.mkdir(parents=True, exist_ok=True)
    return shutil.copy(RELEASED, path)


def said(text):
    return {"type": "caller", "text": text}


def job(tool, status=None):
    started = {"type": "job_started", "tool": tool, "job": tool, "arguments": {}}
    return [started, started | {"type": "job_ended", "status": status}] if status else [started]


CONCLUDED = {
    "variables": {"patient": "p7"},
    "outcome": {"status": "done", "summary": "Booked Zoë for Tuesday.", "fields": {"booked": True}},
    "cost": {
        "currency": "USD",
        "total": 0.0123,
        "items": [{"name": "deep-model", "unit": "input_tokens", "quantity": 1200, "cost": 0.0123}],
        "unpriced": [{"name": "stt-model", "unit": "seconds", "quantity": 12.5}],
    },
}
PENDING = CONCLUDED | {"outcome": {"status": "pending", "summary": None, "fields": {}}}
