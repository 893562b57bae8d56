"""Read a collection: its clusters, their documents, and what they hold."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, zip_longest

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport.collection import layout
from purport.concepts.content_words import split_token
from purport.errors import check_whole
from purport.files import cell_text
from purport.files.table import find
from purport.store import clusters, documents, postings, texts, vectors
from purport.store.database import Database
from purport.store.documents import Document, Id

EXAMPLES = 3


@dataclass(frozen=True)
class Cluster:
    """A cluster, or a theme: the parent of several."""

    id: int
    name: str
    size: int
    concepts: tuple[str, ...]
    examples: tuple[str, ...]
    """The texts of its most typical documents."""
    parent: int | None


@dataclass(frozen=True)
class ConceptCount:
    concept: str
    documents: int
    """The cluster's documents that hold its words."""
    everywhere: int
    """The collection's."""


@dataclass(frozen=True)
class Points:
    """Documents that have text, in the collection's order."""

    ids: list[Id]
    labels: Ints
    vectors: Floats


def summaries(db: Database, ids: Iterable[int]) -> list[Cluster]:
    nodes, sizes = clusters.read(db), clusters.sizes(db)
    found = []
    for node in (nodes[id] for id in ids):
        leaves = sorted(clusters.leaves(nodes, node), key=lambda id: -sizes.get(id, 0))
        typical = zip_longest(*(texts.members(db, [id], EXAMPLES) for id in leaves[:EXAMPLES]))
        shown = [number for number in chain.from_iterable(typical) if number is not None]
        examples = tuple(texts.contents(db, np.array(shown[:EXAMPLES], np.int64)))
        size = sum(sizes.get(id, 0) for id in leaves)
        found.append(Cluster(node.id, node.name, size, node.concepts, examples, node.parent))
    return found


def listing(db: Database, themes: bool) -> list[Cluster]:
    def read() -> list[Cluster]:
        return summaries(db, [id for id, node in clusters.read(db).items() if node.theme == themes])

    return list(db.current("themes" if themes else "clusters", read))


def places(db: Database) -> np.ndarray:
    return db.current("places", lambda: documents.all_places(db))


def ids(db: Database) -> list[Id]:
    return db.current("ids", lambda: documents.all_ids(db))


def leaves(db: Database, cluster: object) -> list[int]:
    nodes = clusters.read(db)
    return clusters.leaves(nodes, clusters.find(nodes, cluster, themes=True))


def page(db: Database, cluster: object, start: int, n: int | None) -> list[Document]:
    chosen = None if cluster is None else leaves(db, cluster)
    count = -1 if n is None else whole_number("n", n)
    return documents.at(db, documents.page(db, chosen, whole_number("start", start), count))


def breakdown(db: Database, column: str, cluster: object) -> dict[str, int]:
    chosen = None if cluster is None else leaves(db, cluster)
    name = find(column, layout.read(db).columns, "column")
    counts = Counter(cell_text(row.get(name)) for row in documents.rows(db, chosen, name))
    return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))


def concept_counts(db: Database, cluster: object) -> list[ConceptCount]:
    from purport.search.keys import root_keys

    node = clusters.find(clusters.read(db), cluster, themes=True)
    held = places(db)[places(db)["number"] >= 0]
    inside = np.isin(held["cluster"], leaves(db, cluster))
    size = db.get("next_text")
    everywhere, within = (
        np.bincount(n, minlength=size) for n in (held["number"], held["number"][inside])
    )
    found = []
    for concept in node.concepts:
        words = [word for token in concept.split() for word in split_token(token)]
        keys = np.unique(root_keys(words or [concept.lower()]))
        _, holders = postings.find(db, "words", keys)
        numbers = np.bincount(holders["text"], minlength=size) == len(keys)
        found.append(
            ConceptCount(concept, int(within[numbers].sum()), int(everywhere[numbers].sum()))
        )
    return sorted(found, key=lambda each: -each.documents)


def points(db: Database, most: int | None) -> Points:
    held = places(db)
    rows = np.flatnonzero(held["number"] >= 0)
    if most is not None and len(rows) > whole_number("most", most):
        rows = np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
    every = ids(db)
    chosen = [every[row] for row in rows.tolist()]
    return Points(chosen, held["cluster"][rows], vectors.read(db, held["number"][rows]))


def whole_number(name: str, value: int) -> int:
    check_whole(name, value, 0)
    return min(int(value), 2**62)
