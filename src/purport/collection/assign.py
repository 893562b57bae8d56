"""Where texts belong among a collection's clusters."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from purport._runtime.arrays import Floats, Ints, unit
from purport._runtime.progress import Progress, silent
from purport._runtime.work import Work
from purport.clustering.centres import VOTERS, fits, vote
from purport.clustering.subclusters import nearest_within
from purport.collection import layout, supplied
from purport.collection.units import Units
from purport.corpus.non_answers import are_non_answers
from purport.store import clusters, documents, passages, spaces, texts, vectors
from purport.store.database import Database
from purport.store.tree import FINE
from purport.vectors.embedding import Embedding


def assign(
    db: Database, given: Sequence[str | None], progress: Progress = silent, matrix: Any = None
) -> tuple[Units, np.ndarray]:
    """The units of these documents, and each distinct one's place. A known text is where it is."""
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
            places[new[rows]] = scored(db, held, voted(db, held)[0])
    return units, places


def embedded(db: Database, contents: Sequence[str]) -> Embedding:
    """Where the embeddings are the user's own, a text that has none goes by its words."""
    return spaces.embedder(db).embed(contents, supplied=supplied.stored(db, contents))


def voted(db: Database, held: Floats) -> tuple[np.ndarray, Ints, Floats]:
    """The place that each vector's nearest texts vote for, those texts, and their similarity.

    They choose the cluster, and then those in that cluster choose the subcluster.
    """
    spaces.require_texts(db)
    numbers, similarity = vectors.neighbours(db, held, VOTERS)
    voters, voter = np.unique(np.where(numbers < 0, numbers[:, :1], numbers), return_inverse=True)
    near = texts.places(db, voters)[voter.reshape(numbers.shape)]
    voting = np.where(near["cluster"] == clusters.no_answer(db), -np.inf, similarity)
    places = texts.placed(np.full(len(held), -1), vote(near["cluster"], voting), 0)
    inside = near["cluster"] == places["cluster"][:, None]
    places["subcluster"] = vote(near["subcluster"], np.where(inside, similarity, -np.inf))
    return places, numbers, similarity


def scored(
    db: Database, held: Floats, places: np.ndarray, copies: Ints | None = None
) -> np.ndarray:
    """The places with each vector's scores there, as they are now. Stored texts have `copies`."""
    places = places.copy()
    for column, score in (("cluster", "score"), ("subcluster", "subscore")):
        ids, label = np.unique(places[column], return_inverse=True)
        places[score] = fits(held, label, clusters.sums(db, ids.tolist()), copies)
        places[score][(places[column] < 0) | (places[column] == clusters.no_answer(db))] = 0
    return places


def into_subclusters(db: Database, places: np.ndarray, held: Floats | None = None) -> None:
    """Give each place a subcluster of its own cluster, the nearest, unless it has one."""
    fine = clusters.read(db).at_depth(FINE)
    ids, homes = (np.array([getattr(n, name) for n in fine], np.int64) for name in ("id", "parent"))
    parent = dict(zip(ids.tolist(), homes.tolist(), strict=True))
    stray = places["cluster"] != [parent.get(id, -1) for id in places["subcluster"].tolist()]
    places["subcluster"][stray] = -1
    stray = np.flatnonzero(stray & np.isin(places["cluster"], homes))
    wanted = np.isin(homes, places["cluster"][stray])
    ids, homes, centres = ids[wanted], homes[wanted], clusters.sums(db, ids[wanted].tolist())
    read = vectors.in_blocks(db, places["number"][stray])
    for rows, block in read if held is None else [(slice(None), held[stray])]:
        nearest = nearest_within(block, places["cluster"][stray[rows]], centres, homes)
        places["subcluster"][stray[rows]] = ids[nearest]


def relocate(db: Database, places: np.ndarray) -> None:
    """Put stored texts in these places, whose nodes are written, and score them there."""
    into_subclusters(db, places)
    clusters.relocate(db, places)
    for rows, held in vectors.in_blocks(db, places["number"]):
        copies = documents.copies(db, places["number"][rows])
        texts.set_places(db, scored(db, held, places[rows], copies))
    passages.choose_main(db, places["number"])


def nearest_centres(db: Database, numbers: Ints, centres: Floats) -> Ints:
    """For each stored text, the row of the centre that it is nearest."""
    found = np.zeros(len(numbers), np.int64)
    for rows, held in vectors.in_blocks(db, numbers):
        found[rows] = (held @ unit(centres).T).argmax(axis=1)
    return found
