"""Where texts belong among a collection's clusters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from purport._runtime.arrays import Floats, Ints, unit
from purport._runtime.parallel import blocks, one_blas_thread
from purport._runtime.progress import Progress, silent
from purport.clustering.centres import VOTERS, fits, vote
from purport.concepts.analysis import analyse
from purport.concepts.distinct import Distinct
from purport.errors import CollectionError
from purport.settings import Settings
from purport.store import clusters, spaces, texts, vectors
from purport.store.database import Database
from purport.vectors.embedding import Embedding, Space

# Texts analysed at a time, which bounds the memory that a large batch takes.
BATCH_TEXTS = 4000


@dataclass(frozen=True)
class Reader:
    """What embeds texts for a collection. It holds no lock, so others need not wait for it."""

    stamp: str
    settings: Settings
    space: Space

    @classmethod
    def of(cls, db: Database) -> "Reader":
        with db.reading():
            return cls(db.get("space_stamp"), spaces.settings(db), spaces.space(db))

    def embed(self, contents: Sequence[str]) -> Embedding:
        with one_blas_thread():
            return self.space.embed(analyse(contents, self.settings.stop_words))

    def is_current(self, db: Database) -> bool:
        return bool(self.stamp == db.get("space_stamp"))


def assign(db: Database, corpus: Distinct, progress: Progress = silent) -> tuple[Ints, Floats]:
    """The cluster and score of each text given. A known text is where it is."""
    places = texts.placed(np.full(len(corpus.keys), -1), -1, np.nan)
    with db.reading():
        numbers = texts.find(db, corpus.keys)
        places[numbers >= 0] = texts.places(db, numbers[numbers >= 0])
    new = np.flatnonzero(numbers < 0)
    parts = blocks(len(new), BATCH_TEXTS)
    for done, rows in enumerate(parts):
        progress("Placing", done, len(parts))
        reader, contents = Reader.of(db), [corpus.texts[at] for at in new[rows].tolist()]
        held = reader.embed(contents).vectors
        with db.reading():
            if not reader.is_current(db):
                held = embedded(db, contents).vectors
            labels = voted(db, held)[0]
            places[new[rows]] = texts.placed(numbers[new[rows]], labels, scored(db, held, labels))
    return corpus.spread(places["cluster"], -1), corpus.spread(places["score"], np.nan)


def embedded(db: Database, contents: Sequence[str]) -> Embedding:
    return Reader.of(db).embed(contents)


def voted(db: Database, held: Floats) -> tuple[Ints, Ints, Floats]:
    """The cluster that each vector's nearest texts vote for, those texts, and their similarity."""
    if not db.get("texts"):
        raise CollectionError(
            "Every text has been removed from this collection, so there is nothing to place "
            "documents by. Cluster them anew."
        )
    numbers, similarity = vectors.neighbours(db, held, VOTERS)
    voters, voter = np.unique(np.where(numbers < 0, numbers[:, :1], numbers), return_inverse=True)
    labels = texts.places(db, voters)["cluster"][voter].reshape(numbers.shape)
    return vote(labels, similarity), numbers, similarity


def scored(db: Database, held: Floats, labels: Ints) -> Floats:
    """Each vector's score in its cluster, as that is now."""
    ids, label = np.unique(labels, return_inverse=True)
    return fits(held, label, clusters.sums(db, ids.tolist()))


def rescore(db: Database, numbers: Ints) -> None:
    for rows, held in vectors.in_blocks(db, numbers):
        places = texts.places(db, numbers[rows])
        places["score"] = scored(db, held, places["cluster"])
        texts.set_places(db, places)


def nearest_centres(db: Database, numbers: Ints, centres: Floats) -> Ints:
    """For each stored text, the row of the centre that it is nearest."""
    found = np.zeros(len(numbers), np.int64)
    for rows, held in vectors.in_blocks(db, numbers):
        found[rows] = (held @ unit(centres).T).argmax(axis=1)
    return found
