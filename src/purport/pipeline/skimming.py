"""Place most texts of a large corpus without the networks, which are most of the cost of reading.

A skimmed text has only the views that its words give. Ridge regression estimates its whole vector
from those. It is read in full if that leaves its cluster in doubt, or when a store needs it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from purport._runtime.arrays import Bools, Floats, Ints, rounded
from purport._runtime.parallel import blocks, in_pairs, one_blas_thread, thread_map
from purport._runtime.work import Work
from purport.clustering.centres import discriminants
from purport.vectors.embedder import READING, Embedder, batches_of
from purport.vectors.embedding import Embedding

if TYPE_CHECKING:
    from purport._runtime.checkpoint import Results

SKIMMING = "Skimming documents"
SETTLING = "Reading the documents in doubt"
COMPLETING = "Reading the other documents"

# Texts outside the sample that are both skimmed and read, to fit the estimate and to test it.
CHECKED_DOCUMENTS = 8000
RIDGE = 1.0
# The share of the checked texts that may go to another cluster than reading them would give.
MISPLACED_SHARE = 0.005
BLOCK_ROWS = 4096


class Skimmed:
    """The texts after the `head`, whose vectors are exact and end with the checked texts'."""

    def __init__(self, embedder: Embedder, texts: Sequence[str], head: Floats, work: Work) -> None:
        assert work.checkpoint is not None
        self._embedder, self._texts, self._checkpoint = embedder, texts, work.checkpoint
        self._checked = slice(len(head) - CHECKED_DOCUMENTS, len(head))
        self._read: list[tuple[Ints, Results]] = []
        self._exact = 0
        seen = work.once("Checking", partial(_skim, embedder, texts[self._checked]))
        regression = _Regression.fit(seen, head[self._checked])
        self._estimated = regression(seen)
        rest = texts[len(head) :]
        batches = [rest[at] for at in batches_of(rest)]
        work = replace(work, runner=in_pairs) if work.runner is map else work
        estimates = work.map(SKIMMING, partial(_estimate, embedder, regression), batches)
        self.vectors = self._checkpoint.stacked(chain([head], estimates))
        """A row for every text. An estimate is the mean vector of such texts, and so is short."""

    def settled(self, labels: Ints, work: Work) -> Ints:
        """The labels that `vectors` gave, once the texts near a border have been read."""
        sample, start = slice(self._checked.start), self._checked.stop
        borders = _Borders.fit(self.vectors[sample], labels[sample])
        placed, lead = borders.place(self._estimated)
        least = _least_lead(lead, placed != borders.place(self.vectors[self._checked])[0])
        placed, lead = borders.place(self.vectors[start:])
        # A text that is elsewhere was set apart on purpose, as a stock answer is.
        rows = start + np.flatnonzero((lead <= least) & (placed == labels[start:]))
        self._read_rows(rows, SETTLING, work)
        self._take_vectors()
        labels = labels.copy()
        for block in blocks(len(rows), 4 * BLOCK_ROWS):
            labels[rows[block]] = borders.place(self.vectors[rows[block]])[0]
        return labels

    def read_all(self, work: Work) -> None:
        """Do the long part of `complete`, which then gives the same result."""
        unread = np.setdiff1d(np.arange(self._checked.stop, len(self._texts)), self.order)
        self._read_rows(unread, COMPLETING, work)

    def complete(self) -> None:
        """Make every vector exact."""
        self.read_all(Work(checkpoint=self._checkpoint))
        self._take_vectors()

    @property
    def order(self) -> Ints:
        """The texts that have been read, in the order of their embeddings."""
        return np.concatenate([np.zeros(0, np.int64), *(rows for rows, _ in self._read)])

    def __iter__(self) -> Iterator[Embedding]:
        for rows, results in self._read:
            texts = self._texts_at(rows)
            for at, embedding in zip(batches_of(texts), results, strict=True):
                yield embedding.restored(texts[at])

    def _texts_at(self, rows: Ints) -> list[str]:
        return [self._texts[row] for row in rows.tolist()]

    def _read_rows(self, rows: Ints, stage: str, work: Work) -> None:
        if len(rows):
            named = replace(work, progress=lambda _, done, total: work.progress(stage, done, total))
            for _ in self._embedder.transform(self._texts_at(rows), named):
                pass
            self._read.append((rows, self._checkpoint.results(READING)))

    def _take_vectors(self) -> None:
        for rows, results in self._read[self._exact :]:
            done = 0
            for embedding in results:
                self.vectors[rows[done : done + len(embedding.vectors)]] = embedding.vectors
                done += len(embedding.vectors)
        self._exact = len(self._read)


@dataclass(frozen=True)
class _Regression:
    columns: Ints
    """Those that skimming fills."""
    weights: Floats

    @classmethod
    def fit(cls, skimmed: Floats, exact: Floats) -> "_Regression":
        columns = np.flatnonzero(skimmed.any(axis=0))
        seen = skimmed[:, columns].astype(np.float64)
        weights = np.linalg.solve(seen.T @ seen + RIDGE * np.eye(len(columns)), seen.T @ exact)
        return cls(columns, rounded(weights))

    def __call__(self, skimmed: Floats) -> Floats:
        return rounded(skimmed.take(self.columns, axis=1) @ self.weights).astype(np.float16)


def _skim(embedder: Embedder, texts: Sequence[str]) -> Floats:
    return embedder.space.embed(replace(embedder.analyse(texts), skimmed=True)).vectors


def _estimate(embedder: Embedder, regression: _Regression, texts: Sequence[str]) -> Floats:
    with one_blas_thread():
        return regression(_skim(embedder, texts))


@dataclass(frozen=True)
class _Borders:
    """The linear discriminant of a sample's clusters."""

    clusters: Ints
    weights: Floats
    offsets: Floats

    @classmethod
    def fit(cls, sample: Floats, labels: Ints) -> "_Borders":
        clusters, labels = np.unique(labels, return_inverse=True)
        return cls(clusters, *discriminants(np.asarray(sample, np.float32), labels))

    def place(self, vectors: Floats) -> tuple[Ints, Floats]:
        """Each vector's cluster, and its score's lead over the next. They may lie on disk."""
        found = thread_map(lambda at: self._place(vectors[at]), blocks(len(vectors), BLOCK_ROWS))
        best, lead = map(np.concatenate, zip(*found, strict=True))
        return self.clusters[best], lead

    def _place(self, vectors: Floats) -> tuple[Ints, Floats]:
        scores = vectors.astype(np.float64) @ self.weights + self.offsets
        rows, best = np.arange(len(scores)), scores.argmax(axis=1)
        highest = scores[rows, best]
        scores[rows, best] = -np.inf
        return best, highest - scores.max(axis=1)


def _least_lead(lead: Floats, misplaced: Bools) -> float:
    """The lead above which few enough of these texts were misplaced."""
    errors, allowed = np.sort(lead[misplaced])[::-1], int(MISPLACED_SHARE * len(lead))
    return float(errors[allowed]) if allowed < len(errors) else -1.0
