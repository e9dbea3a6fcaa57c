"""No default, example or docs page names a model that the `openai` package marks for shutdown."""

import re
from datetime import date
from pathlib import Path

import pytest

from gateway.service.loader import load_service
from holdless.shutdowns import shutdown_dates, shutdown_of
from tests.support.line import write_desk

ROOT = Path(__file__).parents[1]
SHIPPED = ("audio", "benchmarks", "configs", "docs", "gateway", "holdless", "subagents")
TEXTS = (".py", ".md", ".yaml", ".yml", ".json", ".toml", ".js", ".html")
FOR_COMPATIBLE_SERVERS = {
    ("audio/openai_models.py", "whisper-1"),
    ("audio/openai_models.py", "gpt-4o-mini-tts"),
}
"""Other servers answer to these names, and are still sent them. OpenAI never is by default."""


def test_the_packages_announcements_are_read():
    dates = shutdown_dates()
    assert dates["gpt-4.1"] == date(2027, 1, 14)
    assert {"tts-1", "whisper-1", "gpt-realtime", "gpt-live-1"} <= dates.keys()


def test_nothing_that_is_shipped_names_a_model_with_a_shutdown_date():
    files = [*ROOT.glob("*"), *(each for name in SHIPPED for each in (ROOT / name).rglob("*"))]
    named = {
        (file.relative_to(ROOT).as_posix(), word)
        for file in files
        if file.suffix in TEXTS and "language/data" not in file.as_posix()
        for word in re.findall(r"[\w-]+(?:\.[\w-]+)*", file.read_text("utf-8"))
        if word in shutdown_dates()
    }
    assert named <= FOR_COMPATIBLE_SERVERS, sorted(named - FOR_COMPATIBLE_SERVERS)


@pytest.mark.parametrize(
    ("url", "speaks_for"),
    [(None, True), ("https://eu.api.openai.com/v1", True), ("http://127.0.0.1:1/v1", False)],
)
def test_the_package_speaks_only_for_openais_own_hosts(url, speaks_for):
    assert bool(shutdown_of("gpt-5", url)) == speaks_for


def test_a_check_warns_of_a_shutdown_on_the_models_line(tmp_path):
    ending = {"provider": "openai", "model": "gpt-5", "api_key": "a-key"}
    folder = write_desk(tmp_path, {"service.yaml": {"models": {"fast": {"fallback": [ending]}}}})
    environ = {"MODEL_URL": "http://127.0.0.1:1/v1", "MODEL_KEY": "a-secret"}
    [warning] = load_service(folder, environ=environ).warnings
    assert "service.yaml:11: Warning: The model gpt-5 was shut down on 2026-12-11." in warning
