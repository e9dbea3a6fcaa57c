import asyncio
import contextlib
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.gateway.service.folders import holdless, write
from tests.support.line import environment, providers, write_desk
from tests.support.scripts import Call

BILLS = '''
from pathlib import Path
from typing import Annotated, Literal
from subagents import Digits, ToolContext, ToolError, tool

def note(text):
    with Path(__file__).with_name("written").open("a") as file:
        file.write(text + "\\n")

@tool
def verify(pin: Annotated[str, Digits(4, secret=True)], context: ToolContext) -> str:
    """Verify the caller.

    Args:
        pin: What is your PIN?
    """
    if pin != "2468":
        raise ToolError("That is wrong.")
    context.variables["verified"] = True
    return "Verified."

@tool(requires="verified", confirm="Shall I pay {amount} dollars for {bill}?")
def pay(bill: Literal["water", "gas"], amount: int) -> str:
    """Pay a bill.

    Args:
        bill: Which bill is it?
        amount: How much shall I send?
    """
    note(f"{bill} {amount}")
    return "Paid."

@tool(writes=True)
def close_account() -> str:
    """Close the account."""
    note("closed")
    return "Closed."
'''
TESTER = {
    "provider": "openai",
    "model": "tester-model",
    "base_url": "${MODEL_URL}",
    "api_key": "${MODEL_KEY}",
}
BILLING = {
    "bills.py": BILLS,
    "service.yaml": {"models": {"tester": TESTER}},
    "agents/accounts.yaml": {"use": [{"toolset": {"python": "bills.py"}}]},
}


def clerk(*questions):
    """Asks its questions, verifies the caller, and pays what it was told."""
    questions = questions or ("Which bill is it?", "How much shall I send?")

    def step(prompt):
        results = prompt.texts("tool")
        if len(results) < len(questions):
            return Call("ask_caller", {"question": questions[len(results)]})
        if len(results) == len(questions):
            return Call("verify", {})
        if len(results) > len(questions) + 1:
            return "That is paid." if results[-1] == "Paid." else "Nothing was paid."
        told = " ".join(results).lower()
        amount = 40 if "forty" in told else 14
        return Call("pay", {"bill": "water" if "water" in told else "gas", "amount": amount})

    return step


@dataclass
class Bench:
    folder: Path
    stand_ins: object

    def models(self, **scripts):
        self.stand_ins.chat.scripts |= {f"{name}-model": each for name, each in scripts.items()}

    def scripts(self, **scripts):
        tests = {f"tests/{name}.yaml": text for name, text in scripts.items()}
        write(self.folder, {"service.yaml": None, "agents/front.yaml": None} | tests)

    async def holdless(self, command, *options):
        return await asyncio.to_thread(holdless, command, self.folder, *options)

    @property
    def written(self):
        file = self.folder / "written"
        return file.read_text().splitlines() if file.exists() else []


@pytest.fixture
async def billing(tmp_path, monkeypatch):
    """Makes a desk that pays bills, with a third model to play callers and to judge."""
    async with contextlib.AsyncExitStack() as stack:

        async def make(service=None, files=None):
            settings = {"service.yaml": BILLING["service.yaml"] | (service or {})}
            folder = write_desk(tmp_path, BILLING | settings | (files or {}), examples=False)
            stand_ins = await stack.enter_async_context(providers(deep=clerk()))
            for name, value in environment(stand_ins).items():
                monkeypatch.setenv(name, value)
            return Bench(folder, stand_ins)

        yield make
