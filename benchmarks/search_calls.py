"""How long a search of many records takes, and how late it makes the event loop beside it.

python -m benchmarks.search_calls RECORD.jsonl [COPIES]
"""

import asyncio
import statistics
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

from gateway.records import store
from gateway.records.reader import RecordReader, find_calls
from gateway.records.search import Query

PAGE = 25
TICK_SECONDS = 0.005
OLDEST_CALLER = "+15555550199"


def write_copies(record: Path, folder: Path, copies: int) -> None:
    summary, text = RecordReader(record).summary(), record.read_text(encoding="utf-8")
    for number in range(copies):
        call_id = f"{datetime(2030, 1, 1) + timedelta(minutes=2 * number):%Y%m%dT%H%M%S}-aaaaaaaaaa"
        copy = text.replace(summary["id"], call_id)
        if number == 0:
            copy = copy.replace('"caller": "', f'"caller": "{OLDEST_CALLER}', 1)
        path = store.path_of(folder, call_id)
        path.parent.mkdir(exist_ok=True)
        path.write_text(copy, encoding="utf-8")


async def measure(folder: Path, label: str, words: str) -> None:
    began, cpu, delays = time.monotonic(), time.process_time(), []
    search = asyncio.create_task(asyncio.to_thread(find_calls, [folder], Query(words), PAGE))
    while not search.done():
        asleep = time.monotonic()
        await asyncio.sleep(TICK_SECONDS)
        delays.append(1000 * (time.monotonic() - asleep - TICK_SECONDS))
    print(
        f"{label:28} {len(search.result().calls):3} rows  {time.monotonic() - began:6.2f} s  "
        f"{time.process_time() - cpu:5.2f} s of CPU  loop late by "
        f"{statistics.median(delays):.1f} ms (median), {max(delays):.1f} ms (worst)"
    )


async def measure_all(folder: Path, common: str) -> None:
    await measure(folder, "the latest page", "")
    await measure(folder, "a word in every call", common)
    await measure(folder, "the oldest call's number", OLDEST_CALLER)
    await measure(folder, "a word in no call", "zeppelin")


def main() -> None:
    record, copies = Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 20_000
    common = max(RecordReader(record).summary()["request"].split(), key=len)
    print(f"{copies} copies of {record.stat().st_size} bytes")
    with tempfile.TemporaryDirectory() as folder:
        write_copies(record, Path(folder), copies)
        asyncio.run(measure_all(Path(folder), common))


if __name__ == "__main__":
    main()
