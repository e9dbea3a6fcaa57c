"""`holdless serve --watch`."""

import asyncio
import contextlib
import os
import signal
import sys

import pytest
import yaml

from gateway.server import saves
from gateway.service.faults import ServiceError
from gateway.service.inputs import Inputs
from tests.gateway.server.puppets import write_service
from tests.gateway.server.test_serve import START_SECONDS, serve
from tests.support.callers import until
from tests.support.line import environment, providers, write_desk
from tests.support.scripts import GREETING, NEW_CARD

FRONT = {
    "description": "Answers.",
    "instructions": {"file": "../shared/front.prompt"},
    "use": [{"toolset": "own"}, {"toolset": "faq"}, {"toolset": "store/stock"}],
}
FILES = {
    "desk/agents/front.yaml": yaml.safe_dump(FRONT),
    "desk/tools/hours.py": "from opening import HOURS\ndef hours() -> str:\n    return HOURS\n",
    "desk/tools/opening.py": "HOURS = 'nine'\n",
    "desk/faq/parking.md": "# Parking\n\nIt is free.\n",
    "shared/front.prompt": "Be brief.\n",
    "shared/stock.py": "def count() -> int:\n    return 1\n",
}


def write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("a") as opened:
        opened.write(text)


@pytest.fixture
def inputs(tmp_path):
    toolsets = {"own": {"python": "tools/hours.py"}, "faq": {"documents": "faq"}}
    desk = write_service(tmp_path, toolsets=toolsets)
    stock = {"stock": {"python": "../shared/stock.py"}}
    write_service(tmp_path, "store", toolsets=stock, export=["stock"])
    write_service(tmp_path, "stranger")
    (desk / "agents/front.yaml").unlink()
    for name, text in FILES.items():
        write(tmp_path / name, text)
    inputs = Inputs(desk)
    inputs.load()
    return inputs


def test_every_file_that_a_service_is_loaded_from_counts_as_a_change(inputs, tmp_path):
    others = "desk/service.yaml", "desk/.env", "desk/faq/new/more.txt", "store/service.yaml"
    for name in (*FILES, *others):
        assert not inputs.changed()
        write(tmp_path / name, "\n")
        assert inputs.changed(), name
        inputs.load()
    (tmp_path / "desk/faq/new/more.txt").unlink()
    assert inputs.changed()


def test_what_a_service_or_an_editor_writes_beside_them_does_not(inputs, tmp_path):
    written = "AGENTS_QUICKSTART.md", "ledger.sqlite3", "records/1.jsonl", "notes.yaml", "log.txt"
    editors = "agents/.front.yaml.swp", "agents/front.yaml~", "agents/.#front.yaml", "agents/4913"
    elsewhere = "tests/one.yaml", "env/pyvenv.cfg", "env/lib/a.py", "../stranger/service.yaml"
    for name in (*written, *editors, *elsewhere):
        write(tmp_path / "desk" / name, "\n")
        assert not inputs.changed(), name


def test_a_tools_own_import_is_read_afresh_and_a_missing_one_is_waited_for(inputs):
    (inputs.folder / "tools/opening.py").write_text("from late import HOURS\n")
    with pytest.raises(ServiceError, match=r"opening\.py:1: .*No module named 'late'"):
        inputs.load()
    assert not inputs.changed()
    write(inputs.folder / "tools/late.py", "HOURS = 'ten'\n")
    assert inputs.changed()
    assert inputs.load().catalog.agents["desk/front"].tools["hours"].target.function() == "ten"


def test_a_save_during_a_load_is_not_missed_and_one_that_changes_nothing_is_no_loop(inputs):
    prompt = inputs.folder.parent / "shared/front.prompt"
    write(inputs.folder / "tools/opening.py", f"print('New.', file=open({str(prompt)!r}, 'w'))\n")
    inputs.load()
    assert inputs.changed()
    inputs.load()
    assert not inputs.changed()


async def test_the_system_tells_of_each_save_that_replaces_a_file(inputs, monkeypatch):
    monkeypatch.setattr(saves, "LOOK_MILLISECONDS", 600_000)
    front = inputs.folder / "agents/front.yaml"
    for _ in range(2):
        waiting = asyncio.create_task(saves.next_save([inputs]))
        assert not (await asyncio.wait([waiting], timeout=0.3))[0]
        while not waiting.done():
            write(draft := front.with_suffix(".tmp"), front.read_text())
            draft.replace(front)
            await asyncio.wait([waiting], timeout=0.5)
        assert waiting.result() == [inputs]
        inputs.load()


@pytest.mark.real_time
async def test_a_save_serves_new_calls_and_a_fault_keeps_the_last_good_version(tmp_path):
    async with serve(tmp_path, "--watch", "--workers", "2") as served:
        caller, front = await served.call(), served.folder / "agents/front.yaml"
        await caller.hears(GREETING)
        original = front.read_text()
        reloads = 'holdless_reloads_total{{outcome="{}",service="desk"}} 2.0'.format

        front.write_text(f"greting: Hi\n{original}")
        await served.logs("Kept the last good version of desk.")
        await served.shows("/metrics", reloads("failed"))
        assert served.log.read_text().count(f"{front}:1: ") == 1
        await (await served.call()).hears(GREETING)

        front.write_text(original.replace(GREETING, "Good morning."))
        await served.shows("/metrics", reloads("done"))
        await (await served.call()).hears("Good morning.")
        await caller.say("I lost my card today.", seconds=0.6)
        await caller.hears(NEW_CARD)

        for each in served.callers:
            await each.hang_up()
        served.process.terminate()
        assert await served.exit_code() == 0


async def test_a_fault_at_the_start_is_mended_by_a_save(tmp_path):
    front, log = write_desk(tmp_path, examples=False) / "agents/front.yaml", tmp_path / "log"
    original = front.read_text()
    front.write_text("use: [")
    async with providers() as stand_ins:
        with log.open("w") as stderr:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "holdless", "serve", front.parents[1], "--watch"),
                *("--port", "0"),
                env=os.environ | environment(stand_ins),
                stdout=asyncio.subprocess.PIPE,
                stderr=stderr,
            )
        try:
            await until(lambda: "Waiting for a save." in log.read_text(), log.read_text)
            assert log.read_text().startswith(f"{front}:1: ")
            front.write_text(original)
            async with asyncio.timeout(START_SECONDS):
                await process.stdout.readuntil(b"Ready.\n")
                front.write_text(original.replace(GREETING, "Good morning."))
                await process.stdout.readuntil(b"Reloaded desk.\n")
        finally:
            with contextlib.suppress(ProcessLookupError):
                process.send_signal(signal.SIGKILL)
            await process.communicate()
