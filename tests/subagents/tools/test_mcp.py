import asyncio
import codecs
import contextlib
import gzip
import json
import sys
from pathlib import Path

import httpx2
import psutil
import pytest

from holdless.language.details import Detail
from subagents.catalog import McpServer, McpUse, Rules
from subagents.errors import SubagentError
from subagents.tools import mcp_sizes
from subagents.tools.details import declared
from tests.support.callers import PATIENCE
from tests.support.ports import free_port

CODE = Detail("digits", 6)
COMMAND = (sys.executable, str(Path(__file__).with_name("mcp_server.py")))


@pytest.fixture(autouse=True)
def time_to_start(monkeypatch):
    monkeypatch.setattr("subagents.tools.mcp.CONNECT_SECONDS", PATIENCE)


@contextlib.asynccontextmanager
async def http_server(port):
    process = await asyncio.create_subprocess_exec(*COMMAND, str(port))
    try:
        while process.returncode is None:
            with contextlib.suppress(OSError):
                (await asyncio.open_connection("127.0.0.1", port))[1].close()
                break
            await asyncio.sleep(0.1)
        yield
    finally:
        with contextlib.suppress(ProcessLookupError):
            process.kill()
        await process.wait()


async def test_a_stdio_server_lists_answers_fails_alone_and_comes_back(workbench):
    server = McpServer("depot", COMMAND, env={"CITY": "Porto"})
    narrow = McpUse(server, only=("track",), rules={"track": Rules(requires=("verified",))})
    others = ("crash", "pid", "flood", "rows", "depot_hours", "depot_hours_")
    depot = await workbench(mcp=(narrow, McpUse(server, only=others)))
    assert (await depot.call("depot_hours")).text == "Another tool."
    assert (await depot.call("depot_hours_")).text == "Nine to five."
    track = depot.tools["track"]
    assert track.description == "Where a parcel is."
    assert track.parameters["properties"] == {"parcel_id": {"type": "string"}}
    assert track.rules == Rules(requires=("verified",), read_only=True)
    assert depot.tools["crash"].rules.writes
    assert (await depot.call("track", {"parcel_id": "7"})).text == "7 is in Porto."
    refused = await depot.call("track", {"parcel_id": "0"})
    assert refused.kind == "rejected"
    assert "No such parcel." in refused.text
    assert (await depot.call("flood")).kind == "unusable"
    assert (await depot.call("rows")).kind == "unusable"
    assert (await depot.call("crash")).kind == "unknown"
    assert (await depot.call("track", {"parcel_id": "8"})).text == "8 is in Porto."
    idle = psutil.Process(int((await depot.call("pid")).text))
    idle.kill()
    assert (await depot.call("pid")).kind == "returned"


async def test_an_http_server_that_dies_fails_that_call_and_is_reached_again(workbench):
    port = free_port()
    server = McpServer("depot", url=f"http://127.0.0.1:{port}/mcp")
    async with http_server(port):
        with pytest.raises(SubagentError, match="has no tool trace, only track, crash, pid, flood"):
            await workbench(mcp=(McpUse(server, only=("trace",)),))
        narrow = await workbench(mcp=(McpUse(server, only=("track",)),))
        assert (await narrow.call("crash")).kind == "rejected"
        with pytest.raises(SubagentError, match="track do not fit: it has no argument id"):
            await workbench(mcp=(McpUse(server, rules={"track": Rules(details={"id": CODE})}),))
        rules = {"track": Rules(details={"parcel_id": CODE})}
        track = (await workbench(mcp=(McpUse(server, rules=rules),))).tools["track"]
        assert declared(track.parameters["properties"]["parcel_id"]) == CODE
        depot = await workbench(mcp=(McpUse(server),))
        assert (await depot.call("track", {"parcel_id": "7"})).text == "7 is in Leeds."
        assert depot.progress == ["Asking the depot."]
        assert (await depot.call("flood")).kind != "returned"
        assert (await depot.call("crash")).kind == "unknown"
    assert (await depot.call("track", {"parcel_id": "7"})).kind == "not_reached"
    async with http_server(port):
        assert (await depot.call("track", {"parcel_id": "8"})).text == "8 is in Leeds."


@pytest.mark.parametrize(
    ("command", "cause"),
    [(("./absent",), "./absent cannot be started"), ((sys.executable, "-c", ""), "it exited")],
)
async def test_a_server_that_does_not_start_gets_one_sentence(workbench, command, cause):
    with pytest.raises(SubagentError, match=f"^The MCP server depot cannot be used: {cause}"):
        await workbench(mcp=(McpUse(McpServer("depot", command)),))


@pytest.mark.parametrize("keys", [("jsonrpc", "id", "result"), ("result", "jsonrpc", "id")])
@pytest.mark.parametrize("rows", [3, 60_000])
async def test_an_answer_of_very_many_values_is_never_parsed(keys, rows):
    values = {"jsonrpc": "2.0", "id": 7, "result": {"rows": [{"id": 1, "name": "é"}] * rows}}
    sent = json.dumps({key: values[key] for key in keys}, ensure_ascii=False).encode()
    error = {"code": mcp_sizes.TOO_LARGE, "message": "Too large."}
    expected = values if rows == 3 else {"jsonrpc": "2.0", "id": 7, "error": error}

    lines = sent + b"\n{}\n"
    chunks = (lines[at : at + 61] for at in range(0, len(lines), 61))
    read = "".join(codecs.iterdecode(chunks, mcp_sizes.ENCODING))
    assert list(map(json.loads, read.splitlines())) == [expected, {}]

    headers = {"Content-Type": "application/json", "Content-Encoding": "gzip"}
    response = httpx2.Response(200, headers=headers, stream=httpx2.ByteStream(gzip.compress(sent)))
    await mcp_sizes.bound_body(response)
    assert json.loads(await response.aread()) == expected
