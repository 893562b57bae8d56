"""A corpus as batches: the embedder is fitted to the first, which in a small corpus is all of it.

Distinct texts are in the order of their hashes, so the leading ones are a fair sample.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from purport._runtime.arrays import Bools, Floats, Ints, bounds_of
from purport._runtime.progress import Progress
from purport._runtime.work import Work
from purport.clustering import sampled
from purport.concepts.analysis import Analysis, joined
from purport.encoder import load
from purport.pipeline import skimming
from purport.settings import Settings
from purport.vectors.embedder import READING, Embedder, batches_of, bounded
from purport.vectors.embedding import Embedding, Space
from purport.vectors.erasure import erased
from purport.vectors.methods import encoder_of

if TYPE_CHECKING:
    from purport._runtime.checkpoint import Results

# The sample that the space is fitted to. Fitting takes about 40 bytes for each character.
SAMPLE_DOCUMENTS = 50_000
SAMPLE_CHARACTERS = 35_000_000
# Documents enough to name a cluster well. One with fewer in the sample gets more from the rest.
NAMING_DOCUMENTS = 50

# Rough microseconds of one core, which only the estimate of the time left uses.
_PER_DOCUMENT, _PER_CHARACTER = 300, 0.5
_PER_SKIMMED, _SHARE_IN_DOUBT = 100, 0.1
_PER_CLUSTERED, _PER_PLACED, _PER_NAMED_CHARACTER = 500, 3, 0.1


class Given(NamedTuple):
    """What the user gave for each distinct text, beside the text itself."""

    supplied: Floats | None = None
    """Its embedding."""
    values: Ints | None = None
    """The number of its value in the `across` column, or -1."""

    def of(self, rows: slice | Bools) -> "Given":
        return Given._make(None if each is None else each[rows] for each in self)


NOTHING = Given()


def slices_of(texts: Sequence[str], sampling: bool, skim: bool = False) -> list[slice]:
    """The texts that the embedder is fitted to, and then the batches of any after them.

    With `skim` they stop early among many short texts, and the rest are to be skimmed.
    """
    first = (
        next(bounded(texts, SAMPLE_DOCUMENTS, SAMPLE_CHARACTERS)).stop if sampling else len(texts)
    )
    head = max(first, sampled.SAMPLE_DOCUMENTS) + skimming.CHECKED_DOCUMENTS
    # Long texts, which fill the sample early, cost too much to skim first and perhaps read later.
    skim = skim and first == SAMPLE_DOCUMENTS and len(texts) > head + skimming.CHECKED_DOCUMENTS
    later = batches_of(texts[first : head if skim else None])
    return [slice(0, first), *(slice(first + at.start, first + at.stop) for at in later)]


@dataclass(frozen=True)
class Batches:
    """The embeddings of consecutive batches: the sample's in memory, and the others on disk."""

    embedder: Embedder
    texts: Sequence[str]
    slices: list[slice]
    first: Embedding
    later: "Results | list[Embedding]"
    vectors: Floats
    """A quantised row for each text. With several batches they are float16, and lie on disk."""
    supplied: Floats | None
    """The user's own embedding of each text."""
    skimmed: skimming.Skimmed | None = None
    """The texts after the slices, whose `vectors` are estimates until `complete`."""

    def complete(self) -> None:
        """Read every text that was only skimmed."""
        if self.skimmed is not None:
            self.skimmed.complete()

    @property
    def order(self) -> Ints:
        """The rows of the texts that have been read, as iteration gives their embeddings."""
        rows = np.arange(self.slices[-1].stop)
        return rows if self.skimmed is None else np.append(rows, self.skimmed.order)

    def __getitem__(self, batch: int) -> Embedding:
        if batch == 0:
            return self.first
        return self.later[batch - 1].restored(self.texts[self.slices[batch]])

    def __iter__(self) -> Iterator[Embedding]:
        return chain((self[batch] for batch in range(len(self.slices))), self.skimmed or ())

    def to_name(self, labels: Ints) -> tuple[Bools, Analysis, Bools]:
        """The texts that names come from, their analysis, and its boilerplate.

        They are the first batch, and more of each cluster that is thin in it.
        """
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
        start = self.slices[-1].stop
        if unread := [self.texts[start + at] for at in np.flatnonzero(chosen[start:])]:
            embedding = self.embedder.embed(unread)
            analyses.append(embedding.analysis)
            skipped.append(embedding.boilerplate)
        return chosen, joined(analyses), np.concatenate(skipped)


def embed_corpus(
    texts: Sequence[str], slices: list[slice], settings: Settings, work: Work, given: Given
) -> Batches:
    """Fit the embedder to the first batch, embed the others with it, and skim any texts left."""
    sample, rest = texts[slices[0]], texts[slices[0].stop : slices[-1].stop]
    if not rest:
        embedder, first = _fit(sample, settings, work, given)
        return Batches(embedder, texts, slices, first, [], first.vectors, given.supplied)

    def fitted() -> tuple[Space, Embedding]:
        embedder, first = _fit(sample, settings, work, given.of(slices[0]))
        return embedder.space, first.compact(sample)

    assert work.checkpoint is not None
    space, first = work.once("Fitting", fitted)
    embedder, first = Embedder(settings, space), first.restored(sample)
    later = embedder.transform(rest, work, given.of(slice(len(sample), None)).supplied)
    vectors = work.checkpoint.stacked(each.vectors for each in chain([first], later))
    results = work.checkpoint.results(READING)
    if len(vectors) == len(texts):
        return Batches(embedder, texts, slices, first, results, vectors, given.supplied)
    skimmed = skimming.Skimmed(embedder, texts, vectors, work)
    return Batches(embedder, texts, slices, first, results, skimmed.vectors, None, skimmed)


def _fit(
    texts: Sequence[str], settings: Settings, work: Work, given: Given
) -> tuple[Embedder, Embedding]:
    embedder, embedding = Embedder.fit(texts, settings, work, supplied=given.supplied)
    if given.values is None:
        return embedder, embedding
    space, embedding = erased(embedder.space, embedding, given.values)
    return Embedder(embedder.settings, space), embedding


def overall(
    progress: Progress,
    texts: Sequence[str],
    slices: list[slice],
    settings: Settings,
    workers: int,
    keep: bool,
) -> Progress:
    """Reports each stage's steps as thousandths of the whole run, by what the stages cost."""
    model = encoder_of(settings)
    encoded = 0 if model is None else load(model).traits.microseconds
    sample, head = slices[0], slices[-1].stop
    early, late = sum(map(len, texts[sample])), sum(map(len, texts[sample.stop : head]))
    rest, clustered = head - sample.stop, min(len(texts), sampled.SAMPLE_DOCUMENTS)
    skimmed = (len(texts) - head) / workers
    reading = sample.stop * _PER_DOCUMENT + early * _PER_CHARACTER
    costs = {
        "Reading sentences": reading / 2,
        "Finding roles": reading / 2,
        "Encoding": sample.stop * encoded / workers,
        READING: (rest * (_PER_DOCUMENT + encoded) + late * _PER_CHARACTER) / workers,
        skimming.SKIMMING: skimmed * _PER_SKIMMED,
        sampled.CLUSTERING: clustered * _PER_CLUSTERED,
        sampled.PLACING: (len(texts) - clustered) * _PER_PLACED / workers,
        skimming.SETTLING: skimmed * _SHARE_IN_DOUBT * (_PER_DOCUMENT + encoded),
        "Naming": early * _PER_NAMED_CHARACTER,
        skimming.COMPLETING: keep * skimmed * (1 - _SHARE_IN_DOUBT) * (_PER_DOCUMENT + encoded),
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
