"""The vectors of examples and documents, kept on disk so that only a first start makes them.

A caller's words never come here.
"""

import hashlib
import logging
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

logger = logging.getLogger(__name__)

MAX_TEXTS = 100_000
"""The oldest are dropped beyond this. MiniLM takes 4 kB a text."""

Array = NDArray[np.float32]


class VectorStore:
    """Processes may share it. If the file cannot be used, nothing is kept and nothing fails."""

    def __init__(self, file: Path, model: str) -> None:
        self._file = file
        self._model = model

    def read(self, texts: Iterable[str]) -> dict[str, Array]:
        found = {}
        try:
            with closing(self._connect()) as database:
                for text in texts:
                    query = "SELECT vectors FROM texts WHERE digest = ?"
                    if row := database.execute(query, (self._digest(text),)).fetchone():
                        found[text] = np.frombuffer(row[0], np.float32)
        except (OSError, sqlite3.Error) as error:
            logger.warning("Embeddings are not kept, as %s cannot be used: %s.", self._file, error)
        return found

    def write(self, vectors: Mapping[str, Array]) -> None:
        rows = [(self._digest(text), values.tobytes()) for text, values in vectors.items()]
        try:
            with closing(self._connect()) as database, database:
                database.executemany("INSERT OR IGNORE INTO texts VALUES (?, ?)", rows)
                oldest = "DELETE FROM texts WHERE rowid <= (SELECT max(rowid) FROM texts) - ?"
                database.execute(oldest, (MAX_TEXTS,))
        except (OSError, sqlite3.Error) as error:
            logger.debug("Embeddings were not kept: %s.", error)

    def _connect(self) -> sqlite3.Connection:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(self._file)
        try:
            database.execute("CREATE TABLE IF NOT EXISTS texts (digest BLOB UNIQUE, vectors BLOB)")
        except sqlite3.Error:
            database.close()
            raise
        return database

    def _digest(self, text: str) -> bytes:
        return hashlib.sha256(f"{self._model}\n{text}".encode(errors="ignore")).digest()
