"""A logistic regression over named features: the model behind each fitted reader."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

_BIAS = "<bias>"


@dataclass(frozen=True, slots=True)
class Example:
    features: Collection[str]
    label: str
    weight: float = 1.0


class LinearModel:
    def __init__(
        self, labels: Sequence[str], features: Sequence[str], weights: NDArray[np.float32]
    ) -> None:
        self.labels = tuple(labels)
        self.notes = frozenset[str]()  # Kept beside the weights, such as the words fitted on.
        self._rows = {feature: row for row, feature in enumerate(features)}
        self._weights = weights

    def __contains__(self, feature: str) -> bool:
        return feature in self._rows

    def probabilities(self, features: Iterable[str]) -> dict[str, float]:
        rows = sorted({self._rows[each] for each in (_BIAS, *features) if each in self._rows})
        odds = _softmax(self._weights[rows].sum(axis=0))
        return dict(zip(self.labels, odds.tolist(), strict=True))

    def save(self, path: Path) -> None:
        features = np.frombuffer("\n".join(self._rows).encode(), np.uint8)
        weights = self._weights.astype(np.float16)
        notes = np.frombuffer("\n".join(sorted(self.notes)).encode(), np.uint8)
        np.savez_compressed(
            path, labels=self.labels, features=features, weights=weights, notes=notes
        )

    @classmethod
    def load(cls, path: Path) -> "LinearModel":
        with np.load(path) as stored:
            features = stored["features"].tobytes().decode().split("\n")
            model = cls(stored["labels"].tolist(), features, stored["weights"].astype(np.float32))
            model.notes = frozenset(bytes(stored.get("notes", b"")).decode().splitlines())
            return model

    @classmethod
    def fit(
        cls, examples: Sequence[Example], *, least: int = 1, penalty: float = 0.1, steps: int = 200
    ) -> "LinearModel":
        """Adam on the whole batch, so that the same examples give the same weights.

        A feature needs `least` of the examples' weight to be kept. `penalty` is the L2 strength.
        """
        seen: Counter[str] = Counter()
        for example in examples:
            seen.update(dict.fromkeys(example.features, example.weight))
        features = [_BIAS, *sorted(each for each, count in seen.items() if count >= least)]
        labels = sorted({example.label for example in examples})
        row_of = {feature: row for row, feature in enumerate(features)}
        kept = [[0, *sorted({row_of[f] for f in e.features if f in row_of})] for e in examples]
        rows, sizes = np.concatenate(kept), np.array([len(each) for each in kept])
        starts = np.cumsum(sizes) - sizes
        wanted = np.eye(len(labels))[[labels.index(example.label) for example in examples]]
        share = np.array([[example.weight] for example in examples])
        weights, mean, square = np.zeros((3, len(features), len(labels)))
        for step in range(1, steps + 1):
            scores = np.stack([np.add.reduceat(each[rows], starts) for each in weights.T], axis=1)
            errors = (_softmax(scores) - wanted) * share
            slopes = [np.bincount(rows, np.repeat(each, sizes), len(features)) for each in errors.T]
            slope = np.stack(slopes, axis=1) + penalty * weights
            mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
            pace = 0.3 * (1 - step / (steps + 1)) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
            weights -= pace * mean / (np.sqrt(square) + 1e-8)
        return cls(labels, features, weights.astype(np.float32))


def ngrams(words: Sequence[str]) -> list[str]:
    """Words and pairs of words, with the text's two ends as words of their own."""
    return [*words, *map(" ".join, pairwise(["^", *words, "$"]))]


def _softmax(scores: NDArray[np.floating]) -> NDArray[np.floating]:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
