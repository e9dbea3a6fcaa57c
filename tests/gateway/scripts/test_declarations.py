"""What a service declares is what happens on a call, seen through `holdless test`."""

import json

from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.gateway.service.folders import write
from tests.subagents.tools.test_mcp import COMMAND, http_server
from tests.support.commands import holdless
from tests.support.line import environment, providers, write_desk
from tests.support.ports import free_port
from tests.support.scripts import Call

TOOLS = '''
import asyncio

async def hang() -> str:
    """Never answer."""
    await asyncio.Event().wait()

def fail() -> str:
    """Break."""
    raise OSError("broken")

def huge() -> str:
    """Say too much."""
    return "x" * 5_000_000

def hidden() -> str:
    """Not in `only`."""
    return "the hidden tool ran"

def add(a: int, b: int) -> int:
    """Add."""
    return a + b
'''

STEPS = {
    "faulty tools": [Call(name, {}) for name in ("hang", "fail", "huge", "hidden")],
    "a crash": [Call("crash", {})],
    "a bad argument": [Call("add", {"a": "one", "b": 2})],
    "a missing field": [Call("add", {"a": 1})],
    "an endpoint": [Call("order", {"number": "1/2&3", "customer": "someone else"})],
    "a server": [Call("track", {"parcel_id": "7"})],
    "a helper": [Call("ask_helper", {"request": "Find the colour."})],
}
SCRIPTS = {
    "faulty tools": [{"tools": ["hang", "fail", "huge"], "hear": "The answer is 3"}],
    "a crash": [{"tools": "crash", "hear": "couldn't confirm"}],
    "a bad argument": [{"tools": {"add": {"a": 1}}, "hear": "The answer is 3"}],
    "a missing field": [
        {"not_tools": "add", "hear": "tell me the b"},
        {"say": "Two.", "hear": "is 3"},
    ],
    "an endpoint": [{"tools": "order", "hear": "shipped"}],
    "a server": [{"tools": "track", "hear": "7 is in Leeds"}],
    "a helper": [{"hear": "Which colour"}, {"say": "Blue.", "hear": "The answer is Blue"}],
    "no end": [{"hear": "Sorry", "not_hear": "The answer"}],
}


def deep(prompt):
    if "You help" in prompt.system:
        answered = prompt.result and "Blue" in prompt.result
        return "Blue." if answered else Call("ask_caller", {"question": "Which colour?"})
    case = next((name for name in STEPS if name in prompt.texts("user")[-1]), None)
    if case is None:
        return Call("add", {"a": len(prompt.messages), "b": 0})
    steps = STEPS[case]
    if case in ("faulty tools", "a bad argument", "a missing field"):
        steps = [*steps, Call("add", {"a": 1, "b": 2})]
    done = len(prompt.texts("tool"))
    assert "hidden" not in prompt.tools and "the hidden tool ran" not in prompt.texts("tool")
    return steps[done] if done < len(steps) else f"The answer is {prompt.result}"


def files(endpoint, mcp_port):
    order = {
        "passthrough": {"http": {"url": f"{endpoint}/orders/{{number}}"}},
        "args": {"number": "string"},
        "inject": {"customer": "caller"},
    }
    local = {"hang": {"timeout": "100ms"}, "fail": {}, "huge": {}, "hidden": {}, "add": {}}
    use = [
        {"toolset": "local", "only": ["hang", "fail", "huge", "add"]},
        {"toolset": "desk/helper/orders"},
        {"toolset": {"mcp": {"command": list(COMMAND)}}, "only": ["crash"]},
        {"toolset": {"mcp": {"url": f"http://127.0.0.1:{mcp_port}/mcp"}}, "only": ["track"]},
        {"agent": "helper", "name": "ask_helper"},
    ]
    return {
        "tools.py": TOOLS,
        "service.yaml": {"toolsets": {"local": {"python": "tools.py", "tools": local}}},
        "agents/accounts.yaml": {
            "use": use,
            "policy": {"max_consecutive_failures": 6, "max_tool_calls": 7, "tool_timeout": 100},
        },
        "agents/helper.yaml": {
            "model": "deep",
            "instructions": "You help.",
            "export": {"orders": {"tools": {"order": order}}},
        },
    }


async def test_tools_of_every_kind_work_and_fail_alone(tmp_path):
    asked = []

    async def orders(request):
        asked.append(request.raw_path)
        return web.json_response("shipped")

    app, port = web.Application(), free_port()
    app.router.add_get("/orders/{number}", orders)
    async with providers(deep=deep) as stand_ins, TestServer(app) as endpoint, http_server(port):
        address = f"http://127.0.0.1:{endpoint.port}"
        folder = write_desk(tmp_path, files(address, port), examples=False)
        for name, (first, *later) in SCRIPTS.items():
            turns = [{"say": f"My balance, with {name}.", **first}, *later]
            script = json.dumps({"caller": "+15555550101", "turns": turns})
            kept = {"service.yaml": None, "agents/front.yaml": None}
            write(folder, kept | {f"tests/{name}.yaml": script})
        ran = await holdless("test", folder, "--verbose", env=environment(stand_ins))
    assert ran.code == 0 and "8 passed" in ran.out, ran.out + ran.err
    assert ran.out.count('"b": 0') == 7
    assert asked == ["/orders/1%2F2%263?customer=%2B15555550101"]
