import json
from pathlib import Path

import pytest
import yaml

from gateway.client.target import Target, parse_target
from gateway.client.wires.http import is_local
from gateway.loadtest.scenario import read_scenario
from gateway.loadtest.staging import stage, stand_in_sections
from gateway.loadtest.thresholds import gather
from gateway.service.loader import load_service
from tests.support.commands import assert_one_sentence, holdless
from tests.support.line import write_desk

SCENARIO = """
stand_ins: {job: {delay: 2s}, seconds_per_character: 0.02}
patience: 60s
turns:
  - say: I would like to know my
    go_on: {after: 300ms, say: balance now.}
    nudge: {after: 1s, say: "Hello?"}
    tool: ask_accounts
    answer: You have forty dollars.
"""


@pytest.mark.real_time
async def test_a_folder_is_loaded_on_the_stand_ins_and_a_threshold_sets_the_exit_code(tmp_path):
    (tmp_path / "scenario.yaml").write_text(SCENARIO)
    finished = await holdless(
        *("loadtest", write_desk(tmp_path, signed=True, examples=False), "--calls", 2, "--json"),
        *("--scenario", tmp_path / "scenario.yaml", "--html", tmp_path / "report.html"),
        *("--threshold", "answer.p50=1s"),
    )
    figures = json.loads(finished.out)
    assert (figures["calls"]["completed"], figures["turns"]["answered"]) == (2, 2)
    assert figures["gateway"]["cpu_ms_per_call_second"] > 0
    assert figures["stages"]["stt"]["count"] >= 2
    assert finished.code == 1
    assert "Failed: answer.p50" in finished.err
    assert "Gateway memory" in (tmp_path / "report.html").read_text()


@pytest.mark.real_time
async def test_a_neighbour_burdens_the_gateway_and_the_run_is_compared_with_one_without(tmp_path):
    quick = "stand_ins: {job: {delay: 0}, seconds_per_character: 0.01}\npatience: 60s\n"
    (file := tmp_path / "s.yaml").write_text(
        f"{quick}neighbour: {{does: rows}}\nturns: [{{say: Hi., pause: 0}}]"
    )
    folder = write_desk(tmp_path, examples=False)
    finished = await holdless("loadtest", folder, "--calls", 1, "--json", "--scenario", file)
    figures = json.loads(finished.out)
    assert figures["neighbour"]["burdens"] > 0
    assert figures["calls"]["admitted"] == figures["baseline"]["calls"] == 1
    usual = figures["baseline"]["p95"]["answer"]
    assert figures["slowdown"]["answer"] == round(figures["answer"]["p95"] / usual, 2)


@pytest.mark.parametrize("name", ["overload", "busy-tools", "huge-result", "long-answer"])
def test_built_in_scenarios_are_found_by_name(name):
    scenario = read_scenario(Path(name))
    assert scenario.neighbour or scenario.baseline
    assert gather(scenario.thresholds, ())["slowdown.first_sound"] == 1.5


def test_the_copy_under_test_names_nothing_but_the_stand_ins(tmp_path):
    webhook = {"url": "https://hooks.example/calls", "secret": "s" * 32}
    folder = write_desk(tmp_path, {"service.yaml": {"records": {"webhook": webhook}}}, signed=True)
    with (folder / "service.yaml").open("a") as file:
        file.write("language: no\n")
    sections = stand_in_sections("http://127.0.0.1:9/v1", ["deep"], {"patience": 3})
    stage([folder], tmp_path / "copies", sections)
    copy = tmp_path / "copies/desk"
    assert load_service(copy).settings.language == "no"
    assert load_service(copy).settings.speech.stt.patience == 3
    assert "example" not in (copy / "service.yaml").read_text()
    assert "records" in yaml.safe_load((folder / "service.yaml").read_text())


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("http://localhost:80/line/twilio/voice", Target("http://localhost:80/line")),
        ("ws://[::1]:81/v1/realtime?model=desk", Target("http://[::1]:81", "realtime", "desk")),
        ("sip:desk@127.0.0.1:5062", Target("sip://127.0.0.1:5062", "sip", "desk")),
    ],
)
def test_an_address_names_its_protocol(text, target):
    assert parse_target(text) == target
    assert is_local(target.url)


@pytest.mark.parametrize("url", ["http://127.0.0.1.example", "http://localhost@gateway.example"])
def test_a_name_that_only_looks_local_is_not(url):
    assert not is_local(parse_target(url).url)


@pytest.mark.parametrize(
    ("host", "options", "words"),
    [
        # Not a loopback address, and yet it could reach only the port that the test holds.
        ("0.0.0.0", [], "add --remote"),
        ("127.0.0.1", ["--rate", "0"], "--rate must be"),
        ("127.0.0.1", ["--scenario", "nowhere.yaml"], "There is no file"),
    ],
)
async def test_bad_input_gets_one_sentence(closed_port, host, options, words):
    finished = await holdless("loadtest", f"http://{host}:{closed_port}", *options)
    assert_one_sentence(finished, words)
