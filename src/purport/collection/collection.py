"""A thin front over the layers."""

import os
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from purport.arrays import Ints, lookup
from purport.clustering.centres import place
from purport.concepts.analysis import analyse
from purport.concepts.distinct import checked, distinct
from purport.grouping import Grouping, group
from purport.progress import Progress, silent
from purport.settings import DEFAULT_ENCODER, Settings

EXAMPLES = 3


@dataclass(frozen=True)
class Cluster:
    id: int
    name: str
    size: int
    concepts: tuple[str, ...]
    examples: tuple[str, ...]
    """The texts of its most typical documents."""
    parent: int | None


class Collection:
    def __init__(self, grouping: Grouping) -> None:
        self._grouping = grouping
        corpus = grouping.distinct
        self.labels = corpus.spread(grouping.labels, -1)
        self.scores = corpus.spread(grouping.scores, np.nan)
        sizes = np.bincount(self.labels[self.labels >= 0])
        typical = np.argsort(-grouping.scores, kind="stable")
        self.clusters = [
            Cluster(
                label,
                each.name,
                int(sizes[label]),
                each.concepts,
                tuple(corpus.texts[at] for at in typical[grouping.labels[typical] == label][:3]),
                None,
            )
            for label, each in enumerate(grouping.descriptions)
        ]

    def assign(self, texts: Iterable[str | None]) -> Ints:
        grouping, new = self._grouping, distinct(checked(texts))
        known = lookup(grouping.distinct.keys, new.keys)
        labels, unknown = grouping.labels[known], np.flatnonzero(known < 0)
        if len(unknown):
            analysis = analyse([new.texts[at] for at in unknown], grouping.settings.stop_words)
            vectors = grouping.space.embed(analysis).vectors
            labels[unknown] = place(vectors, grouping.embedding.vectors, grouping.labels)
        return new.spread(labels, -1)


def cluster(
    texts: Iterable[str | None],
    k: int | None = None,
    *,
    method: str = "meaning",
    algorithm: str | None = None,
    encoder: str | os.PathLike[str] | None = DEFAULT_ENCODER,
    seed: int = 0,
    stop_words: Iterable[str] | os.PathLike[str] | None = None,
    match: str = "partial",
    top_terms: float | None = None,
    threshold: float | None = None,
    progress: Progress = silent,
) -> Collection:
    """Group texts by what they mean, and name the groups."""
    settings = Settings.of(
        method=method,
        algorithm=algorithm,
        encoder=encoder,
        seed=seed,
        stop_words=stop_words,
        match=match,
        top_terms=top_terms,
        threshold=threshold,
    )
    return Collection(group(checked(texts), k, settings, progress))
