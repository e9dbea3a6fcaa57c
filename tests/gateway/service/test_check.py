"""`holdless check`."""

import json
import subprocess
import sys

import pytest

from gateway.service.loader import Needs, ServiceError
from gateway.service.starter import BANK
from tests.gateway.service.folders import TOOLS, faults, holdless, load, write
from tests.support import commands

BROKEN = {
    "service.yaml": """
        root: front
        modle: fast
        models:
          fast: {provider: openai, model: m, api_key: "${NO_SUCH_KEY}"}
          deep: {provider: opnai, model: m}
        toolsets:
          ledger: {python: tools.py}
        limits: {max_calls: 0}
    """,
    "agents/front.yaml": """
        model: deep
        greting: Hello.
        instructions: >
          Use {@TOOL: ask_cards} for cards,
          {@TOOL: ask_card} too, and {@AGENT: nobody}.
        use:
          - {agent: cards, name: ask_cards}
          - {agent: loans, name: ask_cards}
    """,
    "agents/cards.yaml": """
        model: depe
        policy:
          max_tool_calls: -1
          time_budget: soon
        use:
          - agent: cards
          - agent: loans
          - agent: lons
          - toolset: ledgr
          - {toolset: ledger, only: [balanse]}
    """,
    "agents/loans.yaml": """
        use: [{agent: cards}]
        export:
          rates:
            tools:
              today:
                passthrough:
    """,
    "tests/call.yaml": "turns: [{say: Hi., heer: [Hello]}]",
    "tools.py": TOOLS,
}

EXPECTED = [
    ("agents/cards.yaml:1", "Unknown model `depe`. Did you mean `deep`?"),
    ("agents/cards.yaml:3", "`max_tool_calls` must be at least 1."),
    ("agents/cards.yaml:4", "`time_budget` must be a duration such as 90s"),
    ("agents/cards.yaml:6", "uses itself as a tool"),
    ("agents/cards.yaml:7", "cycle: loans -> cards -> loans"),
    ("agents/cards.yaml:8", "Unknown agent `lons`. Did you mean `loans`?"),
    ("agents/cards.yaml:9", "Unknown toolset `ledgr`. Did you mean `ledger`?"),
    ("agents/cards.yaml:10", "Unknown tool `balanse`. Did you mean `balance`?"),
    ("agents/front.yaml:1", "speaks to the caller, so it cannot override `model`"),
    ("agents/front.yaml:2", "Unknown key `greting`. Did you mean `greeting`?"),
    ("agents/front.yaml:5", "no tool `ask_card`. Did you mean `ask_cards`?"),
    ("agents/front.yaml:5", "Unknown agent `nobody`."),
    ("agents/front.yaml:8", "Duplicate tool name `ask_cards`"),
    ("agents/loans.yaml:6", "The passthrough of `today` has no target."),
    ("service.yaml:2", "Unknown key `modle`. Did you mean `model`?"),
    ("service.yaml:4", "The variable NO_SUCH_KEY is not set"),
    ("service.yaml:5", "Unknown provider `opnai`. Did you mean `openai`?"),
    ("service.yaml:8", "`max_calls` must be at least 1."),
    ("tests/call.yaml:1", "Unknown key `heer`. Did you mean `hear`?"),
]


def test_check_reports_every_fault_at_once_and_nothing_else(tmp_path):
    ran = holdless("check", write(tmp_path, BROKEN))
    lines = ran.err.splitlines()
    assert ran.code == 1 and len(lines) == len(EXPECTED), ran.err
    for line, (place, message) in zip(lines, EXPECTED, strict=True):
        assert line.startswith(f"{tmp_path}/{place}: ") and message in line


async def test_serve_runs_the_same_checks(tmp_path):
    ran = await commands.holdless("serve", write(tmp_path, BROKEN), "--port", "0")
    assert ran.code == 1 and all(message in ran.err for _, message in EXPECTED[:-1])


def service(text):
    return {"service.yaml": f"root: front\n{text}", "tools.py": TOOLS}


def tool(text):
    return service(f"toolsets: {{t: {{tools: {{a: {text}}}}}}}")


def front(text):
    return {"agents/front.yaml": text, "agents/cards.yaml": "instructions: Cards."}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"service.yaml": "language: en"}, "service.yaml:1: The service has no `root`"),
        ({"service.yaml": "rot: front"}, "Did you mean `root`?"),
        ({"service.yaml": "root: fornt"}, "Did you mean `front`?"),
        (service("language: English"), "language code"),
        (service("models: {m: {base_url: 'http://x'}}"), "add `provider: openai`"),
        (service("models: {m: {provider: openai}}"), "lacks `model`"),
        (service("models: {m: {model: ./absent.gguf}}"), "no model at `./absent.gguf`"),
        (service("models: {m: {options: {thread: 2}}}"), "Did you mean `threads`?"),
        (service("models: {a: {}, b: {}}"), "Add `model:`"),
        (service("models: {a: {fallback: [c]}}"), "no other model `c`"),
        (service("speech: {stt: {provider: deepgram, api_kye: k}}"), "Did you mean `api_key`?"),
        (service("runs: {engine: temporl}"), "Did you mean `temporal`?"),
        (service("export: [ledger]"), "Unknown toolset `ledger`"),
        (service("on_call_start: tools.py:pay"), "one parameter"),
        (service("on_call_start: tool.py:balance"), "Did you mean `tools.py`?"),
        (service("description: ${KEY:default}"), "${NAME:-default}"),
        (service("toolsets: {t: {mcp: {}}}"), "needs a `command` or a `url`"),
        (service("toolsets: {t: {mcp: {command: no-such-program}}}"), "no program"),
        (tool("{}"), "has no target"),
        (tool("{python: 'tools.py:balanse'}"), "Did you mean `balance`?"),
        (tool("{python: 'tools.py:pay', confirm: 'Pay {amout}?'}"), "Did you mean `amount`?"),
        (tool("{python: 'tools.py:pay', inject: {user: id}}"), "no parameter user"),
        (tool("{python: 'tools.py:pay', args: {payee: string}}"), "needs `amount`"),
        (tool("{python: 'tools.py:pay', http: {url: 'http://x'}}"), "two targets"),
        (tool("{http: {url: 'http://x/{id}'}}"), "no argument `id`"),
        (tool("{http: {url: 'http://{id}/'}, args: {id: string}}"), "cannot choose the host"),
        (tool("{http: {url: 'http://x'}, args: {id: strng}}"), "Did you mean `string`?"),
        (tool("{http: {url: 'x.example'}}"), "starts with https://"),
        (front("policy: {retries: true}"), "whole number"),
        (front("policy: {time_budget: 0s}"), "longer than zero"),
        (front("phrases: {apolgy: [Sorry.]}"), "Did you mean `apology`?"),
        (front("use: [cards]"), "must be a mapping"),
        (front("use: [{agent: cards, name: ask cards}]"), "plain letters"),
        (front("use: [{agent: cards, name: end_call}]"), "built-in tool"),
        (front("use: [{agent: cards, only: [a]}]"), "belongs to the use of a toolset"),
        (front("use: [{agnet: cards}]"), "Did you mean `agent`?"),
        (front("use: [{toolset: {pyton: tools.py}}]"), "Did you mean `python`?"),
        (front("use: [{toolset: nowhere/a/b}]"), "Unknown service `nowhere`"),
        (front("transfer_to: [crds]"), "Did you mean `cards`?"),
        (front("instructions: Ask {@AGENT:cards}."), "cannot reach `cards`"),
        (front("instructions: Ask {@TOOL cards}."), "This is not {@TOOL: name}"),
        (front("instructions: prompts/front.md"), "{file: PATH}"),
        (front("instructions: {file: absent.md}"), "no file `absent.md`"),
        (front("instructions: {file: a.md}") | {"a.md": "A\n\n{@TOOL: b}"}, "a.md:3: "),
        (tool("{python: 'bad.py:f'}") | {"bad.py": "x = 1\ndef f(:"}, "bad.py:2: "),
        (tool("{python: 'bad.py:f'}") | {"bad.py": "x = 1\nimport absent"}, "bad.py:2: "),
        (tool("{python: 'bad.py:f'}") | {"bad.py": "raise SystemExit(3)"}, "SystemExit"),
        (tool("{http: {url: 'http://127.0.0.1/{n:.2f}'}, args: {n: number}}"), "`n:.2f`"),
        (
            front("use: [{agent: cards}]") | service("models: {m: {provider: openai-realtime}}"),
            "Give it a text `model`",
        ),
    ],
)
def test_one_mistake_gives_one_fault_that_says_what_to_do(tmp_path, files, message):
    [fault] = faults(tmp_path / "desk", files)
    assert message in fault


def test_what_has_no_effect_is_a_warning(tmp_path):
    files = front("use: [{agent: loans}]") | {"agents/loans.yaml": "greeting: Loans."}
    ran = holdless("check", write(tmp_path, files))
    assert ran.code == 0
    assert "Nothing uses the agent `cards`" in ran.err and "`greeting` has no effect" in ran.err
    assert "`loans` has no `examples`" in ran.err


def test_guards_on_a_subagent_are_a_warning(tmp_path):
    files = front("use: [{agent: loans}]") | {"agents/loans.yaml": "guards: {claims: observe}"}
    assert any("`guards` has no effect" in each for each in load(tmp_path, files).warnings)


@pytest.mark.parametrize("use", ["{agent: cards}", "{agent: cards, name: cancel_job}"])
def test_instructions_may_name_cancel_job_and_a_tool_may_take_that_name(tmp_path, use):
    files = front(f'instructions: "Use {{@TOOL: cancel_job}}."\nuse: [{use}]')
    service = load(tmp_path, files)
    assert service.catalog.agents[service.root].instructions.render({}) == "Use cancel_job."


def test_async_on_a_subagent_s_own_tool_is_a_warning(tmp_path):
    loans = "instructions: Lend.\nuse:\n  - agent: cards\n    async: false\n"
    files = front("use: [{agent: loans, async: false}]") | {"agents/loans.yaml": loans}
    ran = holdless("check", write(tmp_path, files))
    [warning] = [line for line in ran.err.splitlines() if "has no effect" in line]
    assert ran.code == 0 and "loans.yaml:4:" in warning and "`async`" in warning


@pytest.mark.parametrize(
    ("field", "warns"),
    [
        ("{amount:%d}", True),
        ("{payee:zz}", True),
        ("{amount:,.2f}", False),
        ("{payee:%A}", False),
        ("{payee:.2f}", False),
    ],
)
def test_a_read_back_s_format_that_can_never_apply_is_a_warning(tmp_path, field, warns):
    toolset = {"python": "tools.py", "tools": {"pay": {"confirm": f"Pay {field}?"}}}
    files = {"tools.py": TOOLS, "agents/front.yaml": json.dumps({"use": [{"toolset": toolset}]})}
    assert any(field in each for each in load(tmp_path, files).warnings) == warns


@pytest.mark.parametrize("needs", [Needs.SCRIPTS, Needs.SPOKEN_SCRIPTS])
def test_scripts_need_no_variable_of_the_run_engine_and_a_worker_does(tmp_path, needs):
    runs = "runs:\n  engine: temporal\n  address: ${TEMPORAL}\n  encryption_key: ${RUNS_KEY}\n"
    files = {"service.yaml": f"root: front\n{runs}"}
    assert load(tmp_path, files, needs).settings.runs.encryption_key is None
    with pytest.raises(ServiceError, match="RUNS_KEY"):
        load(tmp_path, files, Needs.TEXT)


def test_a_folder_that_is_no_service_gets_one_sentence(tmp_path):
    write(tmp_path / "desk", {})
    assert "There is no folder" in holdless("check", tmp_path / "absent").err
    ran = holdless("check", tmp_path)
    assert ran.code == 1 and "has no service.yaml" in ran.err and "desk" in ran.err


def test_checking_the_bank_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "gateway", "check", BANK]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "pydantic" in imported and "Warning" not in ran.stderr
    assert not imported & {"numpy", "aiohttp", "livekit", "openai", "mcp", "onnxruntime"}


def test_a_misspelt_guard_or_mode_is_named(tmp_path):
    name, mode = faults(tmp_path, {"agents/front.yaml": "guards: {claim: off, figures: no}"})
    assert "Did you mean `claims`?" in name
    assert "'enforce', 'observe' or 'off'" in mode
