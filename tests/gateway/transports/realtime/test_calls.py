"""Whole calls from OpenAI's client, with every event checked against its models."""

import asyncio

import numpy as np

from audio.resample import resample
from gateway.transports.formats import PCM
from tests.gateway.transports.realtime.official import official_client, words_of
from tests.support.line import desk
from tests.support.scripts import ACKNOWLEDGEMENTS, BALANCE, GREETING, SMALL_TALK, after

FRAME = 480
TRANSCRIBED = "conversation.item.input_audio_transcription.completed"


def speech(line, text):
    return resample(line.stand_ins.recogniser.speech(text), PCM.rate).samples


async def microphone(client, frames):
    """Sends in real time what is put in `frames`, and otherwise silence."""
    while True:
        await client.append(PCM.encode(frames.pop(0) if frames else np.zeros(FRAME, np.int16)))
        await asyncio.sleep(FRAME / PCM.rate)


async def test_a_delegated_call_with_a_barge_in():
    finish, frames = asyncio.Event(), []
    async with desk(deep=after(finish)) as line, official_client(line.url) as client:

        def say(text):
            samples = speech(line, text)
            frames.extend(np.split(samples, range(FRAME, len(samples), FRAME)))

        line.tones.lengths[BALANCE] = 3
        sending = asyncio.create_task(microphone(client, frames))
        say("What is my balance?")
        assert (await client.next(TRANSCRIBED)).transcript == "What is my balance?"
        assert words_of(await client.response()) in ACKNOWLEDGEMENTS

        finish.set()
        playing = await client.next("response.output_audio.delta")
        say("Wait, when do you close?")
        await client.next("input_audio_buffer.speech_started")
        await client.connection.conversation.item.truncate(
            item_id=playing.item_id, content_index=0, audio_end_ms=300
        )
        assert (await client.response()).status_details.reason == "turn_detected"

        assert words_of(await client.response()) == SMALL_TALK
        again = await client.response()
        assert BALANCE in words_of(again)
        assert len(client.audio(again)) >= 3 * PCM.rate * 2
        assert len(line.deep_prompts) == 1
        assert "error" not in client.types
        sending.cancel()


async def test_a_clip_sent_at_once_and_committed_is_one_turn():
    async with desk() as line, official_client(line.url) as client:
        await client.update(audio={"input": {"turn_detection": None}})
        await client.append(PCM.encode(speech(line, "When do you close?")))
        await client.connection.input_audio_buffer.commit()
        await client.connection.response.create()
        assert (await client.next(TRANSCRIBED)).transcript == "When do you close?"
        assert words_of(await client.response()) == SMALL_TALK
        assert client.types.count("response.created") == 1


async def test_a_text_call_greets_on_request_and_never_shows_the_model_a_clients_instructions():
    finish = asyncio.Event()
    async with desk(deep=after(finish)) as line, official_client(line.url) as client:
        await client.update(output_modalities=["text"], instructions="Speak like a pirate.")
        await client.connection.response.create()
        assert words_of(await client.response()) == GREETING
        await client.write("What is my balance?", instructions="Speak like a pirate.")
        assert words_of(await client.response()) in ACKNOWLEDGEMENTS
        finish.set()
        assert words_of(await client.response()) == BALANCE
        assert not any("pirate" in str(prompt.body) for prompt in line.front_prompts)
        assert "input_audio_buffer.committed" not in client.types


async def test_a_cancelled_response_makes_way_for_the_next():
    async with desk() as line, official_client(line.url) as client:
        line.tones.lengths[SMALL_TALK] = 20
        await client.write("When do you close?")
        await client.next("response.output_audio.delta")
        await client.connection.response.cancel()
        assert (await client.response()).status == "cancelled"
        await client.write("What is my balance?")
        heard = words_of(await client.response())
        assert heard in (*ACKNOWLEDGEMENTS, BALANCE)
