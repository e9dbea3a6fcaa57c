"""The bank's SQLite ledger, made on first use and shared by every call and process."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path

from subagents import ToolContext

DEMO_CUSTOMER = 1
_VERSION = 1
_BUSY_SECONDS = 10


class Ledger:
    """One customer's view of the ledger, within one transaction."""

    def __init__(self, connection: sqlite3.Connection, customer: int) -> None:
        self._connection = connection
        self._customer = customer

    def query(self, sql: str, **values: object) -> list[sqlite3.Row]:
        """Run a statement, in which `:customer` is the caller."""
        return self._connection.execute(sql, {**values, "customer": self._customer}).fetchall()

    def balances(self) -> dict[str, int]:
        rows = self.query(
            "SELECT kind, cents FROM accounts WHERE customer = :customer ORDER BY rowid"
        )
        return {row["kind"]: row["cents"] for row in rows}

    def post(self, account: str, cents: int, party: str) -> None:
        values = {"account": account, "cents": cents, "party": party}
        self.query(
            "UPDATE accounts SET cents = cents + :cents"
            " WHERE customer = :customer AND kind = :account",
            **values,
        )
        self.query(
            "INSERT INTO entries (customer, account, day, cents, party)"
            " VALUES (:customer, :account, date('now'), :cents, :party)",
            **values,
        )


@contextmanager
def opened(context: ToolContext | None = None, *, writing: bool = False) -> Iterator[Ledger]:
    """A transaction, which is rolled back if the block raises."""
    customer = context.variables.get("customer", DEMO_CUSTOMER) if context else DEMO_CUSTOMER
    with closing(_connect()) as connection, connection:
        connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
        yield Ledger(connection, customer)


def write_once(context: ToolContext, change: Callable[[Ledger], str]) -> str:
    """Make a change and return its sentence. A repeat of the same tool call only returns it."""
    key = context.idempotency_key
    with opened(context, writing=True) as ledger:
        if done := ledger.query(
            "SELECT sentence FROM receipts WHERE idempotency_key = :key", key=key
        ):
            return str(done[0]["sentence"])
        sentence = change(ledger)
        ledger.query("INSERT INTO receipts VALUES (:key, :sentence)", key=key, sentence=sentence)
        return sentence


def dollars(cents: int) -> str:
    return f"${abs(cents) / 100:,.2f}"


def spoken_day(iso: str) -> str:
    day = date.fromisoformat(iso)
    return f"{day:%B} {day.day}"


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _path() -> Path:
    if chosen := os.environ.get("HOLDLESS_BANK_LEDGER"):
        return Path(chosen).expanduser()
    data = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share"
    return Path(data) / "holdless" / "bank.sqlite3"


def _connect() -> sqlite3.Connection:
    path = _path()
    path.parent.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)
    connection.row_factory = sqlite3.Row
    if _is_new(connection):
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            if _is_new(connection):
                _create(connection)
    return connection


def _is_new(connection: sqlite3.Connection) -> bool:
    return not connection.execute("PRAGMA user_version").fetchone()[0]


def _create(connection: sqlite3.Connection) -> None:
    # One statement at a time, since `executescript` would commit and let go of the lock.
    for statement in Path(__file__).with_suffix(".sql").read_text(encoding="utf-8").split(";\n"):
        connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {_VERSION}")
