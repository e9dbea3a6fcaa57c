"""The demo's own steps. The desk takes the bank's place, since its models are too big for tests."""

import pytest

from gateway.cli import demo
from gateway.errors import GatewayError
from tests.support.line import environment, providers, write_desk
from tests.support.scripts import BALANCE, SMALL_TALK, Call


@pytest.fixture
async def stand_ins(tmp_path, monkeypatch):
    async with providers() as stand_ins:

        async def synthesise(texts, settings, rate):
            return [stand_ins.recogniser.speech(text) for text in texts]

        monkeypatch.setattr(demo, "bundled", lambda name: write_desk(tmp_path, examples=False))
        monkeypatch.setattr(demo, "synthesise", synthesise)
        for name, value in environment(stand_ins).items():
            monkeypatch.setenv(name, value)
        yield stand_ins


async def test_the_demo_shows_its_call_and_ends_when_there_is_no_terminal(stand_ins, capsys):
    stand_ins.chat.scripts["fast-model"] = lambda ask: Call("ask_accounts", {"request": ask.said})
    await demo.run_demo(port=0)
    shown = capsys.readouterr().out
    assert shown.index(demo.REQUEST) < shown.index(BALANCE)


async def test_the_demo_fails_if_no_subagent_answers(stand_ins):
    stand_ins.chat.scripts["fast-model"] = lambda ask: SMALL_TALK
    with pytest.raises(GatewayError, match="not answered"):
        await demo.run_demo(port=0)
