import pytest

from gateway.records.cost import cost_of
from gateway.records.digest import Digest
from gateway.service.after_settings import PriceSettings
from subagents.chat.reply import usage_of


def cost(prices, *usage, **line):
    digest = Digest({"type": "usage", "model": "m", **each} for each in usage)
    return cost_of(PriceSettings(**prices), digest.usage, **line)


def units(items):
    return {item["unit"]: item["quantity"] for item in items}


def test_a_realtime_models_overlapping_counts_are_each_charged_once():
    details = {
        "audio_tokens": 600,
        "cached_tokens": 500,
        "cached_tokens_details": {"audio_tokens": 200},
    }
    reported = {"input_tokens": 1000, "output_tokens": 300, "input_token_details": details}
    reported["output_token_details"] = {"audio_tokens": 250}
    used = usage_of("m", reported, "input", "output").counts()
    text = {"input": 4, "cached_input": 0.4, "output": 16}
    audio = {"audio_input": 32, "cached_audio_input": 0.5, "audio_output": 64}
    by_hand = 100 * 4 + 300 * 0.4 + 400 * 32 + 200 * 0.5 + 50 * 16 + 250 * 64
    assert cost({"models": {"m": text | audio}}, used)["total"] == pytest.approx(by_hand / 1e6)
    assert units(cost({"models": {"m": text}}, used)["unpriced"]) == {
        "audio_input_tokens": 400,
        "cached_audio_input_tokens": 200,
        "audio_output_tokens": 250,
    }


def test_a_fallback_with_no_price_is_named_and_a_price_of_zero_is_a_price():
    used = {"input_tokens": 1000, "cached_tokens": 400, "output_tokens": 10}
    found = cost({"models": {"m": {"input": 2, "output": 0}}}, used, used, used | {"model": "b"})
    assert found["total"] == 0.004
    assert {item["name"] for item in found["unpriced"]} == {"b"}


@pytest.mark.parametrize(
    ("stage", "prices", "total", "unpriced"),
    [
        ("stt", {"minute": 0.006}, 0.003, {}),
        ("stt", {"audio_input": 6, "output": 10}, 0.0026, {}),
        ("stt", {"audio_input": 6}, 0.0006, {"output_tokens": 200}),
        ("stt", {}, 0, {"seconds": 30}),
        ("tts", {"characters": 15}, 0.006, {}),
        ("tts", {"minute": 0.02}, 0.01, {}),
        ("tts", {"input": 1, "audio_output": 12}, 0.0025, {}),
        ("tts", {}, 0, {"characters": 400}),
        ("front", {"minute": 0.05}, 0.025, {}),
    ],
)
def test_speech_is_charged_by_one_measure(stage, prices, total, unpriced):
    used = {"stage": stage, "seconds": 30, "input_tokens": 100, "output_tokens": 200}
    found = cost({"models": {"m": prices}}, used | {"characters": 400 * (stage == "tts")})
    assert (found["total"], units(found["unpriced"])) == (pytest.approx(total), unpriced)


def test_the_line_is_charged_for_each_minute_begun():
    prices = {"line": {"twilio": 0.01}}
    assert cost(prices, transport="twilio", seconds=61)["total"] == 0.02
    assert units(cost(prices, transport="sip", seconds=61)["unpriced"]) == {"line_minutes": 2}
    assert cost(prices, transport="webrtc", seconds=61)["unpriced"] == []
