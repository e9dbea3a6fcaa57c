"""The reference is current, and leaves out nothing that the code has."""

import pkgutil
import re
from dataclasses import fields
from typing import get_args

import pytest
from prometheus_client.parser import text_string_to_metric_families

import gateway
import subagents
from gateway.admission.refusals import Reason, Refused
from gateway.delegation.reports import PUBLIC_EVENTS, EventType
from gateway.service import hooks
from holdless.language.phrases import Phrases
from manual import REFERENCE, generated
from manual.keys import ROOTS
from subagents.tools.details import KINDS
from tests.docs.pages import ROOT, Page
from tests.support.line import desk

CARRIERS_OWN = re.compile(r"/(twilio|telnyx|plivo)/(?!voice)")


def section(page, heading):
    text = (REFERENCE / page).read_text("utf-8")
    return " ".join(re.search(rf"^## {heading}\n(.*?)(^## |\Z)", text, re.M | re.S)[1].split())


def names_in(page):
    spans = Page(REFERENCE / page).code_spans
    return {name for span in spans for name in re.findall(r"\w+", span)}


def sources(*packages):
    files = (file for each in packages for file in (ROOT / each).rglob("*.py"))
    return "".join(file.read_text("utf-8") for file in files)


@pytest.fixture
async def server():
    async with desk(examples=False) as line:
        yield line.gateway


def test_the_generated_files_are_current():
    stale = [path.name for path, text in generated() if path.read_text("utf-8") != text]
    assert stale == [], "Run `make docs`."


def test_every_key_phrase_and_detail_is_named():
    schemas = [model.model_json_schema() for model in ROOTS.values()]
    shapes = [shape for each in schemas for shape in (each, *each.get("$defs", {}).values())]
    names = {key for shape in shapes for key in shape["properties"]}
    names |= {field.name for field in fields(Phrases)} | set(KINDS) - {"text"}
    assert names - names_in("configuration.md") == set()


async def test_the_routes_are_those_that_are_served(server):
    served = {
        f"{route.method} {route.resource.canonical}"
        for route in server.app.router.routes()
        if route.method not in ("HEAD", "OPTIONS", "*")
        and not CARRIERS_OWN.match(route.resource.canonical)
    }
    assert set(re.findall(r"`([A-Z]+ /[^`?]*)", section("routes.md", "Routes"))) == served


def test_each_refusal_has_its_status():
    listed = re.findall(
        r"`(\w+)`(?=(?:(?:,| or) `\w+`)* \((\d{3})\))", section("routes.md", "Routes")
    )
    assert dict(listed) == {each: str(Refused(each, "").status) for each in get_args(Reason)}


def test_the_events_are_those_of_a_call_and_the_public_ones_come_first():
    lines = re.findall(r"- ((?:`\w+`,? ?)+):", section("routes.md", "Events"))
    types = [re.findall(r"\w+", line) for line in lines]
    every = {name for group in get_args(EventType) for name in get_args(group)}
    assert {name for line in types for name in line} == every
    assert {name for line in types[:6] for name in line} == PUBLIC_EVENTS


def test_the_interventions_are_those_that_are_reported():
    source = sources("audio", "gateway")
    named = set(re.findall(r"`(\w+)`", section("routes.md", "Interventions").partition(":")[2]))
    reported = re.findall(r'\.(?:intervene\(|guard\(\s*"\w+",)\s*"(\w+)"', source)
    assert set(reported) - named == set()
    assert {name for name in named if f'"{name}"' not in source} == set()


async def test_the_metrics_are_those_that_are_scraped(server):
    families = text_string_to_metric_families((await server.metrics.render()).decode())
    scraped = {
        each.name.removeprefix("holdless_") + ("_total" if each.type == "counter" else "")
        for each in families
        if not each.name.endswith("_created")
    }
    text = re.sub(r": .*?(?= - |$)", "", section("routes.md", "Metrics").partition(" - ")[2])
    assert set(re.findall(r"`(\w+)`", text)) == scraped


def test_every_variable_of_our_own_is_named():
    source = sources("audio", "configs", "gateway", "holdless", "subagents")
    read = set(re.findall(r'"(HOLDLESS_\w+)"', source))
    assert set(re.findall(r"HOLDLESS_\w+", section("routes.md", "Environment variables"))) == read


def test_every_public_name_and_field_is_named():
    records = ("CallInfo", "CallerTurn", "AgentSentence", "EndedCall", "Result", "Transfer")
    classes = [getattr(gateway, name) for name in records]
    classes += [hooks.Said, hooks.Write, hooks.Outcome, hooks.Cost, subagents.ToolContext]
    names = {*gateway.__all__, *subagents.__all__, *(f.name for c in classes for f in fields(c))}
    assert names - names_in("python.md") == set()


def test_every_dotted_name_can_be_imported():
    spans = Page(REFERENCE / "python.md").code_spans
    found = (re.match(r"(audio|gateway|holdless|subagents)(\.\w+){2,}", span) for span in spans)
    names = [each[0] for each in found if each]
    assert len(names) > 5 and all(map(pkgutil.resolve_name, names))
