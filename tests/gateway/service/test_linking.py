"""From declarations to the catalog."""

import sys

import pytest

from gateway.service.loader import load_service
from gateway.service.types import PLAIN_TOOL_MANNERS, Manners, Reply
from subagents.catalog import AgentTarget, HttpTarget, Policy, PythonTarget, Rules
from tests.gateway.service.folders import TOOLS, faults, load, write

LEDGER = {"service.yaml": "root: front\ntoolsets: {ledger: {python: tools.py}}", "tools.py": TOOLS}

BILLING = """
    instructions: You do the billing.
    export:
      invoices:
        tools:
          refund:
            description: Refund an order.
            args:
              order: string
              size: {type: string, enum: [10, 12], required: false}
            returns: {amount: number}
          balance: {passthrough: "tools.py:balance"}
"""


@pytest.fixture
def desk(tmp_path):
    return tmp_path / "desk"


def tools_of(service, agent="front"):
    return service.catalog.agents[f"{service.name}/{agent}"].tools


def test_a_service_that_names_only_its_root_runs_on_the_embedded_models(desk):
    service = load(desk, {})
    model = service.catalog.models[service.catalog.agents["desk/front"].model]
    assert (service.root, model.provider, model.model) == ("desk/front", "local", None)


def test_an_agents_own_model_overrides_the_services(desk):
    service = load(
        desk,
        {
            "service.yaml": """
                root: front
                model: fast
                models:
                  fast: {provider: openai, model: a, fallback: deep}
                  deep: [{provider: openai, model: b}, fast, {provider: openai, model: c}]
            """,
            "agents/front.yaml": "use: [{agent: own}, {agent: plain}]",
            "agents/own.yaml": "model: deep\npolicy: {max_tool_calls: 3, time_budget: 1m30s}",
            "agents/plain.yaml": "language: pt_br",
        },
    )
    agents, models = service.catalog.agents, service.catalog.models
    assert {key: agent.model for key, agent in agents.items()} == {
        "desk/front": "desk/fast",
        "desk/own": "desk/deep",
        "desk/plain": "desk/fast",
    }
    assert [each.model for each in models["desk/fast"].fallback] == ["b"]
    assert [each.model for each in models["desk/deep"].fallback] == ["a", "c"]
    assert agents["desk/own"].policy == Policy(max_tool_calls=3, time_budget=90)
    assert (agents["desk/plain"].language, agents["desk/own"].language) == ("pt-BR", "en")


def test_a_plugins_own_keys_are_its_options_and_local_paths_start_at_the_service(desk):
    text = """
        root: front
        models: {m: {model: weights/small.gguf}}
        speech: {stt: [{provider: deepgram, smart_format: true}, {provider: local}]}
        records: {folder: calls}
    """
    settings = load(desk, {"service.yaml": text, "weights/small.gguf": ""}).settings
    assert settings.speech.stt.options == {"smart_format": True}
    assert [each.provider for each in settings.speech.stt.fallback] == ["local"]
    assert settings.models["m"].model == str(desk / "weights/small.gguf")
    assert settings.records.folder == desk / "calls"


def test_only_leaves_the_rest_of_a_toolset_out(desk):
    use = {"agents/front.yaml": "use: [{toolset: ledger, only: [pay]}]"}
    assert list(tools_of(load(desk, LEDGER | use))) == ["pay"]
    use = {"agents/front.yaml": "use: [{toolset: ledger}]"}
    assert list(tools_of(load(desk, LEDGER | use))) == ["balance", "pay"]


def test_an_inline_toolset_declares_rules_and_hides_injected_arguments(desk):
    front = """
        use:
          - requires: verified
            toolset:
              tools:
                settle:
                  python: tools.py:pay
                  confirm: yes
                  inject: {customer: customer_id}
                  timeout: 5s
                forecast:
                  http: {url: "https://weather.example/{city}", method: post}
                  args: {city: string}
    """
    tools = tools_of(load(desk, {"agents/front.yaml": front, "tools.py": TOOLS}))
    assert tools["settle"].rules == Rules(
        confirm=True, requires=("verified",), inject={"customer": "customer_id"}, timeout=5
    )
    assert list(tools["settle"].parameters["properties"]) == ["payee", "amount"]
    assert tools["forecast"].target == HttpTarget("https://weather.example/{city}", "POST")


def test_a_speaker_has_its_manners_replies_and_transfers(desk):
    front = """
        notice: This call is recorded.
        backchannels: [right]
        phrases: {apology: Sorry.}
        replies: [{examples: [Bye.], say: Goodbye., end_call: yes}]
        transfer_to: sales
        use:
          - {agent: cards, async: no, when: silent, reassure_after: never, on_hangup: finish}
          - {toolset: ledger, topic: money, manners: {pay: {examples: [Pay it.], async: true}}}
    """
    others = {"agents/cards.yaml": "instructions: Cards.", "agents/sales.yaml": "greeting: Sales."}
    speakers = load(desk, LEDGER | others | {"agents/front.yaml": front}).speakers
    speaker = speakers["desk/front"]
    assert speaker.manners == {
        "cards": Manners(background=False, when="silent", reassure_after=None, on_hangup="finish"),
        "balance": Manners(background=False, deliver=PLAIN_TOOL_MANNERS.deliver, topic="money"),
        "pay": Manners(examples=("Pay it.",), deliver=PLAIN_TOOL_MANNERS.deliver, topic="money"),
    }
    assert speaker.replies == (Reply(("Bye.",), "Goodbye.", end_call=True),)
    assert (speaker.phrases, speaker.backchannels) == ({"apology": ("Sorry.",)}, ("right",))
    assert speaker.transfers == ("desk/sales",) and speakers["desk/sales"].greeting == "Sales."


def test_instructions_from_a_file_name_tools_agents_and_variables(desk):
    service = load(
        desk,
        {
            "agents/front.yaml": "instructions: {file: a b.md}\nuse: [{agent: cards, name: ask}]",
            "agents/cards.yaml": "instructions: Cards.",
            "a b.md": r"Use {@TOOL: ask} or {@AGENT: cards} for {{ name }}. Keep \{{this}}.",
        },
    )
    rendered = service.catalog.agents["desk/front"].instructions.render({"name": "{@TOOL: x}"})
    assert rendered == "Use ask or ask for {@TOOL: x}. Keep {{this}}."


@pytest.mark.parametrize("written", ["office/billing/invoices", "invoices"])
def test_another_services_export_is_answered_by_its_agent_on_its_model(desk, written):
    office = """
        root: front
        models: {m: {provider: openai, model: theirs}}
        transports: {twilio: {auth_token: "${THEIR_TOKEN}"}}
    """
    files = {"service.yaml": office, "agents/billing.yaml": BILLING, "tools.py": TOOLS}
    write(desk.parent / "office", files)
    write(desk.parent / "broken", {"service.yaml": "\t:"})
    service = load(desk, {"agents/front.yaml": f"use: [{{toolset: {written}}}]"})
    refund, balance = tools_of(service).values()
    assert refund.target == AgentTarget("office/billing", typed=True)
    assert refund.parameters == {
        "type": "object",
        "properties": {
            "order": {"type": "string"},
            "size": {"type": "string", "enum": ["10", "12"]},
        },
        "required": ["order"],
    }
    assert refund.returns["required"] == ["amount"]
    assert isinstance(balance.target, PythonTarget)
    assert set(service.catalog.agents) == {"desk/front", "office/billing"}
    assert service.catalog.models["office/m"].model == "theirs"


@pytest.mark.parametrize(
    ("written", "required", "optional"),
    [
        ("{type: string, b: {type: int, default: 1}}", ["type"], ["b"]),
        ("{a: string, b: integer, required: [a]}", ["a"], ["b"]),
        ("{type: object, properties: {a: string, b: integer}, required: [b]}", ["b"], ["a"]),
    ],
)
def test_arguments_are_fields_or_a_whole_schema(desk, written, required, optional):
    tool = "{http: {url: 'http://x'}, args: %s, returns: {type: string}}".replace("%s", written)
    front = f"use: [{{toolset: {{tools: {{t: {tool}}}}}}}]"
    [tool] = tools_of(load(desk, {"agents/front.yaml": front})).values()
    assert (tool.parameters["required"], tool.returns) == (required, {"type": "string"})
    assert set(tool.parameters["properties"]) == {*required, *optional}


def test_what_is_not_exported_cannot_be_used_from_outside(desk):
    write(desk.parent / "office", LEDGER)
    front = "use:\n- toolset: office/ledger\n- toolset: ledger\n- agent: office/front"
    found = faults(desk, {"agents/front.yaml": front})
    assert len(found) == 3
    assert "not exported" in found[0] and "Unknown toolset" in found[1] and "Export" in found[2]
    exported = {"service.yaml": LEDGER["service.yaml"] + "\nexport: [ledger]"}
    write(desk.parent / "office", LEDGER | exported)
    assert "pay" in tools_of(load(desk, {"agents/front.yaml": "use: [{toolset: office/ledger}]"}))


def test_an_ambiguous_name_lists_its_candidates(desk):
    files = {"agents/a.yaml": BILLING, "agents/b.yaml": BILLING, "tools.py": TOOLS}
    [fault] = faults(desk, files | {"agents/front.yaml": "use: [{toolset: invoices}]"})
    assert "ambiguous" in fault and "`desk/a/invoices`, `desk/b/invoices`" in fault


def test_a_cycle_across_services_is_found(desk):
    exporter = "use: [{toolset: %s}]\nexport: {t: {tools: [%s]}}"
    write(desk.parent / "office", {"agents/b.yaml": exporter % ("desk/a/t", "ask_b")})
    [fault] = faults(desk, {"agents/a.yaml": exporter % ("office/b/t", "ask_a")})
    assert "a -> office/b -> a" in fault


def test_an_mcp_server_starts_in_the_services_folder_with_this_python(desk):
    front = """
        use:
          - only: [find]
            confirm: true
            toolset: {mcp: {command: python "my server.py", args: [--port, 80], env: {N: 1}}}
    """
    [use] = load(desk, {"agents/front.yaml": front}).catalog.agents["desk/front"].mcp
    assert use.server.command == (sys.executable, "my server.py", "--port", "80")
    assert (use.server.cwd, use.server.env) == (str(desk), {"N": "1"})
    assert (use.only, use.rules) == (("find",), {"find": Rules(confirm=True)})


def test_each_service_and_each_load_has_its_own_python_modules(tmp_path):
    tools = """
        import shelf
        from . import shelf as same

        def name() -> str:
            return shelf.NAME if shelf is same else "two modules"
    """
    files = LEDGER | {"tools.py": tools, "agents/front.yaml": "use: [{toolset: ledger}]"}
    names = []
    for folder, name in (("one", "A"), ("two", "B"), ("one", "C")):
        service = load_service(write(tmp_path / folder, files | {"shelf.py": f"NAME = '{name}'"}))
        names.append(tools_of(service)["name"].target.function())
    assert names == ["A", "B", "C"] and "shelf" not in sys.modules
