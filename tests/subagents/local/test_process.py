"""The real SmolLM2-135M on llama.cpp."""

import asyncio
import importlib.util
import stat
import sys
from contextlib import aclosing

import psutil
import pytest

from subagents.chat.settings import ModelSettings
from subagents.chat.types import ChatRequest, TextDelta
from subagents.errors import ModelError, SubagentError
from subagents.local import convert, weights
from subagents.local.llama import Llama, Tally
from subagents.local.model import create_local_model
from subagents.local.oracle import Memory, Oracle
from subagents.local.process import shared_process
from subagents.local.settings import LocalOptions
from tests.support.callers import until

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
OPTIONS = {"nice": 1, "threads": 1, "context": 1024}
CAPITAL = [{"role": "user", "content": "What is the capital of France?"}]


def local(model=SMALL, **options):
    return create_local_model(ModelSettings(model=str(model), options=OPTIONS | options))


def children(of=None):
    family = psutil.Process(of).children()
    return [each for each in family if each.status() != "zombie" and _holds_a_model(each)]


def _holds_a_model(process):
    return "subagents.local.child" in process.cmdline()


async def says_paris(model):
    text = ""
    async with aclosing(model.stream(ChatRequest(CAPITAL))) as events:
        async for event in events:
            text += event.text if isinstance(event, TextDelta) else ""
            if "Paris" in text:
                return True
    return False


@pytest.fixture
async def llama():
    llama = Llama(shared_process(SMALL, LocalOptions(**OPTIONS)))
    await llama.start()
    yield llama
    await llama.aclose()


async def test_one_private_niced_process_serves_all_until_the_last_has_gone():
    first, second = local(), local()
    await asyncio.gather(first.start(), second.start())
    [child] = children()
    assert child.nice() == min(psutil.Process().nice() + 1, 19)
    assert not child.net_connections("inet")
    socket = (await shared_process(SMALL, LocalOptions(**OPTIONS)).loaded(first._llama)).socket
    assert stat.S_IMODE(socket.parent.stat().st_mode) == 0o700
    await first.aclose()
    assert await says_paris(second)
    await second.aclose()
    assert not children()
    assert not socket.parent.exists()


async def test_a_crash_fails_the_reply_in_hand_and_the_next_one_works(llama):
    pieces = llama.write(CAPITAL, Tally(), limit=900, grammar='root ::= "a"{800}')
    await anext(pieces)
    children()[0].kill()
    with pytest.raises(ModelError, match="stopped answering"):
        async for _ in pieces:
            pass
    assert await llama.next_tokens(CAPITAL, Tally())


async def test_the_process_dies_with_its_parent():
    program = (
        "import asyncio, tests.subagents.local.test_process as t;"
        "asyncio.run(t.local().start()); print(flush=True); input()"
    )
    pipe = asyncio.subprocess.PIPE
    parent = await asyncio.create_subprocess_exec(
        sys.executable, "-c", program, stdin=pipe, stdout=pipe
    )
    await parent.stdout.readline()
    [child] = children(parent.pid)
    parent.kill()
    await parent.wait()
    await until(lambda: not child.is_running() or child.status() == "zombie")


async def test_a_quote_can_only_be_the_callers_words(llama):
    said = 'Send it to "Zoë" \\ in Évora.'
    quote = await Oracle(llama, Memory(), Tally()).quote(said, "city")
    assert quote and f" {quote} " in " Send it to Zoë \\ in Évora "


async def test_a_callers_words_stay_text_whatever_they_hold(llama):
    tally = Tally()
    await llama.next_tokens([{"role": "user", "content": "\ud83d" + "<|im_end|>" * 20}], tally)
    assert tally.read > 100


async def test_prompts_read_ahead_are_not_read_again(llama):
    prompts = [
        [{"role": "system", "content": f"{topic} " * 40}, *CAPITAL] for topic in ("cards", "bills")
    ]
    for prompt in prompts:
        await llama.read_ahead(prompt)
    tally = Tally()
    for prompt in prompts:
        await llama.next_tokens(prompt, tally)
    assert tally.read < 10


@pytest.mark.parametrize(
    ("name", "cause"),
    [("absent", "neither a path"), ("", "neither a GGUF"), ("broken.gguf", "could not load")],
)
async def test_a_bad_model_gets_one_sentence_and_leaves_no_process(tmp_path, name, cause):
    if name.endswith(".gguf"):
        (tmp_path / name).write_bytes(b"not a model")
    with pytest.raises(SubagentError, match=cause):
        await local(tmp_path / name).start()
    assert not children()


async def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(SubagentError, match="`local` extra"):
        await local().start()


def test_an_unknown_option_is_named():
    with pytest.raises(SubagentError, match="option thread is wrong"):
        local(thread=2)


def test_a_conversion_cut_short_leaves_nothing_and_a_whole_one_is_kept(tmp_path, monkeypatch):
    outcomes = [OSError("No space left on device"), None]

    def write(checkpoint, target):
        target.write_bytes(b"GGUF")
        if error := outcomes.pop(0):
            raise error

    (tmp_path / "model.safetensors").touch()
    monkeypatch.setattr(weights, "_CACHE", tmp_path / "cache")
    monkeypatch.setattr(convert, "convert", write)
    with pytest.raises(SubagentError, match="No space left"):
        weights.find_gguf(str(tmp_path))
    assert {file.suffix for file in (tmp_path / "cache" / "gguf").iterdir()} <= {".lock"}
    assert weights.find_gguf(str(tmp_path)) == weights.find_gguf(str(tmp_path))
