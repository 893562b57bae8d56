"""From a finished clustering to a store, which is built only when something needs it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from purport._runtime.arrays import Ints
from purport._runtime.parallel import blocks
from purport._runtime.progress import Progress
from purport.clustering.themes import themes_of
from purport.collection import layout
from purport.collection.browse import EXAMPLES, Cluster
from purport.collection.describe import themed
from purport.collection.layout import Layout
from purport.collection.rows import Rows
from purport.errors import CollectionError
from purport.pipeline import batching
from purport.pipeline.run import Grouping, group
from purport.settings import Settings
from purport.store import clusters, documents, index, postings, spaces, texts, vectors
from purport.store.clusters import Node
from purport.store.database import Database


@dataclass(frozen=True)
class Fresh:
    """A clustering as it left `group`, with its documents."""

    grouping: Grouping
    rows: Rows
    layout: Layout

    @cached_property
    def labels(self) -> Ints:
        return self.grouping.distinct.spread(self.grouping.labels, -1)

    @cached_property
    def parents(self) -> Ints:
        """Each cluster's theme, from 0, or -1."""
        sums = batching.centres_of(self.grouping.vectors, self.grouping.labels)
        return themes_of(sums.astype(np.float64))

    @cached_property
    def clusters(self) -> list[Cluster]:
        grouping, count = self.grouping, len(self.grouping.descriptions)
        sizes = np.bincount(self.labels[self.labels >= 0]).tolist()
        order = np.lexsort([-grouping.scores, grouping.labels])
        typical = np.split(order, np.cumsum(np.bincount(grouping.labels))[:-1])
        return [
            Cluster(
                id,
                each.name,
                sizes[id],
                each.concepts,
                tuple(grouping.distinct.texts[at] for at in typical[id][:EXAMPLES]),
                None if self.parents[id] < 0 else count + int(self.parents[id]),
            )
            for id, each in enumerate(grouping.descriptions)
        ]


def build(fresh: Fresh) -> Database:
    """All of the store but its inverted lists, which `build_index` adds."""
    grouping, corpus = fresh.grouping, fresh.grouping.distinct
    numbers = np.arange(len(corpus.keys))
    nodes = [Node(each.id, each.name, False, each.concepts) for each in fresh.clusters]
    nodes = themed(
        nodes, fresh.parents, corpus.texts, grouping.labels, grouping.settings, len(nodes)
    )
    db = Database.new()
    with db.writing():
        db.set(
            dimensions=grouping.vectors.shape[1],
            texts=0,
            next_text=len(numbers),
            next_cluster=len(nodes),
            next_id=0,
            unscrubbed=None,
        )
        spaces.write(db, grouping.settings, grouping.space)
        cells = vectors.write(db, numbers, grouping.vectors)
        places = texts.placed(numbers, grouping.labels, grouping.scores)
        texts.insert(db, numbers, corpus.keys, corpus.texts, places, cells)
        at_end = np.full(len(corpus.row), -1)
        layout.write(db, fresh.layout, fresh.rows, corpus.texts, corpus.row, numbers, at_end)
        clusters.write(db, nodes)
        _count(db, grouping, grouping.labels, np.bincount(corpus.row[corpus.row >= 0]))
    return db


def build_index(db: Database, grouping: Grouping, numbers: Ints | None = None) -> None:
    """Index a grouping's texts, which have these numbers, or else their places in it."""
    own = np.arange(len(grouping.labels)) if numbers is None else numbers
    with db.writing():
        index.add(db, own, map(index.batch_of, grouping.embeddings()))


def refresh(db: Database, settings: Settings, progress: Progress) -> None:
    """Fit a new space to the texts and place them in it. Every text stays in its cluster."""
    with db.writing():
        found = dict(texts.scan(db))
        if not found:
            raise CollectionError("The collection has no texts left. Cluster some anew.")
        grouping = group(
            list(found.values()), 1, replace(settings, algorithm="graph", threshold=None), progress
        )
        numbers = np.empty(len(found), np.int64)
        numbers[grouping.distinct.row] = list(found)
        labels = texts.places(db, numbers)["cluster"]
        postings.clear(db)
        vectors.clear(db)
        clusters.clear_totals(db)
        db.set(dimensions=grouping.vectors.shape[1])
        spaces.write(db, settings, grouping.space)
        vectors.set_cells(db, numbers, vectors.write(db, numbers, grouping.vectors))
        build_index(db, grouping, numbers)
        _count(db, grouping, labels, documents.copies(db, numbers))
        scores = batching.scores_of(grouping.vectors, np.unique(labels, return_inverse=True)[1])
        texts.set_places(db, texts.placed(numbers, labels, scores))


def _count(db: Database, grouping: Grouping, labels: Ints, copies: Ints) -> None:
    for rows in blocks(len(labels), 4 * vectors.BLOCK_ROWS):
        clusters.count(db, labels[rows], copies[rows], np.asarray(grouping.vectors[rows]))
