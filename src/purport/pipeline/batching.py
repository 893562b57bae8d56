"""A corpus too large to hold at once: fit a sample, and take the rest a batch at a time.

Distinct texts are in the order of their hashes, so the leading ones are a fair sample.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from purport._runtime.arrays import Bools, Floats, Ints, bounds_of
from purport._runtime.parallel import blocks
from purport._runtime.progress import Progress
from purport._runtime.work import Work
from purport.clustering import sampled
from purport.clustering.centres import fits, sums_of
from purport.concepts.analysis import Analysis, analyse, joined
from purport.encoder.sources import BUNDLED
from purport.settings import Settings
from purport.vectors.embedding import Embedding, Space
from purport.vectors.methods import METHODS

if TYPE_CHECKING:
    from purport._runtime.checkpoint import Results

# The sample that the space is fitted to. Fitting takes about 40 bytes for each character.
SAMPLE_DOCUMENTS = 50_000
SAMPLE_CHARACTERS = 35_000_000
# A few seconds' work: little to lose, and enough to outweigh looking up the batch's words.
BATCH_DOCUMENTS = 4000
BATCH_CHARACTERS = 2_000_000
# Documents enough to name a cluster well. One with fewer in the sample gets more from the rest.
NAMING_DOCUMENTS = 50

READING = "Reading documents"

# Rough microseconds of one core, which only the estimate of the time left uses.
_PER_DOCUMENT, _PER_CHARACTER, _PER_ENCODED = 300, 0.5, 2000
_PER_CLUSTERED, _PER_PLACED, _PER_NAMED_CHARACTER = 500, 3, 0.1


def batches_of(texts: Sequence[str]) -> list[slice]:
    """The sample, and then the batches of any texts after it. None is empty."""
    bounds = bounds_of(np.fromiter(map(len, texts), np.int64, len(texts)))
    batches, start = [], 0
    documents, characters = SAMPLE_DOCUMENTS, SAMPLE_CHARACTERS
    while start < len(texts):
        fitting = int(np.searchsorted(bounds, bounds[start] + characters, "right")) - 1
        batches.append(slice(start, max(start + 1, min(start + documents, fitting))))
        start, documents, characters = batches[-1].stop, BATCH_DOCUMENTS, BATCH_CHARACTERS
    return batches


@dataclass(frozen=True)
class Batches:
    """The embeddings of consecutive batches: the sample's in memory, and the others on disk."""

    texts: Sequence[str]
    slices: list[slice]
    first: Embedding
    later: "Results"

    def __getitem__(self, batch: int) -> Embedding:
        if batch == 0:
            return self.first
        return _with_texts(self.later[batch - 1], self.texts[self.slices[batch]])

    def __iter__(self) -> Iterator[Embedding]:
        return (self[batch] for batch in range(len(self.slices)))

    def to_name(self, labels: Ints) -> tuple[Analysis, Ints, Bools]:
        """What `describe` needs: the sample, and more of each cluster that is thin in it."""
        sample, count = self.slices[0], int(labels.max()) + 1
        order = np.argsort(labels, kind="stable")
        rank = np.empty(len(labels), np.int64)
        rank[order] = np.arange(len(labels)) - bounds_of(np.bincount(labels))[labels[order]]
        # Never much more again than the sample holds, which is what memory allows.
        chosen = rank < np.clip(sample.stop // count, 2, NAMING_DOCUMENTS)
        chosen[sample] = True
        analyses, skipped = [self.first.analysis], [self.first.boilerplate]
        for batch, rows in enumerate(self.slices[1:], 1):
            if chosen[rows].any():
                embedding = self[batch]
                analyses.append(embedding.analysis.take(np.flatnonzero(chosen[rows])))
                skipped.append(
                    embedding.boilerplate[chosen[rows][embedding.analysis.words.document]]
                )
        return joined(analyses), labels[chosen], np.concatenate(skipped)


def fit(texts: Sequence[str], settings: Settings, work: Work) -> tuple[Space, Embedding]:
    """The method's space, fitted to these texts, and their place in it."""
    work.progress("Reading sentences", 0, 1)
    return METHODS[settings.method](analyse(texts, settings.stop_words), settings, work)


def fit_sample(texts: Sequence[str], settings: Settings, work: Work) -> tuple[Space, Embedding]:
    """`fit`, or what an earlier run kept of it."""

    def fitted() -> tuple[Space, Embedding]:
        space, embedding = fit(texts, settings, work)
        return space, _compact(embedding)

    space, embedding = work.once("Fitting", fitted)
    return space, _with_texts(embedding, texts)


def embed_rest(
    texts: Sequence[str],
    slices: list[slice],
    space: Space,
    first: Embedding,
    settings: Settings,
    work: Work,
) -> tuple[Batches, Floats]:
    """The embeddings of all the batches, given the sample's, and the vectors of all the texts."""
    assert work.checkpoint is not None
    embed = partial(_embed, space, settings.stop_words)
    later = work.map(READING, embed, [texts[rows] for rows in slices[1:]])
    vectors = work.checkpoint.stacked(each.vectors for each in chain([first], later))
    return Batches(texts, slices, first, work.checkpoint.results(READING)), vectors


def _embed(space: Space, stop_words: Collection[str], texts: Sequence[str]) -> Embedding:
    return _compact(space.embed(analyse(texts, stop_words)))


def _compact(embedding: Embedding) -> Embedding:
    """The embedding as it is sent and kept: without the texts, which its reader has."""
    analysis = replace(embedding.analysis, texts=[])
    return replace(embedding, analysis=analysis, vectors=embedding.vectors.astype(np.float16))


def _with_texts(embedding: Embedding, texts: Sequence[str]) -> Embedding:
    """What `_compact` was given."""
    analysis = replace(embedding.analysis, texts=texts)
    return replace(embedding, analysis=analysis, vectors=embedding.vectors.astype(np.float32))


def centres_of(vectors: Floats, labels: Ints) -> Floats:
    """`sums_of` for vectors that may lie on disk, and so are read a block at a time."""
    sums = np.zeros((int(labels.max()) + 1, vectors.shape[1]), np.float32)
    for block in blocks(len(labels), SAMPLE_DOCUMENTS):
        part = sums_of(np.asarray(vectors[block], np.float32), labels[block])
        sums[: len(part)] += part
    return sums


def scores_of(vectors: Floats, labels: Ints) -> Floats:
    """How well each document fits its cluster."""
    rows, sums = blocks(len(labels), SAMPLE_DOCUMENTS), centres_of(vectors, labels)
    return np.concatenate(
        [fits(np.asarray(vectors[at], np.float32), labels[at], sums) for at in rows]
    )


def overall(
    progress: Progress, texts: Sequence[str], sample: slice, settings: Settings, workers: int
) -> Progress:
    """Reports each stage's steps as thousandths of the whole run, by what the stages cost."""
    encoded = {None: 0, BUNDLED: _PER_ENCODED / 3}.get(settings.encoder, _PER_ENCODED)
    early, late = sum(map(len, texts[sample])), sum(map(len, texts[sample.stop :]))
    rest, clustered = len(texts) - sample.stop, min(len(texts), sampled.SAMPLE_DOCUMENTS)
    reading = sample.stop * _PER_DOCUMENT + early * _PER_CHARACTER
    costs = {
        "Reading sentences": reading / 2,
        "Finding roles": reading / 2,
        "Encoding": sample.stop * encoded / workers,
        READING: (rest * (_PER_DOCUMENT + encoded) + late * _PER_CHARACTER) / workers,
        sampled.CLUSTERING: clustered * _PER_CLUSTERED,
        sampled.PLACING: (len(texts) - clustered) * _PER_PLACED / workers,
        "Naming": early * _PER_NAMED_CHARACTER,
    }
    starts = dict(zip(costs, np.cumsum([0, *costs.values()]).tolist(), strict=False))
    reached = 0

    def report(stage: str, done: int, total: int) -> None:
        nonlocal reached
        if stage in costs:
            spent = starts[stage] + costs[stage] * done / max(total, 1)
            reached = max(reached, int(1000 * spent / sum(costs.values())))
        progress(stage, reached, 1000)

    return report
