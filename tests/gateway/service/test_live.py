"""`holdless check --live`."""

from aiohttp import web
from aiohttp.test_utils import TestServer

from gateway.service.starter import BANK
from tests.gateway.service.folders import write
from tests.support.commands import holdless
from tests.support.hosted import KEY, hosted
from tests.support.line import environment, providers, write_desk
from tests.support.scripts import HttpError

SERVER = BANK.with_name("shop") / "products_server.py"


async def test_every_provider_and_endpoint_is_tried_and_no_tool_runs(tmp_path):
    requests = []

    async def note(request):
        requests.append((request.method, request.path))
        return web.Response(status=404)

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", note)
    async with providers() as stand_ins, TestServer(app) as endpoint:
        http = {"url": str(endpoint.make_url("/pay")), "method": "POST"}
        use = [{"toolset": {"tools": {"pay": {"http": http}}}}]
        folder = write_desk(tmp_path, {"agents/accounts.yaml": {"use": use}})
        ran = await holdless("check", folder, "--live", env=environment(stand_ins))
    assert ran.code == 0, ran
    for name in ("desk/fast", "desk/deep", "speech.stt", "speech.tts", "the endpoint of pay"):
        assert name in ran.out
    assert requests == [("HEAD", "/")]


async def test_each_that_fails_is_reported_on_its_line(tmp_path, closed_port):
    nowhere = f"http://127.0.0.1:{closed_port}"
    files = {
        "service.yaml": f"""
            root: front
            models:
              m:
                - {{provider: openai, model: fast-model, base_url: "${{MODEL_URL}}"}}
                - {{provider: openai, model: deep-model, base_url: "${{MODEL_URL}}"}}
            speech:
              stt: {{provider: openai, model: m, base_url: "{nowhere}", api_key: hush}}
              tts: {{provider: openai, model: m, base_url: "{nowhere}", api_key: hush}}
        """,
        "agents/front.yaml": f"""
            instructions: 'Use {{@TOOL: search_product}}.'
            use:
              - toolset: {{mcp: {{command: [python, "{SERVER}"]}}}}
              - toolset: {{tools: {{find: {{http: {{url: "{nowhere}/?key=hush"}}}}}}}}
              - agent: helper
        """,
        "agents/helper.yaml": f"use: [{{toolset: {{mcp: {{url: '{nowhere}/mcp'}}}}}}]",
    }
    async with providers(deep=lambda prompt: HttpError(404)) as stand_ins:
        assert (
            await holdless("check", write(tmp_path, files), env=environment(stand_ins))
        ).code == 0
        ran = await holdless("check", tmp_path, "--live", env=environment(stand_ins))
    places = [line.removeprefix(f"{tmp_path}/").split(": ")[0] for line in ran.err.splitlines()]
    assert places == [
        *("agents/front.yaml:1", "agents/front.yaml:4", "agents/helper.yaml:1"),
        *("service.yaml:5", "service.yaml:7", "service.yaml:8"),
    ], ran.err
    assert "Did you mean `search_products`?" in ran.err and "hush" not in ran.err
    assert ran.code == 1 and "helper" not in ran.out


DOTTED = """
from mcp.server.mcpserver import MCPServer

server = MCPServer("diary", log_level="CRITICAL")
server.tool(name="calendar.list")(lambda day: "Nothing.")
server.run()
"""


async def test_each_agent_is_tried_with_its_own_tools_and_refusals_are_quoted(tmp_path):
    def refuses_the_calendar(prompt):
        refused = "calendar_list" in prompt.tools and "Use calendar_list." in prompt.system
        return HttpError(400, message="No calendars.") if refused else "Hi."

    diary = {"mcp": {"command": ["python", "diary.py"]}, "tools": {"calendar.list": {}}}
    use = [{"toolset": diary, "only": ["calendar.list"], "confirm": True}]
    async with providers() as stand_ins, hosted(deep=refuses_the_calendar) as cloud:
        fast, deep = (
            cloud.entry("gateway", n, base_url=cloud.url, api="responses") for n in (0, 1)
        )
        fast["fallback"] = [fast | {"api_key": KEY[::-1]}, fast | {"model": "gpt-0"}]
        files = {
            "diary.py": DOTTED,
            "service.yaml": {"models": {"fast": fast, "deep": deep}},
            "agents/cards.yaml": {"instructions": "Use {@TOOL: calendar.list}.", "use": use},
        }
        folder = write_desk(tmp_path, files)
        ran = await holdless("check", folder, "--live", env=environment(stand_ins))
    assert ran.code == 1 and "Reached the model desk/fast." in ran.out
    wrong_key, unknown, refused = ran.err.splitlines()
    assert wrong_key.endswith("refused its api_key: Incorrect API key provided: ***.")
    assert unknown.endswith("answered 404: The model `gpt-0` does not exist.")
    assert refused.endswith("answered 400: No calendars. It was asked as `cards`.")
    front = next(body for body in cloud.bodies if body["model"] == fast["model"])
    assert {"ask_accounts", "end_call", "cancel_job"} <= {tool["name"] for tool in front["tools"]}
