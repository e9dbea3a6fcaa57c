"""The calls that a service has placed lately, in one SQLite file that all its workers share.

It holds idempotency keys and the rate, and lets whichever worker a carrier reaches take a call up.
"""

import asyncio
import json
import logging
import math
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict, replace
from typing import TypeVar

from gateway.admission.refusals import Refused
from gateway.outbound.order import Disposition, Order, Status
from gateway.records import store
from gateway.service.types import Service

logger = logging.getLogger(__name__)

T = TypeVar("T")

KEEP_SECONDS = 7 * 86400
SLACK_SECONDS = 90
"""A call that has no end this long after its deadline was cut short by a crash."""
_SCHEMA = """
CREATE TABLE IF NOT EXISTS calls (
    id TEXT PRIMARY KEY, key TEXT UNIQUE, digest TEXT, placed REAL, deadline REAL, orders TEXT,
    destination TEXT, transport TEXT, state TEXT, disposition TEXT, reason TEXT
);
CREATE INDEX IF NOT EXISTS by_time ON calls (placed);
PRAGMA secure_delete = ON;
"""


class Ledger:
    """Each method raises `Refused` if the file cannot be used."""

    def __init__(self, service: Service) -> None:
        self._path = store.folder_of(service) / "outbound.sqlite"
        self._settings = service.settings

    async def status(self, call_id: str) -> Status | None:
        return await self._run(lambda db: _status(db, call_id), writes=False)

    async def repeated(self, key: str | None, digest: str) -> Status | None:
        """The call that this key has placed already, if any."""
        return await self._run(lambda db: _repeated(db, key, digest), writes=False)

    async def enter(self, call_id: str, order: Order, key: str | None, digest: str) -> Status:
        """Note a call that is about to be dialled. A key that is taken gives its own call."""

        def enter(db: sqlite3.Connection) -> Status:
            now, settings = time.time(), self._settings.outbound
            db.execute("DELETE FROM calls WHERE placed < ?", (now - KEEP_SECONDS,))
            if earlier := _repeated(db, key, digest):
                return earlier
            _check_rate(db, now, settings.per_minute)
            times = (now, now + settings.ring_seconds)
            db.execute(
                "INSERT INTO calls VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'dialling', NULL, NULL)",
                (call_id, key, digest, *times, json.dumps(asdict(order)), order.to, order.via),
            )
            return Status(call_id, order.to, order.via, "dialling")

        return await self._run(enter)

    async def take_up(self, call_id: str) -> Order | None:
        """A call stops dialling once. Whoever gets its order goes on to `note` how it ended."""

        def take_up(db: sqlite3.Connection) -> Order | None:
            query = "SELECT orders FROM calls WHERE id = ? AND state = 'dialling'"
            if not (row := db.execute(query, (call_id,)).fetchone()):
                return None
            db.execute(
                "UPDATE calls SET state = 'live', orders = NULL, deadline = ? WHERE id = ?",
                (time.time() + self._settings.limits.max_call_seconds, call_id),
            )
            return Order(**json.loads(row[0]))

        return await self._run(take_up)

    async def note(self, call_id: str, disposition: Disposition, reason: str) -> None:
        change = "UPDATE calls SET state = 'ended', orders = NULL, disposition = ?, reason = ?"
        await self._run(
            lambda db: db.execute(f"{change} WHERE id = ?", (disposition, reason, call_id))
        )

    async def _run(self, work: Callable[[sqlite3.Connection], T], *, writes: bool = True) -> T:
        try:
            return await asyncio.to_thread(self._transact, work, writes)
        except (sqlite3.Error, OSError) as error:
            logger.warning("Cannot use %s: %s.", self._path, error)
            raise Refused("unavailable", "The list of placed calls cannot be used.") from None

    def _transact(self, work: Callable[[sqlite3.Connection], T], writes: bool) -> T:
        if not self._path.exists():
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path.touch(mode=0o600)
        with closing(sqlite3.connect(self._path, isolation_level=None)) as db:
            db.executescript(_SCHEMA)
            with db:
                db.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                return work(db)


def _status(db: sqlite3.Connection, call_id: str) -> Status | None:
    columns = "deadline, id, destination, transport, state, disposition, reason"
    if not (row := db.execute(f"SELECT {columns} FROM calls WHERE id = ?", (call_id,)).fetchone()):
        return None
    status = Status(*row[1:])
    if status.state != "ended" and time.time() > row[0] + SLACK_SECONDS:
        return replace(status, state="cut", disposition="failed", reason="the gateway stopped")
    return status


def _repeated(db: sqlite3.Connection, key: str | None, digest: str) -> Status | None:
    query = "SELECT id, digest FROM calls WHERE key = ? AND placed >= ?"
    row = db.execute(query, (key, time.time() - KEEP_SECONDS)).fetchone()
    if row and row[1] != digest:
        raise Refused("key_reused", f"That idempotency key placed a different call, {row[0]}.")
    return _status(db, row[0]) if row else None


def _check_rate(db: sqlite3.Connection, now: float, per_minute: int) -> None:
    query = "SELECT placed FROM calls WHERE placed > ? ORDER BY placed DESC LIMIT 1 OFFSET ?"
    if oldest := db.execute(query, (now - 60, per_minute - 1)).fetchone():
        wait = math.ceil(oldest[0] + 60 - now)
        message = f"outbound.per_minute allows {per_minute} calls; try again in {wait} s."
        raise Refused("rate_limited", message, retry_after=wait)
