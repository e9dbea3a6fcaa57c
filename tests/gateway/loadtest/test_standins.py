import asyncio

import numpy as np
import openai
import pytest

from audio.files import wav_bytes
from audio.resample import resample
from audio.sound import Sound
from gateway.client.ear import Ear
from tests.support.scripts import Call, Disconnect, HttpError
from tests.support.strict import StrictStandIns, history_fault

USER = {"role": "user", "content": "Hello."}
SYSTEM = {"role": "system", "content": "Be brief."}
RESULT = {"role": "tool", "tool_call_id": "a", "content": "Done."}


def calling(arguments="{}"):
    function = {"name": "look", "arguments": arguments}
    return {"role": "assistant", "tool_calls": [{"id": "a", "function": function}]}


@pytest.fixture
async def stand_ins():
    async with StrictStandIns() as stand_ins:
        yield stand_ins


@pytest.fixture
async def client(stand_ins):
    async with openai.AsyncOpenAI(base_url=stand_ins.url, api_key="x", max_retries=0) as client:
        yield client


async def test_the_official_client_reads_a_scripted_stream(stand_ins, client):
    gate = asyncio.Event()
    stand_ins.chat.scripts["m"] = lambda prompt: [prompt.said, gate, Call("look", {"at": 1})]
    async with client.chat.completions.stream(model="m", messages=[USER]) as stream:
        async for _ in stream:
            gate.set()
        message = (await stream.get_final_completion()).choices[0].message
    assert message.content == "Hello."
    assert message.tool_calls[0].function.arguments == '{"at": 1}'


@pytest.mark.parametrize(
    ("steps", "error"),
    [
        ([HttpError(429, retry_after=1)], openai.RateLimitError),
        (["Half a", HttpError()], openai.APIError),
        ([Disconnect()], openai.APIConnectionError),
    ],
)
async def test_faults_reach_the_client_as_a_real_server_s_would(stand_ins, client, steps, error):
    stand_ins.chat.scripts["m"] = lambda prompt: steps
    with pytest.raises(error):
        async for _ in await client.chat.completions.create(
            model="m", messages=[USER], stream=True
        ):
            pass


async def test_an_invalid_history_is_refused_and_remembered(stand_ins, client):
    stand_ins.chat.scripts["m"] = lambda prompt: "Fine."
    with pytest.raises(openai.BadRequestError):
        await client.chat.completions.create(model="m", messages=[USER, SYSTEM])
    assert "system message" in stand_ins.chat.refusals[0]


@pytest.mark.parametrize(
    "messages",
    [
        [SYSTEM],
        [USER, RESULT],
        [USER, calling()],
        [USER, calling(), USER, RESULT],
        [USER, calling("{broken"), RESULT],
        [USER, calling(), RESULT, calling(), RESULT],
        [USER, {"role": "assistant", "content": ""}],
    ],
)
def test_a_strict_server_finds_fault_with(messages):
    assert history_fault(messages)


def test_a_tool_call_followed_by_its_result_is_valid():
    assert history_fault([SYSTEM, USER, calling(), RESULT, USER]) is None


async def test_many_uploads_at_once_each_get_their_own_transcript(stand_ins, client):
    texts = [f"I am caller {number}." for number in range(12)]
    files = [("a.wav", wav_bytes(stand_ins.recogniser.speech(text))) for text in texts]
    replies = await asyncio.gather(
        *(client.audio.transcriptions.create(model="w", file=file) for file in files)
    )
    assert [reply.text for reply in replies] == texts


async def test_synthesised_speech_tells_the_ear_its_sentence(stand_ins, client):
    reply = await client.audio.speech.create(
        model="t", voice="alloy", input="Got it.", response_format="pcm"
    )
    ear = Ear(stand_ins.tones)
    ear.play(resample(Sound(np.frombuffer(reply.content, np.int16), 24_000), 8000).samples, 1)
    assert [(each.text, each.complete) for each in ear.heard(5)] == [("Got it.", True)]
