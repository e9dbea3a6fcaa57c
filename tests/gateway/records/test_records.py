import asyncio
import errno
import json
import os
import stat
import time
import wave
from pathlib import Path

import numpy as np
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from click.testing import CliRunner

from audio.sound import Sound
from gateway.cli.calls import command
from gateway.records import files, store
from gateway.records.reader import RecordReader, UnreadableRecord, list_calls
from tests.gateway.explaining.records import write_record
from tests.gateway.server.puppets import KEYS, OPERATOR_KEY, puppet_gateway
from tests.support.callers import until

CARD = "4111 1111 1111 1111"


def path_of(call):
    return store.path_of(store.folder_of(call.service), call.line.info.id)


async def start(stage, query=""):
    number = len(stage.calls) + 1
    await stage.realtime(f"events=1&format=pcmu&{query}", OPERATOR_KEY)
    return await stage.call(number)


async def finish(call):
    call.hang_up("goodbye")
    path = path_of(call)
    await until(lambda: path.exists() and b"record_end" in path.read_bytes())
    await until(lambda: not RecordReader(path).news()[1])
    return path


async def test_a_call_is_one_private_versioned_file_with_no_card_number():
    async with puppet_gateway() as stage:
        call = await start(stage, f"caller=ann&param.card={CARD}")
        call.emit("caller", f"My card is {CARD}.")
        call.emit("job_started", tool="ask", job="1", arguments={"request": CARD})
        path = await finish(call)
    header, *events, footer = map(json.loads, path.read_text().splitlines())
    assert header.items() >= {"type": "record", "version": 1, "caller": "ann"}.items()
    assert [event["type"] for event in events] == ["caller", "job_started"]
    assert (footer["type"], footer["reason"]) == ("record_end", "goodbye")
    assert "4111" not in json.dumps([header["parameters"], events])
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


async def test_redaction_can_be_turned_off():
    async with puppet_gateway(records={"redact": False}) as stage:
        call = await start(stage)
        call.emit("keys", "1234")
        assert RecordReader(await finish(call)).whole()["events"][0]["text"] == "1234"


async def test_the_operator_lists_follows_and_replays_calls():
    async with puppet_gateway() as stage:
        past, live = await start(stage), await start(stage)
        await finish(past)
        live.emit("caller", "Hello.")
        await until(lambda: len(list_calls([store.folder_of(live.service)], 5)) == 2)
        calls = (await stage.json("/v1/calls"))["calls"]
        states = {call["id"]: call["state"] for call in calls}
        assert states == {past.line.info.id: "ended", live.line.info.id: "live"}
        page = await stage.json(f"/v1/calls?before={max(states)}")
        assert [call["id"] for call in page["calls"]] == [min(states)]

        following = await stage.http.get(f"/v1/calls/{live.line.info.id}/events")
        while not (line := (await following.content.readline()).strip()):
            pass
        assert json.loads(line)["text"] == "Hello."
        live.emit("reply", "Hi.")
        await finish(live)
        assert json.loads(await following.read())["text"] == "Hi."
        assert len((await stage.json(f"/v1/calls/{live.line.info.id}"))["events"]) == 2


async def test_an_operator_reads_only_the_records_of_their_own_service():
    async with puppet_gateway(
        {"mine": {"access": KEYS}, "its": {"access": {"operator_key": "its"}}}
    ) as stage:
        call = await start(stage, "model=mine")
        await finish(call)
        for path in (call.line.info.id, f"..%2Fmine%2F{call.line.info.id}"):
            assert (await stage.get(f"/v1/calls/{path}", "its")).status == 404
        assert await stage.json("/v1/calls?service=mine", "its") == {"calls": []}
        assert (await stage.get("/v1/calls?limit=-1", "its")).status == 400


@pytest.mark.parametrize(
    ("content", "cause"),
    [("not JSON", "is not a call record"), ('{"type": "record", "version": 2}', "newer Holdless")],
)
async def test_a_record_that_cannot_be_read_is_a_404_that_says_why(content, cause):
    async with puppet_gateway() as stage:
        path = await finish(await start(stage))
        path.write_text(content)
        response = await stage.get(f"/v1/calls/{path.stem}")
        assert response.status == 404 and cause in await response.text()


async def test_paging_gives_every_call_once_though_ids_of_one_second_are_in_no_order():
    async with puppet_gateway() as stage:
        folder = store.folder_of(stage.gateway.switchboard.choose("desk"))
        ids = [f"20300101T000000-{letter * 10}" for letter in "cafbed"]
        for number, call_id in enumerate(ids):
            written = write_record(folder, number)
            text = written.read_text().replace(written.stem, call_id)
            written.rename(store.path_of(folder, call_id)).write_text(text)
        listed, page = [], {"next": ""}
        while "next" in page:
            page = await stage.json(f"/v1/calls?limit=2&before={page['next']}")
            listed += [call["id"] for call in page["calls"]]
    assert sorted(listed) == sorted(ids)


async def test_a_recording_has_the_caller_left_and_the_agent_right():
    async with puppet_gateway(records={"audio": True}) as stage:
        call = await start(stage)
        [tap] = call.taps
        tap("agent", 1.0, Sound(np.full(4000, -7, np.int16), 8000))
        for frame in range(100):
            jitter = 0.015 * (frame % 2)
            tap("caller", frame * 0.02 + jitter, Sound(np.full(160, 5, np.int16), 8000))
        path = store.recording_of(await finish(call))
        served = await stage.http.get(f"/v1/calls/{call.line.info.id}/audio")
        assert await served.read() == path.read_bytes()
    with wave.open(str(path)) as recording:
        left, right = np.frombuffer(recording.readframes(10**6), "<i2").reshape(-1, 2).T
    assert left.tolist() == [5] * 16000
    assert right.tolist() == [0] * 8000 + [-7] * 4000 + [0] * 4000


async def test_a_record_cut_anywhere_after_its_first_line_still_opens():
    async with puppet_gateway() as stage:
        call = await start(stage)
        call.emit("caller", "First.")
        call.emit("reply", "Second.", t=2.0)
        path = await finish(call)
    whole = path.read_bytes()
    for length in range(whole.index(b"\n"), len(whole) - 1):
        path.write_bytes(whole[:length])
        record = RecordReader(path).whole()
        assert record["state"] == "cut"
    assert (record["seconds"], len(record["events"])) == (2.0, 2)
    path.write_bytes(whole[:20])
    assert list_calls([store.folder_of(call.service)], 5) == []
    path.write_bytes(whole.replace(b'"version": 1', b'"version": 2'))
    with pytest.raises(UnreadableRecord, match="newer Holdless"):
        RecordReader(path).summary()


async def test_a_full_disk_drops_no_call_and_the_record_catches_up(monkeypatch):
    room = [25]

    class FillingDisk:
        def __getattr__(self, name):
            return getattr(os, name)

        def write(self, descriptor, data):
            if not room[0]:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            written = os.write(descriptor, data[: room[0]])
            room[0] -= written
            return written

    monkeypatch.setattr(files, "os", FillingDisk())
    async with puppet_gateway() as stage:
        call = await start(stage)
        call.emit("caller", "While it is full.")
        while 'record_faults_total{service="desk"} 2.0' not in await stage.text("/metrics"):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        assert not call.end.done()
        room[0] = 10**6
        assert RecordReader(await finish(call)).whole()["events"][0]["text"] == "While it is full."


def test_only_old_records_and_recordings_expire(tmp_path):
    old, new = (
        store.path_of(tmp_path, each)
        for each in ("20200101T000000-aaaaaaaaaa", store.new_call_id())
    )
    notes = old.with_name("notes.jsonl")
    for path in (old, store.recording_of(old), notes, new):
        path.parent.mkdir(exist_ok=True)
        path.touch()
        if path != new:
            os.utime(path, (0, time.time() - 7200))
    store.expire(tmp_path, 3600)
    assert set(tmp_path.glob("*/*")) == {notes, new}


async def test_the_webhook_gets_the_redacted_record_even_with_none_on_disk():
    posts = []

    async def receive(request):
        posts.append((request.headers, await request.json()))
        return web.Response()

    app = web.Application()
    app.router.add_post("/", receive)
    async with TestServer(app) as server:
        webhook = {"url": str(server.make_url("/")), "secret": "shared"}
        async with puppet_gateway(records={"enabled": False, "webhook": webhook}) as stage:
            call = await start(stage)
            call.emit("caller", CARD)
            call.hang_up("goodbye")
    [(headers, body)] = posts
    assert headers["webhook-id"] == body["call"]["id"] == call.line.info.id
    assert (body["type"], body["call"]["reason"]) == ("call.ended", "goodbye")
    assert body["call"]["events"] == [{"t": 1.0, "type": "caller", "text": "[redacted]"}]
    assert not path_of(call).exists()


async def test_the_command_lists_and_replays_calls():
    async with puppet_gateway() as stage:

        def calls(*arguments):
            return CliRunner().invoke(command, list(map(str, arguments)))

        assert "There are no calls" in calls(stage.folder).stderr
        call = await start(stage)
        call.emit("caller", "Hello\x1b[2J.")
        call.emit("result", "Forty dollars.", tool="ask", wait=0.4)
        path = await finish(call)
        assert calls(stage.folder).stdout.startswith(call.line.info.id)
        assert calls(call.service.folder, "last").stdout.splitlines()[1:] == [
            "   1.00  caller           Hello [2J.",
            "   1.00  result           [ask] Forty dollars. (after 0.40 s)",
        ]
        assert json.loads(calls(path, "--json").stdout.splitlines()[1])["tool"] == "ask"
        assert "no record of the call" in str(calls(stage.folder, "nothing").exception)
        assert "not a call record" in str(calls(call.service.folder / "service.yaml").exception)


def test_a_record_that_the_first_release_wrote_opens_whole():
    path = Path(__file__).with_name("released.jsonl")
    header, *events, footer = map(json.loads, path.read_text().splitlines())
    record = RecordReader(path).whole()
    assert record["events"] == events
    assert record.items() >= {"id": header["id"], "state": "ended", "version": 1}.items()
    assert (record["seconds"], record["reason"]) == (footer["seconds"], footer["reason"])
    shown = CliRunner().invoke(command, [str(path)]).stdout
    assert "What is my balance?" in shown and "Your balance is forty dollars." in shown


async def test_huge_results_and_variables_are_shortened_and_the_record_still_ends():
    async with puppet_gateway() as stage:
        call = await start(stage)
        loop = []
        loop += [loop, loop]
        call.variables = {1: "\ud800", "loop": loop} | {f"n{n}": "語" * 100_000 for n in range(50)}
        call.emit("tool_ended", tool="list", outcome="done", result=["row"] * 100_000)
        call.emit("model_exchange", request={"messages": [{"content": "word " * 200_000}]})
        path = await finish(call)
    assert max(map(len, path.read_bytes().splitlines())) < 130_000
    record = RecordReader(path).whole()
    assert (record["state"], record["events"][0]["result"][-1]) == ("ended", "…")
