"""How many turns trip a guardrail that should, and how many that should not."""

import argparse
import asyncio
import csv
import time
from collections import Counter
from pathlib import Path

import yaml

from gateway.front.tripwires import Tripwires
from gateway.service.guardrails import Say
from gateway.service.types import Guardrail
from subagents.local.embedding import open_embedder

CASES = Path(__file__).with_name("cases.yaml")
SPLITS = ("tuning", "held_out")
MOST_ORDINARY = 1500


def ordinary_turns(data: Path, split: str) -> list[str]:
    """CLINC150 sentences, other ones for each split."""
    with (data / "clinc150/manifest.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        texts = [row["text"] for row in rows if row["split"] == "train"]
    step = max(len(SPLITS), len(texts) // MOST_ORDINARY)
    return texts[SPLITS.index(split) :: step][:MOST_ORDINARY]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help="A folder that holds clinc150/.")
    parser.add_argument("--split", choices=SPLITS, default="held_out")
    parser.add_argument("--threshold", type=float, help="In place of the default.")
    parser.add_argument("--show", action="store_true", help="Print each wrong verdict.")
    options = parser.parse_args()
    embedder = asyncio.run(open_embedder(None, "en"))
    turns: Counter[str] = Counter()
    tripped: Counter[str] = Counter()

    def score(kind: str, tripwires: Tripwires, texts: list[str]) -> None:
        for text in texts:
            trip = tripwires.read(text)
            trips = bool(trip and trip.match.sure)
            turns[kind] += 1
            tripped[kind] += trips
            if options.show and trips != (kind == "catch"):
                print(f"  {kind}: {text!r}: {trip.match if trip else 'far from any example'}")

    guardrails = []
    for name, cases in yaml.safe_load(CASES.read_text("utf-8"))[options.split].items():
        guardrails.append(Guardrail(name, tuple(cases["examples"]), Say(""), (), options.threshold))
        alone = Tripwires(embedder, guardrails[-1:], (), "en")
        for kind in ("catch", "negated", "near"):
            score(kind, alone, cases[kind])
    if options.data:
        together, began = Tripwires(embedder, guardrails, (), "en"), time.process_time()
        score("ordinary", together, ordinary_turns(options.data, options.split))
        print(f"{1000 * (time.process_time() - began) / turns['ordinary']:.1f} ms of CPU a turn")
    for kind, count in turns.items():
        print(f"{kind}: {tripped[kind]} of {count} tripped ({tripped[kind] / count:.1%})")


if __name__ == "__main__":
    main()
