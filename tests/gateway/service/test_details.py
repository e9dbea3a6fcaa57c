"""Details, read-backs, the time zone and variables, as a service's files declare them."""

import pytest

from holdless.language.details import Detail
from subagents.tools.details import declared
from tests.gateway.service.folders import faults, load

CODE = """
    from typing import Annotated
    from subagents import Digits

    def verify(pin: Annotated[str, Digits(4, secret=True)], count: int = 0) -> str: ...
    def question(born): return f"Born {born:%Y}?"
    def telltale(pin): ...
    def look_up(call): return {"tier": "gold"}
"""
HTTP = 'http: {url: "http://127.0.0.1/a"}'


def with_tool(entry):
    return {
        "code.py": CODE,
        "service.yaml": f"root: front\ntoolsets:\n  desk:\n    tools:\n      act: {{{entry}}}\n",
        "agents/front.yaml": "instructions: Hi.\nuse: [{toolset: desk}]\n",
    }


def tool_of(folder, entry):
    service = load(folder, with_tool(entry))
    return service.catalog.agents[service.root].tools["act"]


def test_fields_declare_details_and_a_function_words_the_read_back(tmp_path):
    args = "born: birth_date, pin: {type: digits, length: 4, secret: true}, length: text"
    tool = tool_of(tmp_path, f'{HTTP}, args: {{{args}}}, confirm: {{python: "code.py:question"}}')
    assert {name: declared(each) for name, each in tool.parameters["properties"].items()} == {
        "born": Detail("birth_date"),
        "pin": Detail("digits", 4, secret=True),
        "length": None,
    }
    assert tool.rules.confirm
    assert tool.rules.computed["confirm"].__name__ == "question"


def test_args_do_not_make_a_functions_secret_public(tmp_path):
    tool = tool_of(tmp_path, 'python: "code.py:verify", args: {pin: string}')
    assert declared(tool.parameters["properties"]["pin"]).secret


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (f"{HTTP}, args: {{a: birthdate}}", "Did you mean `birth_date`?"),
        (f"{HTTP}, args: {{a: {{type: email, length: 4}}}}", "`length` is for the type `digits`"),
        (f"{HTTP}, args: {{a: {{type: digits, length: 0}}}}", "from 1 to 64"),
        (f"{HTTP}, args: {{a: {{type: digits, secret: maybe}}}}", "must be true or false"),
        (f"{HTTP}, args: {{a: {{type: boolean, secret: true}}}}", "cannot be secret"),
        (f"{HTTP}, args: {{a: {{items: {{type: digits, secret: true}}}}}}", "of its own"),
        (f"{HTTP}, args: {{a: string}}, hide: [b]", "no argument `b` to hide"),
        (f"{HTTP}, confirm: {{pyton: a}}", "Did you mean `python`?"),
        (f'{HTTP}, confirm: {{python: "code.py:question"}}', "takes `born`, which the tool lacks"),
        ('python: "code.py:verify", confirm: "Is it {pin}?"', "names `pin`, which is secret"),
        ('python: "code.py:verify", action: {python: "code.py:telltale"}', "which is secret"),
        ('python: "code.py:verify", details: {count: email}', "cannot hold the detail email"),
        ('python: "code.py:verify", details: {born: date}', "it has no argument born"),
        ('python: "code.py:verify", details: {count: integer}', "must be a detail"),
    ],
)
def test_a_bad_declaration_gets_one_fault(tmp_path, entry, message):
    [fault] = faults(tmp_path, with_tool(entry))
    assert fault.startswith("service.yaml:5: ")
    assert message in fault


@pytest.mark.parametrize(
    ("name", "example"), [("new york", "America/New_York"), ("../etc", "Europe/London")]
)
def test_a_bad_time_zone_gets_an_example(tmp_path, name, example):
    assert faults(tmp_path, {"service.yaml": f"root: front\ntimezone: {name}\n"}) == [
        f"service.yaml:2: `timezone` must be a time zone's name, such as {example}."
    ]


def test_a_variable_that_nothing_sets_gets_a_warning(tmp_path):
    files = {
        "code.py": CODE,
        "service.yaml": 'root: front\non_call_start: "code.py:look_up"\nvariables: [campaign]\n',
        "agents/front.yaml": "instructions: |\n  {{today}} {{tier}} {{campaign}}\n  {{todya}}\n",
    }
    [warning] = load(tmp_path, files).warnings
    assert "front.yaml:3: Warning: Nothing sets the variable `todya`" in warning
    assert "Did you mean `today`?" in warning
