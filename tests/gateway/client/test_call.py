import wave

import numpy as np
import pytest

from audio.files import write_wav
from audio.resample import resample
from audio.sound import Sound
from gateway.call.events import AGENT_SPEECH
from gateway.client.ear import Ear
from tests.support.commands import assert_one_sentence, holdless
from tests.support.line import desk, environment, providers, write_desk
from tests.support.scripts import BALANCE, GREETING, NEW_CARD, SMALL_TALK, Call, after, in_turn

NOISY_HOOK = {
    "hook.py": "def hello(call):\n    print('Somebody calls.')\n",
    "service.yaml": {"on_call_start": "hook.py:hello"},
}
UNHURRIED = {"agents/front.yaml": {"use": {n: {"reassure_after": "never"} for n in (0, 1)}}}


def speech(finished):
    return [each for each in finished.events if "text" in each]


def write_speech(path, stand_ins, *parts, rate=44_100):
    pieces = [
        stand_ins.recogniser.speech(part).samples
        if isinstance(part, str)
        else np.zeros(int(part * 8000), np.int16)
        for part in parts
    ]
    sound = resample(Sound(np.concatenate(pieces), 8000), rate)
    write_wav(path, sound, sound)
    return path


@pytest.mark.real_time
async def test_a_folder_is_called_with_typed_and_spoken_turns_in_their_order(tmp_path):
    async with providers(deep=after(1.0)) as stand_ins:
        clip = write_speech(tmp_path / "a clip.wav", stand_ins, 0.3, "I lost my card.", 0.2)
        finished = await holdless(
            *(
                "call",
                write_desk(tmp_path, NOISY_HOOK | UNHURRIED),
                "--json",
                "--record",
                tmp_path / "both.wav",
            ),
            *("--say", "What is my balance?", "--audio", clip, "--say", "When do you close?"),
            env=environment(stand_ins),
        )
    assert finished.code == 0, finished.err
    said = speech(finished)
    delegated = ["caller", "acknowledgement", "result"]
    assert [each["type"] for each in said] == ["reply", *delegated, *delegated, "caller", "reply"]
    results = [(each["tool"], each["text"]) for each in said if each["type"] == "result"]
    assert results == [("ask_accounts", BALANCE), ("ask_cards", NEW_CARD)]
    assert 0 <= said[5]["wait"] < said[6]["wait"]
    assert "Somebody calls." in finished.err

    with wave.open(str(tmp_path / "both.wav")) as file:
        frames = np.frombuffer(file.readframes(file.getnframes()), np.int16).reshape(-1, 2)
        left, right = (resample(Sound(side.copy(), file.getframerate()), 8000) for side in frames.T)
    assert stand_ins.recogniser.transcribe(left) == "I lost my card."
    ear = Ear(stand_ins.tones)
    ear.play(right.samples, 0)
    spoken = [each["text"] for each in said if each["type"] in AGENT_SPEECH]
    assert [each.text for each in ear.heard(999)] == spoken


async def test_a_question_ends_a_turn_and_a_result_of_two_sentences_is_one_event():
    deep = in_turn(Call("ask_caller", {"question": "Which card?"}), "It is blocked. Do not worry.")
    async with desk(deep=deep, examples=False) as line:
        turns = ("--say", "I lost my card.", "--say", "The blue card.")
        finished = await holdless("call", line.url, "--json", *turns)
    assert [(e["type"], e["tool"], e["text"]) for e in speech(finished) if "tool" in e] == [
        ("question", "ask_cards", "Which card?"),
        ("result", "ask_cards", "It is blocked. Do not worry."),
    ]


@pytest.mark.real_time
async def test_a_file_with_a_pause_or_with_no_speech_is_played_to_its_end(tmp_path):
    async with desk(examples=False) as line:
        silent = write_speech(tmp_path / "silent.wav", line.stand_ins, 0.3)
        paused = ("When do you close?", 2.5, "What is my balance?")
        clip = write_speech(tmp_path / "paused.wav", line.stand_ins, *paused, rate=8000)
        finished = await holdless("call", line.url, "--audio", silent, "--audio", clip)
    assert finished.code == 0
    assert "No words were heard in" in finished.err
    assert f"{BALANCE}  (result from ask_accounts, waited " in finished.out


async def test_with_no_turns_it_chats_on_standard_input_and_takes_a_key():
    async with desk(
        files={"service.yaml": {"access": {"api_keys": ["k3y"]}}}, examples=False
    ) as line:
        refused = await holdless("call", line.url, "--key", "wrong")
        too_long = await holdless("call", line.url, "--key", "k3y", "--say", "x" * 5000)
        typed = "What is my balance?\r\n\nWhen do you close?"
        finished = await holdless("call", line.url, env={"HOLDLESS_KEY": "k3y"}, stdin=typed)
    assert_one_sentence(refused, "API key")
    assert (too_long.code, "refused the turn" in too_long.err) == (1, True)
    places = [finished.out.index(text) for text in (GREETING, BALANCE, "When do", SMALL_TALK)]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--say", "Hello."], "No gateway answers"),
        (["--audio", __file__], "Cannot read the audio file"),
        (["--say", " "], "needs some words"),
        (["--record", "no/such/folder.wav"], "Cannot record"),
    ],
)
async def test_bad_input_gets_one_sentence(closed_port, options, words):
    finished = await holdless("call", f"http://127.0.0.1:{closed_port}", *options)
    assert_one_sentence(finished, words)


async def test_a_call_that_the_hook_refuses_exits_with_an_error():
    async with desk(
        files=NOISY_HOOK | {"hook.py": "def hello(call):\n    raise KeyError\n"}
    ) as line:
        finished = await holdless("call", line.url, "--say", "Hello.")
    assert finished.code == 1
    assert "The call was refused: on_call_start failed." in finished.err
