"""The `examples` match on CLINC150, with examples drawn at random from its train split."""

import asyncio
import random
import statistics
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from benchmarks.understanding.rows import Row, manifest
from gateway.front.matcher import create_matcher
from gateway.service.types import Manners, Speaker

Tools = Mapping[str, Sequence[str]]
Rows = list[dict[str, str]]

BANK: Tools = {
    "accounts": ("balance", "transactions", "spending_history"),
    "cards": ("report_lost_card", "damaged_card", "freeze_account", "replacement_card_duration"),
    "payments": ("transfer", "pay_bill"),
}
OTHER: Tools = {
    "bills": ("bill_due", "min_payment", "bill_balance"),
    "rates": ("apr", "interest_rate", "international_fees"),
    "limits": ("credit_limit", "credit_limit_change"),
    "fraud": ("report_fraud",),
}
"""Intents that no setting was tuned on."""
DRAWS = 10


def score(data: Path, split: str = "val") -> list[Row]:
    rows = manifest(data / "clinc150")
    return [
        *_rows("Routing, 5 examples an intent", asyncio.run(_draws(rows, split, BANK, 5)), True),
        *_rows("Routing, 2 examples an intent", asyncio.run(_draws(rows, split, BANK, 2))),
        *_rows("Routing other intents, 5 examples", asyncio.run(_draws(rows, split, OTHER, 5))),
        Row("Routing, CPU a turn", f"{asyncio.run(_milliseconds(rows)):.1f} ms"),
    ]


def _rows(name: str, draws: list[list[float]], judged: bool = False) -> list[Row]:
    measures = (
        ("right", "at least 90%", lambda share: share >= 0.9),
        ("wrong tool", "at most 1.5%", lambda share: share <= 0.015),
        ("fires on small talk and out of scope", "at most 1.5%", lambda share: share <= 0.015),
        ("fires on the bank's other intents", "", None),
    )
    rows = []
    for (measure, target, meets), shares in zip(measures, zip(*draws, strict=True), strict=True):
        mean = statistics.mean(shares)
        result = f"{mean:.1%} ({min(shares):.1%} to {max(shares):.1%})"
        verdict = (target, meets(mean)) if judged and meets else ()
        rows.append(Row(f"{name}: {measure}", result, *verdict))
    return rows


def _speaker(rows: Rows, tools: Tools, count: int, seed: int) -> Speaker:
    chance = random.Random(seed)
    manners = {}
    for tool, intents in tools.items():
        pools = (
            [row["text"] for row in rows if row["split"] == "train" and row["intent"] == intent]
            for intent in intents
        )
        manners[tool] = Manners(tuple(t for pool in pools for t in chance.sample(pool, count)))
    return Speaker("bank/front", manners=manners)


async def _draws(rows: Rows, split: str, tools: Tools, count: int) -> list[list[float]]:
    matchers = [await create_matcher(_speaker(rows, tools, count, seed)) for seed in range(DRAWS)]
    tool_of = {intent: tool for tool, intents in tools.items() for intent in intents}
    outcomes: list[list[list[bool]]] = [[[], [], [], []] for _ in matchers]
    for row in (row for row in rows if row["split"] == split and row["domain"] != "meta"):
        for matcher, (right, wrong, stray, near) in zip(matchers, outcomes, strict=True):
            picked = {match.tool for match in await matcher.sure(row["text"])}
            if wanted := tool_of.get(row["intent"]):
                right.append(picked == {wanted})
                wrong.append(bool(picked - {wanted}))
            else:
                (stray if row["domain"] in ("small_talk", "oos") else near).append(bool(picked))
    return [[statistics.mean(each) for each in outcome] for outcome in outcomes]


async def _milliseconds(rows: Rows) -> float:
    matcher = await create_matcher(_speaker(rows, BANK, 5, 0))
    texts = [row["text"] for row in rows if row["split"] == "train"][::25]
    started = time.process_time()
    for text in texts:
        await matcher.sure(text)
    return (time.process_time() - started) / len(texts) * 1000
