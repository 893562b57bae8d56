"""From a finished clustering to a store, and from a store's texts to what is derived from them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport._runtime.parallel import blocks
from purport._runtime.progress import Progress
from purport.clustering.centres import centres_of
from purport.clustering.themes import themes_of
from purport.collection import across, assign, identifiers, layout
from purport.collection.browse import EXAMPLES, Cluster
from purport.collection.frames import cell
from purport.collection.layout import Layout
from purport.collection.rows import Rows
from purport.collection.units import Units
from purport.corpus.distinct import distinct
from purport.files import Table, Value
from purport.pipeline.batching import Given
from purport.pipeline.run import Grouping, described, embed
from purport.settings import Settings
from purport.store import (
    caches,
    clusters,
    documents,
    embeddings,
    passages,
    postings,
    spaces,
    texts,
    vectors,
)
from purport.store.database import Database, stamp
from purport.store.documents import Id
from purport.store.tree import BROAD, Node
from purport.vectors import methods
from purport.vectors.embedding import Embedding
from purport.vectors.supplied import from_encoder


@dataclass(frozen=True)
class Fresh:
    """The `browse.Contents` of a clustering as it left `group`. Most runs need no store."""

    grouping: Grouping
    rows: Rows
    layout: Layout
    units: Units
    encoder: Any = None
    """The user's own model."""

    def __len__(self) -> int:
        return len(self.rows.texts)

    @cached_property
    def members(self) -> np.ndarray:
        found = self.grouping
        return self.units.members(found.distinct, found.labels, found.scores)

    @cached_property
    def _main(self) -> np.ndarray:
        return self.units.main(self.members)

    @property
    def labels(self) -> Ints:
        return self._main["cluster"]

    @property
    def scores(self) -> Floats:
        return self._main["score"].astype(float)

    @property
    def with_text(self) -> int:
        return int(np.count_nonzero(self.labels >= 0))

    @property
    def ids(self) -> list[Id]:
        return self.rows.ids or []

    @property
    def settings(self) -> Settings:
        return self.grouping.embedder.settings

    @property
    def texts(self) -> list[str | None]:
        return self.rows.texts

    @property
    def table(self) -> Table:
        return self.rows.table

    @property
    def frame_index(self) -> list[Value]:
        return list(range(len(self)) if self.rows.index is None else map(cell, self.rows.index))

    @cached_property
    def parents(self) -> Ints:
        """Each cluster's theme, from 0, or -1."""
        centres = centres_of(self.grouping.vectors, self.grouping.labels).astype(np.float64)
        no_answer = self.grouping.no_answer
        return themes_of(centres, self.seeded + ([] if no_answer is None else [no_answer]))

    @property
    def seeded(self) -> list[int]:
        """The seeds' clusters. Each stays whole, and stands for itself at every level."""
        names = self.grouping.descriptions
        return [id for id in self.grouping.given if names[id].name in self.settings.seeds]

    @cached_property
    def clusters(self) -> list[Cluster]:
        grouping, count = self.grouping, len(self.grouping.descriptions)
        pairs = np.unique(self.members["row"] * count + self.members["cluster"])
        sizes = np.bincount(pairs % count).tolist()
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
    numbers, copies = np.arange(len(corpus.keys)), corpus.copies
    nodes = [
        Node(each.id, each.name, each.id in grouping.given, each.concepts, each.parent)
        for each in fresh.clusters
    ]
    if fresh.parents.max() >= 0:
        labels, taken = fresh.parents[grouping.labels], [node.name for node in nodes]
        names = described(grouping.batches, labels, copies, taken)
        themes = enumerate(names, len(nodes))
        nodes += [Node(id, each.name, False, each.concepts, depth=BROAD) for id, each in themes]
    grouping.batches.complete()
    db = Database.new()
    db.encoder = fresh.encoder
    with db.writing():
        if grouping.batches.supplied is not None:
            embeddings.write(db, corpus.keys, grouping.batches.supplied)
        db.set(dimensions=grouping.vectors.shape[1], texts=0, unscrubbed=None, subdivided=False)
        db.set(next_text=len(numbers), next_cluster=len(nodes), next_id=0, next_edit=1)
        db.set(no_answer=grouping.no_answer, detail=grouping.detail)
        spaces.write(db, grouping.embedder)
        cells = vectors.write(db, numbers, grouping.vectors)
        places = texts.placed(numbers, grouping.labels, grouping.scores)
        places["merged"] = np.where(np.isin(grouping.labels, fresh.seeded), -1 - grouping.labels, 0)
        texts.insert(db, corpus.keys, corpus.texts, places, cells)
        positions = 1 + np.arange(len(fresh))
        layout.write(db, fresh.layout, fresh.rows, fresh.units, fresh.members, positions)
        identifiers.start(db, fresh.rows)
        clusters.write(db, nodes)
        _count(db, grouping.vectors, places, copies)
    return db


def build_index(db: Database, batches: Iterable[Embedding], numbers: Ints) -> None:
    """Index the texts with these numbers, which the batches hold in that order."""
    from purport.store import index  # It imports all of search, which most runs do without.

    with db.writing():
        vocabulary = spaces.settings(db).vocabulary
        index.add(db, numbers, (index.batch_of(each, vocabulary) for each in batches))


def rebuild(db: Database, settings: Settings, progress: Progress, model: Any = None) -> None:
    """Fit a new space to the texts and place them in it. Every text stays in its cluster.

    The user's own embeddings are used again, unless their own `model` is to make new ones.
    """
    with db.writing():
        found = dict(texts.scan(db))
        settings = replace(settings, masked=across.in_texts(db, settings.masked))
        if not found:
            _clear_derived(db)
            spaces.set_settings(db, settings)
            spaces.clear(db)
            return
        methods.check(settings)
        corpus = distinct(found.values())
        numbers = np.empty(len(found), np.int64)
        numbers[corpus.row] = list(found)
        if model is not None:
            every = distinct([*corpus.texts, *db.column("SELECT content FROM undone_texts")])
            embeddings.clear(db)
            embeddings.write(db, every.keys, from_encoder(model, every.texts, None, progress))
        elif not settings.supplied:
            embeddings.clear(db)
        own = embeddings.read(db, corpus.texts) if settings.supplied else None
        values = across.stored_values(db, settings.across, numbers) if settings.across else None
        batches = embed(corpus, settings, progress, Given(own, values))
        places, held = texts.places(db, numbers), batches.vectors
        _clear_derived(db)  # Only now, since a caller may go on without a model that is missing.
        db.set(dimensions=held.shape[1])
        spaces.write(db, batches.embedder)
        vectors.set_cells(db, numbers, vectors.write(db, numbers, held))
        build_index(db, batches, numbers)
        copies = documents.copies(db, numbers)
        _count(db, held, places, copies)
        for rows in blocks(len(places), vectors.BLOCK_ROWS):
            block = np.asarray(held[rows], np.float32)
            texts.set_places(db, assign.scored(db, block, places[rows], copies[rows]))
        passages.choose_main(db, numbers)
    db.encoder = db.encoder if model is None else model


def _clear_derived(db: Database) -> None:
    caches.clear(db)
    postings.clear(db)
    vectors.clear(db)
    clusters.clear_totals(db)
    db.set(documents_stamp=stamp())


def _count(db: Database, held: Floats, places: np.ndarray, copies: Ints) -> None:
    for rows in blocks(len(places), 4 * vectors.BLOCK_ROWS):
        clusters.count(db, places[rows], copies[rows], np.asarray(held[rows]))
