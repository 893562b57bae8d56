"""Where texts belong among a collection's clusters."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from purport._runtime.arrays import Floats, Ints, unit
from purport._runtime.progress import Progress, silent
from purport._runtime.work import Work
from purport.clustering.centres import VOTERS, fits, vote
from purport.collection import layout, supplied
from purport.collection.units import Units
from purport.concepts.non_answers import are_non_answers
from purport.store import clusters, documents, passages, spaces, texts, vectors
from purport.store.database import Database
from purport.vectors.embedding import Embedding


def assign(
    db: Database, given: Sequence[str | None], progress: Progress = silent, matrix: Any = None
) -> tuple[Units, np.ndarray]:
    """The units of these documents, and each one's membership. A known text is where it is."""
    with db.reading():
        unit = layout.read(db).unit
    units = Units.of(given, unit, Work(progress))
    corpus, own = units.corpus, supplied.given(db, matrix, units)
    places = texts.placed(np.full(len(corpus.keys), -1), -1, np.nan)
    with db.reading():
        numbers = texts.find(db, corpus.keys)
        places[numbers >= 0] = texts.places(db, numbers[numbers >= 0])
        unanswered = (numbers < 0) & are_non_answers(corpus.texts, spaces.settings(db).language)
        if (no_answer := clusters.no_answer(db)) is not None:
            places[unanswered] = texts.placed(numbers[unanswered], no_answer, 0)
        new, done = np.flatnonzero((numbers < 0) & ~unanswered), 0
        embedder = spaces.embedder(db) if len(new) else None
    # The long step holds no lock. If the collection is refreshed meanwhile, it is done again.
    contents = [corpus.texts[at] for at in new.tolist()]
    own = supplied.encoded(db, contents, progress) if own is None else own[new]
    for batch in embedder.transform(contents, Work(progress), own) if embedder else ():
        held, rows = batch.vectors, slice(done, done := done + len(batch.vectors))
        with db.reading():
            if spaces.embedder(db) is not embedder:
                again = None if own is None else own[rows]
                held = spaces.embedder(db).embed(contents[rows], supplied=again).vectors
            labels = voted(db, held)[0]
            places[new[rows]] = texts.placed(new[rows], labels, scored(db, held, labels))
    return units, units.members(corpus, places["cluster"], places["score"])


def embedded(db: Database, contents: Sequence[str]) -> Embedding:
    """Where the embeddings are the user's own, a text that has none goes by its words."""
    return spaces.embedder(db).embed(contents, supplied=supplied.stored(db, contents))


def voted(db: Database, held: Floats) -> tuple[Ints, Ints, Floats]:
    """The cluster that each vector's nearest texts vote for, those texts, and their similarity."""
    spaces.require_texts(db)
    numbers, similarity = vectors.neighbours(db, held, VOTERS)
    voters, voter = np.unique(np.where(numbers < 0, numbers[:, :1], numbers), return_inverse=True)
    labels = texts.places(db, voters)["cluster"][voter].reshape(numbers.shape)
    voting = np.where(labels == clusters.no_answer(db), -np.inf, similarity)
    return vote(labels, voting), numbers, similarity


def scored(db: Database, held: Floats, labels: Ints, copies: Ints | None = None) -> Floats:
    """Each vector's score in its cluster, as that is now. Give `copies` for stored texts."""
    ids, label = np.unique(labels, return_inverse=True)
    scores = fits(held, label, clusters.sums(db, ids.tolist()), copies)
    return scores * (labels != clusters.no_answer(db))


def relocate(db: Database, places: np.ndarray) -> None:
    """Put texts in these places, and score them there."""
    clusters.relocate(db, places)
    _rescore(db, places["number"])
    passages.choose_main(db, places["number"])


def _rescore(db: Database, numbers: Ints) -> None:
    for rows, held in vectors.in_blocks(db, numbers):
        places = texts.places(db, numbers[rows])
        places["score"] = scored(db, held, places["cluster"], documents.copies(db, numbers[rows]))
        texts.set_places(db, places)


def nearest_centres(db: Database, numbers: Ints, centres: Floats) -> Ints:
    """For each stored text, the row of the centre that it is nearest."""
    found = np.zeros(len(numbers), np.int64)
    for rows, held in vectors.in_blocks(db, numbers):
        found[rows] = (held @ unit(centres).T).argmax(axis=1)
    return found
