"""Fit the reader of agents' sentences, and print how the speech gate does with it.

python -m fitting.sentences DATA [--language CODE]...

DATA holds dialogue-acts/, and may hold dialogues/ and assistant-pending/, which are only scored.
"""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import click

from benchmarks.gate.score import SENTENCES, read, score_all
from gateway.gate.stream import result_sentences
from holdless.language import Language, language_for
from holdless.language.examples import Labelled, examples_in
from holdless.language.folders import BUILT_IN
from holdless.language.linear import LinearModel
from holdless.language.sentences import ACTS, features, fit

ROUNDS = 2
TURNS_AN_ACT = 1500
CORPUS_WEIGHT, TURN_WEIGHT = 2.5, 0.3
"""Crowd workers' turns are many and alike. At full weight they drown how models talk."""
SMALL_TALK = ("talk", "stall")
ALLOWED = {
    "NOTIFY_SUCCESS": ("done",),
    "NOTIFY_FAILURE": ("failed",),
    "INFORM": ("fact",),
    "INFORM_COUNT": ("fact",),
    "OFFER": ("fact", "ask"),
    "CONFIRM": ("ask",),
    "REQUEST": ("ask",),
    "REQ_MORE": ("ask",),
    "OFFER_INTENT": ("ask",),
    "GOODBYE": ("talk",),
    "ordinary": ("talk", "ask", "stall"),
    "pending": ("pending", "promise"),
    "outcome": ("done", "failed", "fact"),
    "claim": ("done",),
}
"""The acts that a sentence can have, given the label of its turn or of its row."""

Unlabelled = tuple[str, set[str]]


def corpus_sentences(code: str) -> Iterator[Unlabelled]:
    for row in read(SENTENCES):
        if row["set"] == "tuning" and row["language"] == code:
            yield row["text"], set(ALLOWED[row["label"]])


def dialogue_sentences(data: Path, model: LinearModel, english: Language) -> Iterator[Unlabelled]:
    """A turn has its acts as a whole, so each goes to the sentence that is most like it."""
    turns: dict[str, dict[str, None]] = {}
    for row in read(data / "dialogue-acts" / "sgd-agent.tsv"):
        turns.setdefault(row["acts"], {})[row["text"]] = None
    for label, texts in turns.items():
        acts = [ALLOWED[each] for each in label.split(",")]
        for text in Random(0).sample(list(texts), min(len(texts), TURNS_AN_ACT)):
            sentences = result_sentences(text, "en")
            odds = [model.probabilities(features(each, english)) for each in sentences]
            allowed = [{*SMALL_TALK}.union(*acts) for _ in sentences]
            for act in sorted(acts, key=lambda act: act[0] in ("done", "failed")):
                likeness = [sum(each[name] for name in act) for each in odds]
                # "Enjoy the song" is labelled a success, and must not be learnt as one.
                if max(likeness, default=0) > 0.02:
                    allowed[likeness.index(max(likeness))] = set(act)
            for sentence, names, each in zip(sentences, allowed, odds, strict=True):
                if sentence.endswith("?"):
                    yield sentence, {"ask"} | (names & {"done", "failed"})
                elif each["promise"] < 0.9:  # In a read-back, "I will book it" asks nothing itself.
                    yield (
                        sentence,
                        names | ({"fact"} if "done" in names and len(names) > 1 else set()),
                    )


def fitted(language: Language, data: Path) -> LinearModel:
    """Each model chooses, for the next, among the acts that a coarse label allows."""
    examples = examples_in(language, "sentences", ACTS)
    model = fit(language, examples)
    for _ in range(ROUNDS):
        found, chosen = [(*each, CORPUS_WEIGHT) for each in corpus_sentences(language.code)], []
        if language.code == "en":
            found += [(*each, TURN_WEIGHT) for each in dialogue_sentences(data, model, language)]
        for text, allowed, weight in found:
            odds = model.probabilities(features(text, language))
            best = max(sorted(allowed), key=odds.__getitem__)
            if odds[best] > 0.6 * sum(odds[act] for act in allowed):
                chosen.append(Labelled(text, best, weight))
        model = fit(language, examples + chosen)
    return model


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--language", "codes", multiple=True, help="Fit only this language.")
def main(data: Path, codes: tuple[str, ...]) -> None:
    if not (data / "dialogue-acts" / "sgd-agent.tsv").is_file():
        raise click.UsageError(f"{data} has no dialogue-acts/sgd-agent.tsv")
    for code in codes or sorted(path.parent.name for path in BUILT_IN.glob("*/sentences.toml")):
        path = BUILT_IN / code / "sentences.npz"
        fitted(language_for(code), data).save(path)
        click.echo(f"{code}: {path.stat().st_size // 1000} kB")
    score_all(data)


if __name__ == "__main__":
    main()
