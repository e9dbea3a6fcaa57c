"""The example on hosted models passes its own scripts, with models that do the obvious."""

import json

import pytest

from gateway.service.starter import BANK
from tests.support.commands import holdless
from tests.support.line import environment, providers
from tests.support.scripts import Call

SHOP, WAREHOUSE = BANK.with_name("shop"), BANK.with_name("warehouse")


def front(prompt):
    if prompt.result is not None:
        return f"It arrives on {json.loads(prompt.result)['arrives']}."
    if "complaint" in prompt.said:
        return Call("transfer_call", {"destination": "manager"})
    if "return" in prompt.said:
        return Call("transfer_to_agent", {"agent": "returns"})
    if "order" in prompt.said:
        return Call("track_order", {"order": "1042"})
    return Call("ask_adviser", {"request": prompt.said})


def deep(prompt):
    results = prompt.texts("tool")
    if "internal line" in prompt.system:
        return f"There are {results[0]}." if results else Call("count_stock", {"code": "H1"})
    if "days_by_road" in prompt.tools:
        done = results and json.dumps({"days": int(results[0]), "in_stock": True})
        return done or Call("days_by_road", {"city": "Portland"})
    return adviser(prompt, results)


def adviser(prompt, results):
    assert "track_order" not in prompt.tools
    delivery = "deliver" in prompt.said
    if not results:
        return Call("search_products", {"words": "pump" if delivery else "lock"})
    code, _, product = results[0].partition(": ")
    if len(results) == 1 and delivery:
        return Call("estimate_delivery", {"code": code, "city": "Portland"})
    if len(results) == 1:
        return Call("count_stock", {"code": code})
    if delivery:
        return f"It takes {json.loads(results[1])['days']} days."
    return f"We have {results[1]} of the {product}."


@pytest.mark.parametrize(
    ("folder", "heard"),
    [
        (SHOP, ("We have 6 of the folding lock, $48.", "It takes 2 days.", "4 passed")),
        (WAREHOUSE, ("There are 14.", "1 passed")),
    ],
    ids=["shop", "warehouse"],
)
async def test_the_examples_conversations_pass(folder, heard):
    models = {"FAST_MODEL": "fast-model", "DEEP_MODEL": "deep-model"}
    async with providers(front, deep) as stand_ins:
        ran = await holdless("test", folder, "--verbose", env=environment(stand_ins) | models)
    assert ran.code == 0 and all(words in ran.out for words in heard), ran.out + ran.err
