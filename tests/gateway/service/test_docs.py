"""The pages about services say what the code does."""

import re
from dataclasses import fields
from pathlib import Path

import pytest

from gateway.cli.editors import FILES
from holdless.language.phrases import Phrases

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
