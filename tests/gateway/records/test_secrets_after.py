"""With everything on that records or reports a call, no secret is in anything that it leaves."""

import json
import re

from gateway.client.dialogue import Dialogue
from gateway.client.phone import Phone
from gateway.records import store
from tests.gateway.records.backend import hooked, receiver, waiting
from tests.gateway.records.test_after_the_call import ANSWER, OUTCOME, files
from tests.support.callers import until
from tests.support.line import desk
from tests.support.scripts import BALANCE, Call, in_turn

PIN, CARD, TOKEN, CODE = "7391", "4111 1111 1111 1111", "opensesame", "8264"
TOOLS = f"""
from typing import Annotated
from subagents import Digits, ToolContext, tool

@tool(read_only=True)
def verify(pin: Annotated[str, Digits(4, secret=True)], context: ToolContext) -> dict:
    "Verify the caller."
    context.variables.update(given=pin, session_token="{TOKEN}")
    return {{"card": "{CARD}", "given": pin}}

@tool(read_only=True)
def balance(context: ToolContext) -> str:
    "The balance."
    raise KeyError(f"slot_7 {{context.variables}} {CARD}")
"""
CHECKS = """
def turn(it):
    if "security code" in it.text:
        return ""

def sentence(it):
    if it.kind == "result":
        return f"{it.text} That is all."
"""


def clerk(prompt):
    if prompt.result is None:
        return Call("verify", {})
    return Call("balance", {}) if "card" in str(prompt.result) else BALANCE


async def test_no_secret_is_in_the_record_the_outbox_the_hook_or_the_outcome_s_request():
    async with receiver() as backend:
        backend.status = 503
        folder = files(backend, records={"model_requests": True}, outcome=OUTCOME) | {
            "tools.py": TOOLS,
            "checks.py": CHECKS,
            "agents/accounts.yaml": {"use": [{"toolset": {"python": "tools.py"}}]},
            "agents/front.yaml": {"on_turn": "checks.py:turn", "on_sentence": "checks.py:sentence"},
        }
        async with desk(deep=clerk, files=folder) as line:
            line.chat.scripts["reader-model"] = in_turn(ANSWER)
            async with Dialogue(Phone(line.url, key="key", text_only=True), lambda _: None) as call:
                for turn in ("What is my balance?", PIN, f"My security code is {CODE}.", "Hello?"):
                    call.type(turn)
                    await call.await_answer()
            [ended] = await until(lambda: hooked(line.service.folder))
            [parcel] = await until(lambda: waiting(line.service, "webhook"))
            posted = parcel.read_text()
            [read] = line.chat.asked("reader-model")
    record = store.path_of(store.folder_of(line.service), ended["info"]["id"]).read_text()
    assert "slot_7" in record and "model_exchange" in record and "security code" in record
    for text in (record, posted, json.dumps(ended), str(read.messages)):
        # A time may have the same digits by chance.
        for secret in (PIN, CARD, TOKEN, CODE):
            assert not re.search(rf"(?<![\w.]){secret}\b", text), secret
