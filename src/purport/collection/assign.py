"""Where texts belong among a collection's clusters."""

from collections.abc import Sequence

import numpy as np

from purport._runtime.arrays import Floats, Ints, unit
from purport._runtime.progress import Progress, silent
from purport._runtime.work import Work
from purport.clustering.centres import VOTERS, fits, vote
from purport.concepts.distinct import Distinct
from purport.store import clusters, spaces, texts, vectors
from purport.store.database import Database
from purport.vectors.embedding import Embedding


def assign(db: Database, corpus: Distinct, progress: Progress = silent) -> tuple[Ints, Floats]:
    """The cluster and score of each text given. A known text is where it is."""
    places = texts.placed(np.full(len(corpus.keys), -1), -1, np.nan)
    with db.reading():
        numbers = texts.find(db, corpus.keys)
        places[numbers >= 0] = texts.places(db, numbers[numbers >= 0])
    new = np.flatnonzero(numbers < 0)
    done = 0
    if len(new):
        with db.reading():
            embedder = spaces.embedder(db)
        # The long step holds no lock. If the collection is refreshed meanwhile, it is done again.
        for batch in embedder.transform([corpus.texts[at] for at in new.tolist()], Work(progress)):
            rows, held = new[done : done + len(batch.vectors)], batch.vectors
            done += len(rows)
            with db.reading():
                if spaces.embedder(db) is not embedder:
                    held = embedded(db, [corpus.texts[at] for at in rows.tolist()]).vectors
                labels = voted(db, held)[0]
                places[rows] = texts.placed(numbers[rows], labels, scored(db, held, labels))
    return corpus.spread(places["cluster"], -1), corpus.spread(places["score"], np.nan)


def embedded(db: Database, contents: Sequence[str]) -> Embedding:
    return spaces.embedder(db).embed(contents)


def voted(db: Database, held: Floats) -> tuple[Ints, Ints, Floats]:
    """The cluster that each vector's nearest texts vote for, those texts, and their similarity."""
    spaces.require_texts(db)
    numbers, similarity = vectors.neighbours(db, held, VOTERS)
    voters, voter = np.unique(np.where(numbers < 0, numbers[:, :1], numbers), return_inverse=True)
    labels = texts.places(db, voters)["cluster"][voter].reshape(numbers.shape)
    return vote(labels, similarity), numbers, similarity


def scored(db: Database, held: Floats, labels: Ints) -> Floats:
    """Each vector's score in its cluster, as that is now."""
    ids, label = np.unique(labels, return_inverse=True)
    return fits(held, label, clusters.sums(db, ids.tolist()))


def relocate(db: Database, places: np.ndarray) -> None:
    """Put texts in these places, and score them there."""
    clusters.relocate(db, places)
    _rescore(db, places["number"])


def _rescore(db: Database, numbers: Ints) -> None:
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
