"""The template on hosted models, and each block that the guide to models offers for it."""

import asyncio
import re
from pathlib import Path

import pytest
import yaml

from gateway.runtime import ServiceRuntime
from gateway.service.loader import load_service
from gateway.service.starter import write_starter
from tests.gateway.service.folders import holdless
from tests.support.hosted import KEY, hosted
from tests.support.scripts import Call

PAGE = (Path(__file__).parents[2] / "docs" / "guides" / "models.md").read_text()
BLOCKS = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)
PARTY = {"day": "Friday", "guests": 2}


@pytest.fixture
def kettle(tmp_path):
    write_starter(tmp_path, "hosted")
    return tmp_path


def front(prompt):
    if "Mondays" in prompt.said:
        return "No, we are open from Tuesday to Sunday."
    return Call("ask_bookings", {"request": prompt.said})


def bookings(prompt):
    match prompt.texts("tool"):
        case []:
            return Call("free_times", PARTY)
        case [_]:
            return Call("book_table", PARTY | {"time": "7 pm", "name": "Okafor"})
        case [_, result]:
            return "All right, I have not booked it." if "Not run" in result else result


async def test_the_templates_conversations_pass_on_openais_dialect(kettle, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    async with hosted(front, bookings) as cloud:
        ran = await asyncio.to_thread(holdless, "test", kettle, "--verbose")
    assert ran.code == 0 and "3 passed" in ran.out, ran.out + ran.err
    assert "with the number 101" in ran.out
    assert not cloud.refusals


@pytest.mark.parametrize(
    "block", BLOCKS, ids=lambda block: re.findall(r"model: ([\w.-]+)", block)[0]
)
async def test_each_block_of_the_docs_fits_the_template(kettle, monkeypatch, block):
    for name in ("OPENAI_API_KEY", *re.findall(r"\$\{(\w+)", block)):
        monkeypatch.setenv(name, KEY)
    file = kettle / "service.yaml"
    file.write_text(yaml.safe_dump(yaml.safe_load(file.read_text()) | yaml.safe_load(block)))
    service = load_service(kettle)
    assert not service.warnings
    await ServiceRuntime(service).aclose()
