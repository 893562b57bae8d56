"""Draw a collection's subclusters. They wait until they are looked at, or until the first edit.

They depend on nothing but the collection's state, so looking at them earlier changes nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from purport._runtime.parallel import one_blas_thread
from purport.clustering.centres import fits, sums_of
from purport.clustering.subclusters import most_subclusters, nearest_within, subclusters_of
from purport.collection.describe import described_stored
from purport.store import clusters, documents, spaces, texts, vectors
from purport.store.database import Database
from purport.store.tree import FINE, NORMAL, Node

# Above this many texts, a sample of this size is divided and the others join the nearest centre.
SAMPLE = 20_000

_Drawn = tuple[list[Node], np.ndarray]
"""The subclusters, and the places of their texts."""


@contextmanager
def editing(db: Database) -> Iterator[None]:
    """One change, before which the subclusters are fixed."""
    with db.reading():
        if not db.get("subdivided"):
            _drawn(db)  # Outside the change, which would keep other writers waiting.
    with db.writing():
        if not db.get("subdivided"):
            _write(db, _drawn(db))
        yield


def reserve_ids(db: Database) -> None:
    """Take the ids that drawing them would, so that later ids are the same either way."""
    first = _first_id(db)
    if first == db.get("next_cluster") and not db.get("subdivided"):
        db.take("next_cluster", most_subclusters(_to_divide(db)["cluster"][:SAMPLE]))
    db.set(first_subcluster=None if db.get("subdivided") else first)


def draw(db: Database) -> None:
    """At once, inside a change that has made new clusters."""
    _write(db, _draw(db))


def with_subclusters(db: Database) -> Database:
    """The store with its subclusters, or a private copy if the file cannot keep them now."""
    with db.reading():
        if db.get("subdivided"):
            return db
        revision, drawn = db.get("revision"), _drawn(db)
    db.cache(revision, _write_once, drawn)

    def copied() -> Database:
        copy = db.private_copy()
        with copy.writing():
            _write(copy, _drawn(db))
        copy.set(revision=db.get("revision"))
        return copy

    with db.reading():
        return db if db.get("subdivided") else db.current("with subclusters", copied)


def _drawn(db: Database) -> _Drawn:
    return db.current("subclusters", lambda: _draw(db))


def _first_id(db: Database) -> int:
    reserved = db.get("first_subcluster") if db.has("first_subcluster") else None
    return db.get("next_cluster") if reserved is None else reserved


def _to_divide(db: Database) -> np.ndarray:
    """The places of the texts whose clusters are to get subclusters."""
    tree, apart = clusters.read(db), clusters.no_answer(db)
    whole = [n.id for n in tree.at_depth(NORMAL) if n.id != apart and not tree.children[n.id]]
    places = texts.places(db, texts.in_fitting_order(db, whole))
    return places[~np.isin(places["cluster"], texts.seeded(places, places["cluster"]))]


def _draw(db: Database) -> _Drawn:
    tree, places = clusters.read(db), _to_divide(db)
    if not len(places):
        return [], places
    ids, labels = np.unique(places["cluster"], return_inverse=True)
    held, found = vectors.read(db, places["number"][:SAMPLE]), np.full(len(places), -1)
    with one_blas_thread():
        found[:SAMPLE], homes = subclusters_of(held, labels[:SAMPLE], spaces.settings(db).seed)
        if not len(homes):
            return [], places[:0]
        sampled = found[:SAMPLE] >= 0
        centres = sums_of(held[sampled], found[:SAMPLE][sampled])
        for rows, block in vectors.in_blocks(db, places["number"][SAMPLE:]):
            found[SAMPLE:][rows] = nearest_within(block, labels[SAMPLE:][rows], centres, homes)
    _follow_moves(places, found)
    places, found = places[found >= 0], found[found >= 0]
    # They are numbered cluster by cluster, the largest first.
    sizes = np.bincount(found, minlength=len(homes))
    order = np.lexsort([-sizes, homes, sizes == 0])
    found, first = np.argsort(order)[found], _first_id(db)
    names = described_stored(db, places["number"], found, [node.name for node in tree.values()])
    places["subcluster"] = first + found
    return [
        Node(first + at, each.name, False, each.concepts, int(ids[homes[order[at]]]), FINE)
        for at, each in enumerate(names)
    ], places


def _follow_moves(places: np.ndarray, labels: np.ndarray) -> None:
    """A text that the user moved stays with the one that it was put beside."""
    if (moved := np.flatnonzero(places["anchor"] >= 0)).size:
        row = dict(zip(places["number"].tolist(), range(len(places)), strict=True))
        beside = np.array([row.get(number, -1) for number in places["anchor"][moved].tolist()])
        along = (beside >= 0) & (places["cluster"][beside] == places["cluster"][moved])
        labels[moved[along]] = labels[beside[along]]


def _write_once(db: Database, drawn: _Drawn) -> None:
    if not db.get("subdivided"):  # Another process may have been first.
        _write(db, drawn)


def _write(db: Database, drawn: _Drawn) -> None:
    nodes, places = drawn[0], drawn[1].copy()
    reserve_ids(db)
    clusters.write(db, nodes)
    db.set(subdivided=True, first_subcluster=None)
    copies = documents.copies(db, places["number"])
    for rows, held in vectors.in_blocks(db, places["number"]):
        clusters.count_in(db, places["subcluster"][rows], copies[rows], held)
    sums = clusters.sums(db, [node.id for node in nodes])
    for rows, held in vectors.in_blocks(db, places["number"]):
        labels = places["subcluster"][rows] - nodes[0].id
        places["subscore"][rows] = fits(held, labels, sums, copies[rows])
    texts.set_places(db, places)
