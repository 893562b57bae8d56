"""A thin front over the layers."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace as changed
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, Self

import numpy as np

from purport import collection as parts
from purport._runtime.arrays import Floats, Ints
from purport._runtime.progress import Progress, silent
from purport.collection import browse, layout, save
from purport.collection.browse import Cluster, ConceptCount, Points
from purport.collection.rows import Texts, checked_id, listed_ids, rows_of, with_first, with_results
from purport.concepts.distinct import distinct
from purport.errors import PurportError
from purport.files import Table
from purport.files.table import fold, free_name
from purport.settings import Settings, encoder_name
from purport.store import clusters, documents, texts
from purport.store.clusters import Edit
from purport.store.database import Database
from purport.store.documents import Document, Id

if TYPE_CHECKING:
    from purport.pipeline.run import Grouping

ClusterRef = int | str | Cluster
"""A cluster's id, its name, or the cluster itself."""
_SAME: Any = object()


class Collection:
    """Documents in named clusters. Get one from `purport.cluster` or `purport.open`.

    Each change is one transaction, and an opened collection writes it to its file at once.
    Threads may share a collection.
    """

    def __init__(self, source: parts.build.Fresh | Database) -> None:
        self._source = source
        self._unindexed: Grouping | None = None
        self._lock = threading.RLock()
        self._saved: set[str] = set()

    @property
    def _fresh(self) -> parts.build.Fresh | None:
        """The clustering, until there is a store."""
        source = self._source
        return None if isinstance(source, Database) else source

    def _store(self, indexed: bool = False) -> Database:
        """The store, built on first use, and its inverted lists on theirs."""
        if isinstance(self._source, Database) and not (indexed and self._unindexed):
            return self._source
        with self._lock:
            if fresh := self._fresh:
                db = parts.build.build(fresh)
                self._unindexed = fresh.grouping
                self._source = db
            assert isinstance(self._source, Database)
            if indexed and self._unindexed:
                parts.build.build_index(self._source, self._unindexed)
                self._unindexed = None
            return self._source

    def _reading(self, indexed: bool = False) -> AbstractContextManager[Database]:
        return self._store(indexed).reading()

    @contextmanager
    def unchanged(self) -> Iterator[Self]:
        """Hold off other threads' and processes' changes, so that several answers agree."""
        with self._reading(indexed=True):
            yield self

    def __len__(self) -> int:
        if fresh := self._fresh:
            return len(fresh.labels)
        with self._reading() as db:
            return documents.total(db)

    def __repr__(self) -> str:
        return f"<Collection of {len(self):,} documents in {len(self.clusters):,} clusters>"

    def _repr_html_(self) -> str:
        from purport import report

        return report.summary_html(self)

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "A collection is not pickled or copied. Write it with `save(path)`, and read it with "
            "`purport.open(path)`."
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the file. Nothing is lost if this is never called."""
        if isinstance(self._source, Database):
            self._source.close()

    @property
    def path(self) -> Path | None:
        """The file that it was opened from."""
        return self._source.path if isinstance(self._source, Database) else None

    @property
    def labels(self) -> Ints:
        """Each document's cluster, or -1 if it has no text."""
        if fresh := self._fresh:
            return fresh.labels.copy()
        with self._reading() as db:
            return browse.places(db)["cluster"].copy()

    @property
    def scores(self) -> Floats:
        """How well each document fits its cluster, from 0 to 1, or NaN if it has no text."""
        if fresh := self._fresh:
            return fresh.grouping.distinct.spread(fresh.grouping.scores, np.nan)
        with self._reading() as db:
            found = browse.places(db)
        return np.where(found["number"] < 0, np.nan, found["score"].astype(float))

    @property
    def ids(self) -> list[Id]:
        if fresh := self._fresh:
            return list(fresh.rows.ids or ())
        with self._reading() as db:
            return list(browse.ids(db))

    @property
    def clusters(self) -> list[Cluster]:
        """In order of id. At first that is by size; after an edit, ids may have gaps."""
        if fresh := self._fresh:
            return list(fresh.clusters)
        with self._reading() as db:
            return browse.listing(db, themes=False)

    @property
    def themes(self) -> list[Cluster]:
        """The clusters' parents. There are none where the clusters are few."""
        with self._reading() as db:
            return browse.listing(db, themes=True)

    @property
    def columns(self) -> list[str]:
        with self._reading() as db:
            return layout.read(db).columns

    @property
    def text_columns(self) -> list[str]:
        with self._reading() as db:
            return layout.read(db).text_columns

    @property
    def id_column(self) -> str | None:
        with self._reading() as db:
            return layout.read(db).id_column

    @property
    def settings(self) -> Settings:
        from purport.store import spaces

        with self._reading() as db:
            return spaces.settings(db)

    @property
    def history(self) -> list[Edit]:
        """The edits that can be undone. `undo` takes back the last."""
        with self._reading() as db:
            return clusters.history(db)

    @property
    def revision(self) -> str:
        """A mark that differs after every change, whoever made it."""
        with self._reading() as db:
            return db.get("revision")

    def assign(self, texts: Texts) -> Ints:
        """The cluster that each text belongs in. Nothing is changed."""
        return self.place(texts)[0]

    def place(self, texts: Texts, *, progress: Progress = silent) -> tuple[Ints, Floats]:
        """`assign`, with each text's score too."""
        return parts.assign.assign(self._store(), distinct(rows_of(texts).texts), progress)

    def add(
        self,
        texts: Texts,
        ids: Iterable[Id] | None = None,
        replace: bool = False,
        *,
        table: Any = None,
        progress: Progress = silent,
    ) -> parts.add.Added:
        """Place documents and keep them. Those of a new theme become a new cluster."""
        return parts.add.add(self._store(replace), rows_of(texts, ids, table), replace, progress)

    def remove(self, ids: Id | Iterable[Id]) -> int:
        """Remove documents for good, and say how many. Earlier edits can no longer be undone."""
        return parts.remove.remove(self._store(indexed=True), listed_ids(ids))

    def rename(self, cluster: ClusterRef, name: str) -> None:
        parts.edit.rename(self._store(), cluster, name)

    def merge(self, clusters: Iterable[ClusterRef], name: str | None = None) -> int:
        """Join clusters under the id of the first, which is returned."""
        several = isinstance(clusters, Iterable) and not isinstance(clusters, str)
        return parts.edit.merge(self._store(), list(clusters) if several else [clusters], name)

    def split(self, cluster: ClusterRef, k: int | None = None) -> list[int]:
        """Divide a cluster, and give the ids of its parts. The largest keeps its id."""
        return parts.split.split(self._store(), cluster, k)

    def move(self, ids: Id | Iterable[Id], cluster: ClusterRef) -> int:
        """Move documents, each with any copies of its text, and say how many moved."""
        return parts.edit.move(self._store(), listed_ids(ids), cluster)

    def recluster(self, k: int | None = None) -> list[int]:
        """Cluster all the documents again, from their stored vectors. It can be undone."""
        return parts.split.recluster(self._store(), k)

    def undo(self) -> Edit:
        return parts.edit.undo(self._store())

    def refresh(
        self, encoder: str | os.PathLike[str] | None = _SAME, *, progress: Progress = silent
    ) -> None:
        """Analyse every text again with today's models, and keep the clusters and edits."""
        settings = self.settings
        if encoder is not _SAME:
            settings = changed(settings, encoder=encoder_name(encoder))
        parts.build.refresh(self._store(indexed=True), settings, progress)

    def search(
        self, query: str, n: int = 10, cluster: ClusterRef | None = None
    ) -> list[parts.search.Hit]:
        with self._reading(indexed=True) as db:
            return parts.search.search(db, query, n, cluster)

    def similar(self, id: Id, n: int = 10) -> list[parts.search.Hit]:
        with self._reading(indexed=True) as db:
            return parts.search.similar(db, checked_id(id), n)

    def matches(self, text: str, n: int | None = None) -> list[parts.search.Match]:
        """The match list: the documents that share concepts with a text, and which, best first."""
        with self._reading(indexed=True) as db:
            return parts.search.matches(db, text, n)

    def explain(self, id: Id, other: Id | None = None) -> parts.explain.Explanation:
        """Why a document is in its cluster, or what it shares with another. It can be printed."""
        with self._reading(indexed=True) as db:
            return parts.explain.explain(
                db, checked_id(id), None if other is None else checked_id(other)
            )

    def cluster(self, cluster: ClusterRef) -> Cluster:
        """One cluster or theme."""
        with self._reading() as db:
            node = clusters.find(clusters.read(db), cluster, themes=True)
            return browse.summaries(db, [node.id])[0]

    def documents(
        self, cluster: ClusterRef | None = None, start: int = 0, n: int | None = None
    ) -> list[Document]:
        """Those of a cluster or theme, typical first, or else all, in order."""
        with self._reading() as db:
            return browse.page(db, cluster, start, n)

    def document(self, id: Id) -> Document:
        with self._reading() as db:
            return documents.get(db, checked_id(id))

    def marks(self, id: Id) -> parts.annotations.Marks:
        """A document's sentences, roles and concepts, as places in its text."""
        with self._reading(indexed=True) as db:
            contents = texts.contents(db, np.array([parts.search.text_of(db, checked_id(id))]))
            return parts.annotations.marks(db, parts.assign.embedded(db, contents))

    def concepts(self, cluster: ClusterRef) -> list[ConceptCount]:
        """A cluster's or theme's key concepts with the documents that hold each, the most first."""
        with self._reading(indexed=True) as db:
            return browse.concept_counts(db, cluster)

    def breakdown(self, column: str, cluster: ClusterRef | None = None) -> dict[str, int]:
        """The documents with each value of a column, the most first. An empty cell is ""."""
        with self._reading() as db:
            return browse.breakdown(db, column, cluster)

    def points(self, most: int | None = None) -> Points:
        """The documents' vectors, ids and labels: all, or a fixed random sample of `most`."""
        with self._reading() as db:
            return browse.points(db, most)

    def to_table(self, ids: bool = False) -> Table:
        """Every row as it came, with `cluster`, `cluster_name`, `score`, and if asked, its id."""
        if fresh := self._fresh:
            return self._with_results(fresh.rows.table, ids)
        with self._reading() as db:
            return self._with_results(layout.table(db), ids)

    def _with_results(self, table: Table, ids: bool) -> Table:
        if ids:
            name = free_name("document_id", set(map(fold, table.columns)))
            table = with_first(table, name, self.ids)
        names = {each.id: each.name for each in self.clusters}
        return with_results(table, self.labels, self.scores, names)

    def to_frame(self) -> Any:
        """`to_table` as a pandas data frame."""
        try:
            pandas = import_module("pandas")
        except ImportError as error:
            raise PurportError("to_frame needs pandas: `pip install pandas`.") from error
        columns = self.to_table().columns
        cluster = list(columns)[-3]
        return pandas.DataFrame(columns).astype({cluster: "Int64"})

    def report(self, path: str | os.PathLike[str]) -> None:
        """Write one HTML file with the themes, charts, map and examples."""
        from purport import report

        report.write(self, path)

    def save(self, path: str | os.PathLike[str], force: bool = False) -> None:
        """Write a copy to one file. Without `force`, it overwrites only its own earlier copy."""
        save.save(self._store(indexed=True), Path(path), force, self._saved)
