"""Scores words against a few examples a label, set off against everything else a caller may say."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from holdless.language.clauses import only_inquires
from holdless.language.cues import Cues
from subagents.local.embedding import Embedder, Vectors

# Tuned on CLINC150's train split; see docs/measurements.md.
SHARPNESS = 2.0
RIDGE = 0.05
MARGIN = 0.08
"""How far ahead of the next label a sure match is."""
DOUBT = 0.1
"""How far below the bar a label is still worth asking about."""
TALK_BAR = 0.45
"""A fixed answer has no subagent behind it to notice that the question was another one."""
OVERLAP = 0.65
"""A built-in sentence this similar to an example gives way to it."""
TYPICAL_DISTANCE = 0.9
"""Between unrelated sentences for MiniLM. Other models are stretched to it, to share its bars."""
MAX_FITTED = 5500
"""The fit costs the cube of its sentences. The nearest example is still sought among all."""


@dataclass(frozen=True, slots=True)
class Label:
    kind: Literal["tool", "reply", "talk"]
    name: str


@dataclass(frozen=True, slots=True)
class Guess:
    """The labels that fit, best first. One that is `sure` stands alone."""

    labels: tuple[Label, ...] = ()
    sure: bool = False
    score: float = 0.0
    example: str = ""
    """The best label's nearest."""

    @property
    def tool(self) -> str | None:
        """The tool that is surely meant."""
        return self.labels[0].name if self.sure and self.labels[0].kind == "tool" else None


class Scorer:
    """A label's score is the mean of its nearest example's similarity and a kernel ridge fit.

    The fit pools a label's examples and discounts what they share with any other sentence; the
    similarity keeps a label with one or two examples in play.
    """

    def __init__(
        self,
        embedder: Embedder,
        examples: Mapping[Label, Sequence[str]],
        caution: float,
        cues: Cues,
    ) -> None:
        self._embedder = embedder
        self._cues = cues
        elsewhere, *embedded = self._index([cues.elsewhere, *examples.values()])
        self._stretch = TYPICAL_DISTANCE / float(1 - np.square(elsewhere.mean(axis=0)).sum())
        groups = {label: each for label, each in zip(examples, embedded, strict=True) if len(each)}
        own = np.concatenate([elsewhere[:0], *groups.values()])
        small_talk = self._index(list(cues.small_talk.values()))
        self._small_talk = np.concatenate(small_talk)
        self._examples = {label: list(examples[label]) for label in groups}
        for (name, texts), vectors in zip(cues.small_talk.items(), small_talk, strict=True):
            if (kept := self._apart(vectors, own)).any():
                groups[Label("talk", name)] = vectors[kept]
                self._examples[Label("talk", name)] = list(compress(texts, kept))
        self._labels = list(groups)
        sizes = [len(vectors) for vectors in groups.values()]
        self._starts = np.cumsum([0, *sizes[:-1]])
        self._labelled = sum(sizes)
        self._vectors = np.concatenate([*groups.values(), elsewhere[self._apart(elsewhere, own)]])
        self._fitted = _evenly([*sizes, len(self._vectors) - self._labelled])
        self._weights = self._fit(sizes)
        # More examples give a stray sentence more chances to resemble one.
        self._tool_bar = 0.30 + caution + 0.011 * math.log2(max(len(own), 1))

    def scores(self, text: str) -> dict[Label, float]:
        similarity = self._similarity(self._embed([text]), self._vectors)[0]
        nearest = np.maximum.reduceat(similarity[: self._labelled], self._starts)
        fitted = np.einsum("i,il->l", _kernel(similarity[self._fitted]), self._weights)
        return dict(zip(self._labels, ((nearest + fitted) / 2).tolist(), strict=True))

    def guess(self, text: str) -> Guess:
        scores = self.scores(text)
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        best = scores[ranked[0]]
        bar = self._tool_bar if ranked[0].kind == "tool" else TALK_BAR
        if best < bar - DOUBT:
            return Guess()
        close = tuple(label for label in ranked if best - scores[label] < MARGIN)
        return Guess(close, best >= bar and len(close) == 1, best, self.nearest(text, ranked[0]))

    def nearest(self, text: str, label: Label) -> str:
        """The label's example that is most like the words."""
        start, examples = self._starts[self._labels.index(label)], self._examples[label]
        own = self._vectors[start : start + len(examples)]
        return examples[int(self._similarity(self._embed([text]), own).argmax())]

    def as_an_inquiry(self, text: str, labels: Collection[Label]) -> float:
        """How like the nearest of their examples it is, of those that only ask for information."""
        rows = [row for label, row in self._inquiries if label in labels]
        return float(self._similarity(self._embed([text]), self._vectors[rows]).max(initial=0))

    @cached_property
    def _inquiries(self) -> list[tuple[Label, int]]:
        return [
            (label, start + at)
            for label, start in zip(self._labels, self._starts.tolist(), strict=True)
            for at, example in enumerate(self._examples[label])
            if only_inquires(example, self._cues)
        ]

    def is_small_talk(self, text: str) -> bool:
        """Whether the words are a pleasantry, even one that the service has its own reply to."""
        vector = self._embed([text])
        return bool(self._similarity(vector, self._small_talk).max() > OVERLAP)

    def is_off_topic(self, text: str) -> bool:
        """Whether the words are plainly about something that no example is."""
        similarity = self._similarity(self._embed([text]), self._vectors)[0]
        elsewhere = similarity[self._labelled :].max(initial=0)
        return bool(elsewhere > max(TALK_BAR, similarity[: self._labelled].max() + DOUBT))

    def _embed(self, texts: Sequence[str]) -> Vectors:
        return np.stack([self._embedder.embed_words(text) for text in texts])

    def _index(self, groups: Sequence[Sequence[str]]) -> list[Vectors]:
        vectors = self._embedder.index([text for texts in groups for text in texts], words=True)
        return np.split(vectors, np.cumsum([len(texts) for texts in groups[:-1]], dtype=int))

    def _fit(self, sizes: list[int]) -> Vectors:
        vectors = self._vectors[self._fitted]
        targets = np.zeros((len(self._vectors), len(sizes)), np.float32)
        targets[np.arange(self._labelled), np.repeat(np.arange(len(sizes)), sizes)] = 1
        with threadpool_limits(limits=1, user_api="blas"):
            kernel = _kernel(self._stretched(vectors @ vectors.T))
            kernel[np.diag_indices_from(kernel)] += RIDGE
            weights: Vectors = np.linalg.solve(kernel, targets[self._fitted])
        return weights

    def _apart(self, built_in: Vectors, own: Vectors) -> NDArray[np.bool_]:
        return np.asarray(self._similarity(built_in, own).max(axis=1, initial=0) < OVERLAP)

    def _similarity(self, some: Vectors, others: Vectors) -> Vectors:
        # Unlike `@`, einsum wakes no BLAS threads, which would spin after each turn.
        return self._stretched(np.einsum("id,jd->ij", some, others))

    def _stretched(self, cosine: Vectors) -> Vectors:
        return 1 - (1 - cosine) * np.float32(self._stretch)


def _evenly(sizes: list[int]) -> NDArray[np.intp]:
    """The rows to fit on, of groups that lie end to end. The largest groups are thinned first."""
    most = max(sizes)
    while most > 1 and np.minimum(sizes, most).sum() > MAX_FITTED:
        most -= 1
    starts = np.cumsum([0, *sizes[:-1]])
    return np.concatenate(
        [
            start + np.linspace(0, size, min(size, most), endpoint=False, dtype=np.intp)
            for start, size in zip(starts, sizes, strict=True)
        ]
    )


def _kernel(similarity: Vectors) -> Vectors:
    kernel: Vectors = np.exp(np.float32(SHARPNESS) * (similarity - 1))
    return kernel
