"""The pages about services say what the code does."""

import asyncio
import os
import re
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from gateway.cli.editors import FILES
from holdless.language.phrases import Phrases
from tests.support.line import providers
from tests.support.scripts import Call

DOCS = Path(__file__).parents[3] / "docs"


@pytest.mark.parametrize(
    ("name", "page"),
    [("service", "configuration.md"), ("agent", "configuration.md"), ("test", "testing.md")],
)
def test_the_reference_names_every_key(name, page):
    schema = FILES[name].model_json_schema()
    keys = {key for part in (schema, *schema["$defs"].values()) for key in part["properties"]}
    if name == "agent":
        keys |= {field.name for field in fields(Phrases)}
    prose = re.sub(r"```.*?```", "", (DOCS / page).read_text(), flags=re.DOTALL)
    named = {word for code in re.findall(r"`(.+?)`", prose) for word in re.findall(r"\w+", code)}
    assert keys - named == set()


def branch_finder(prompt):
    if prompt.result is None:
        return Call("ask_caller", {"question": "Which town are you in?"})
    return prompt.result if "Street" in prompt.result else Call("find_branch", {"town": "Belmont"})


def put_subagents_on(url, folder):
    with (folder / "service.yaml").open("a") as service:
        service.write(f"models: {{deep: {{provider: openai, model: deep-model, base_url: {url}}}}}")
    for agent in folder.glob("agents/*.yaml"):
        if agent.stem != "front":
            agent.write_text(f"model: deep\n{agent.read_text()}")


async def shell(commands, folder):
    process = await asyncio.create_subprocess_exec(
        *("sh", "-ec", f'holdless() {{ "$PYTHON" -m gateway "$@"; }}\n{commands}'),
        cwd=folder,
        env={**os.environ, "PYTHON": sys.executable},
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    printed = (await process.communicate())[0].decode()
    assert process.returncode == 0, printed
    return printed


async def test_the_tutorial_runs_as_written_up_to_the_spoken_call(tmp_path):
    """A stand-in takes the place of the large chat model. The front is the embedded one."""
    blocks = re.findall(r"```(sh|yaml)\n(.*?)```", (DOCS / "tutorial.md").read_text(), re.DOTALL)
    front, printed = tmp_path / "my-bank" / "agents" / "front.yaml", ""
    async with providers(deep=branch_finder) as stand_ins:
        for kind, text in blocks:
            if kind == "yaml":
                front.write_text(front.read_text().replace("\nuse:\n", f"\nuse:\n{text}"))
                put_subagents_on(stand_ins.url, tmp_path / "my-bank")
            else:
                printed += await shell(re.sub(r"holdless call .*", "", text), tmp_path)
    assert "\nask_branches\n" in printed and "1 passed, 0 failed." in printed
    assert "find_branch(town)" in (tmp_path / "my-bank" / "AGENTS_QUICKSTART.md").read_text()
