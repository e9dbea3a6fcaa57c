"""A call's cost, from what it used and the service's `prices`."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from gateway.records.lines import Json
from gateway.service.after_settings import ModelPrices, PriceSettings

_Charge = tuple[str, float, float | None]
"""A unit, how many were used, and the price of one if it has any."""

_MILLION = 1_000_000
_PLACES = 8
_TELEPHONE = ("twilio", "telnyx", "plivo", "sip")


def cost_of(
    prices: PriceSettings, usage: Iterable[Json], transport: str = "", seconds: float = 0.0
) -> Json:
    """`total` adds up `items`. What has no price is listed under `unpriced`, and is not in it."""
    sums: dict[tuple[str, str, float | None], float] = {}
    for used in usage:
        own = prices.models.get(used["model"], ModelPrices())
        for unit, quantity, price in _speech(used, own) if used.get("stage") else _chat(used, own):
            key = (used["model"], unit, price)
            sums[key] = sums.get(key, 0) + max(0, quantity)
    lines: dict[Any, float] = prices.line
    if transport in lines or (lines and transport in _TELEPHONE):
        sums[transport, "line_minutes", lines.get(transport)] = math.ceil(seconds / 60)
    items, unpriced = [], []
    for (name, unit, price), quantity in sums.items():
        item: Json = {"name": name, "unit": unit, "quantity": round(quantity, 3)}
        if quantity and price is None:
            unpriced.append(item)
        elif quantity and price is not None:
            items.append(item | {"cost": round(quantity * price, _PLACES)})
    total = round(math.fsum(item["cost"] for item in items), _PLACES)
    return {"currency": prices.currency, "total": total, "items": items, "unpriced": unpriced}


def _chat(used: Json, prices: ModelPrices) -> Iterator[_Charge]:
    """A provider's counts overlap: the input includes the cached, and both include audio."""
    read, cached, heard, cached_heard, written, spoken = (
        used.get(f"{kind}_tokens", 0)
        for kind in ("input", "cached", "audio_input", "cached_audio", "output", "audio_output")
    )
    yield "input_tokens", read - heard - (cached - cached_heard), _each(prices.input)
    yield "cached_input_tokens", cached - cached_heard, _each(prices.cached_input, prices.input)
    yield "audio_input_tokens", heard - cached_heard, _each(prices.audio_input)
    price = _each(prices.cached_audio_input, prices.audio_input)
    yield "cached_audio_input_tokens", cached_heard, price
    yield "output_tokens", written - spoken, _each(prices.output)
    yield "audio_output_tokens", spoken, _each(prices.audio_output)


def _speech(used: Json, prices: ModelPrices) -> Iterator[_Charge]:
    """Seconds, characters and tokens measure the same work, so one of them is charged."""
    characters, seconds = used.get("characters", 0), used.get("seconds", 0)
    read, written = used.get("input_tokens", 0), used.get("output_tokens", 0)
    if used["stage"] == "tts":
        reading, writing = _each(prices.input), _each(prices.audio_output, prices.output)
    else:
        reading, writing = _each(prices.audio_input, prices.input), _each(prices.output)
    if (read or written) and (reading, writing) != (None, None):
        yield "input_tokens", read, reading
        yield "output_tokens", written, writing
    elif characters and (prices.characters is not None or prices.minute is None):
        yield "characters", characters, _each(prices.characters)
    else:
        yield "seconds", seconds, None if prices.minute is None else prices.minute / 60


def _each(*for_a_million: float | None) -> float | None:
    return next((price / _MILLION for price in for_a_million if price is not None), None)
