"""python -m fitting.turns DATA: rebuild the weights of the turn readers and print their figures."""

import argparse
from pathlib import Path

from fitting.turns import corpora, scores
from holdless.language import consent, turns
from holdless.language.examples import examples_in
from holdless.language.folders import BUILT_IN, language_for


def rebuild(code: str, data: Path) -> None:
    language = language_for(code)
    acts = examples_in(language, "turns", turns.ACTS)
    again = examples_in(language, "again", turns.AGAIN_LABELS)
    replies = examples_in(language, "consent", consent.LABELS)
    if code == "en":
        acts += corpora.turns(data, acts)
        again += corpora.not_again(data)
        replies += corpora.replies(data, replies)
    turns.fit_turns(language, acts).save(BUILT_IN / code / "turns.npz")
    turns.fit_plainly(language, again).save(BUILT_IN / code / "again.npz")
    consent.fit_consent(language, replies).save(BUILT_IN / code / "consent.npz")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m fitting.turns", description=__doc__)
    parser.add_argument("data", type=Path, help="holds dialogue-acts/, clinc150/ and dialogues/")
    parser.add_argument("--language", action="append", help="only this one")
    parser.add_argument("--no-fit", action="store_true", help="measure the weights as they are")
    parser.add_argument("--show", action="store_true", help="print the odd lines that went wrong")
    options = parser.parse_args()
    for name in ("dialogue-acts", "clinc150", "dialogues"):
        if not (options.data / name).is_dir():
            parser.error(f"{options.data} has no folder {name}")
    codes = options.language or sorted(path.parent.name for path in BUILT_IN.glob("*/turns.toml"))
    for code in [] if options.no_fit else codes:
        rebuild(code, options.data)
    if "en" in codes:
        for half, start in (("odd lines", 0), ("even lines, held out", 1)):
            found = scores.on_dialogues(options.data / "dialogues", slice(start, None, 2))
            scores.report(half, found, show=options.show and not start)
    for code in codes:
        scores.report(f"{code}, hard cases, held out", scores.on_hard_cases(code), show=False)


if __name__ == "__main__":
    main()
