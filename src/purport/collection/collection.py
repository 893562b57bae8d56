"""A thin front over the layers."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace as changed
from functools import partial
from pathlib import Path
from typing import Any, Literal, NoReturn, Self

import numpy as np

from purport import collection as parts
from purport._runtime.arrays import Floats, Ints
from purport._runtime.progress import Progress, silent
from purport._runtime.workers import working
from purport.collection import browse, frames, save
from purport.collection.browse import Cluster, ConceptCount, Contents, Offsets, Points
from purport.collection.rows import (
    Rows,
    Texts,
    checked_id,
    listed_ids,
    rows_of,
    with_memberships,
    with_results,
)
from purport.collection.units import Membership, Passage
from purport.files import Source, Table
from purport.files.parts import PATH
from purport.settings import Settings, encoder_name, own_encoder
from purport.store import clusters, documents, history
from purport.store.database import Database
from purport.store.documents import Document, Id
from purport.store.history import Edit

ClusterRef = int | str | Cluster
"""A cluster's id, its name, or the cluster itself."""
_SAME: Any = object()


def _some(within: Iterable[Id] | None) -> list[Id] | None:
    return None if within is None else listed_ids(within)


class Collection:
    """Documents in named clusters. Get one from `purport.cluster` or `purport.open`.

    Each change is one transaction, and an opened collection writes it to its file at once.
    Threads may share a collection. Wherever a method takes a `cluster`, that is a cluster's id,
    its name or a `Cluster`. `progress` is called with `(stage, done, total)`, and may raise to
    stop the work, which then changes nothing.
    """

    def __init__(self, source: parts.build.Fresh | Database) -> None:
        self._source = source
        self._index_later: Callable[[], None] | None = None
        self._lock = threading.RLock()
        self._saved: set[str] = set()

    def _store(self, indexed: bool = False) -> Database:
        """The store, built on first use, and its inverted lists on theirs."""
        if isinstance(self._source, Database) and not (indexed and self._index_later):
            return self._source
        with self._lock:
            if not isinstance(fresh := self._source, Database):
                db, batches = parts.build.build(fresh), fresh.grouping.batches
                self._index_later = partial(parts.build.build_index, db, batches, batches.order)
                self._source = db
            assert isinstance(self._source, Database)
            if indexed and self._index_later:
                self._index_later()
                self._index_later = None
            return self._source

    def _reading(self, indexed: bool = False) -> AbstractContextManager[Database]:
        return self._store(indexed).reading()

    @contextmanager
    def _contents(self) -> Iterator[Contents]:
        if isinstance(source := self._source, Database):
            with source.reading():
                yield browse.Stored(source)
        else:
            yield source

    @contextmanager
    def unchanged(self) -> Iterator[Self]:
        """A `with` block that holds off others' changes, so that several answers agree."""
        with self._reading(indexed=True):
            yield self

    @contextmanager
    def transaction(self) -> Iterator[Self]:
        """A `with` block whose changes are all kept, or on any error none."""
        with self._store(indexed=True).writing():
            yield self

    def __len__(self) -> int:
        with self._contents() as contents:
            return len(contents)

    def __repr__(self) -> str:
        return f"<Collection of {browse.headline(self)}>"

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
    def outdated(self) -> bool:
        """Whether its file is from an earlier version, and will be updated by the first change."""
        return isinstance(self._source, Database) and self._source.outdated

    @property
    def with_text(self) -> int:
        """The documents that have text, which shares are out of. `len` counts every row."""
        with self._contents() as contents:
            return contents.with_text

    @property
    def labels(self) -> Ints:
        """Each document's cluster, or its main one, or -1 if it has no text."""
        with self._contents() as contents:
            return contents.labels.copy()

    @property
    def scores(self) -> Floats:
        """How well each document fits its cluster, from 0 to 1, or NaN if it has no text."""
        with self._contents() as contents:
            return contents.scores

    @property
    def ids(self) -> list[Id]:
        """Each document's id."""
        with self._contents() as contents:
            return list(contents.ids)

    @property
    def clusters(self) -> list[Cluster]:
        """The clusters in order of id. At first that is by size; after an edit, ids have gaps."""
        with self._contents() as contents:
            return list(contents.clusters)

    @property
    def themes(self) -> list[Cluster]:
        """The clusters' parents. There are none where the clusters are few."""
        with self._reading() as db:
            return browse.listing(db, themes=True)

    @property
    def columns(self) -> list[str]:
        """The names of the documents' columns."""
        with self._contents() as contents:
            return list(contents.layout.columns)

    @property
    def text_columns(self) -> list[str]:
        """The columns that the first documents' texts came from."""
        with self._contents() as contents:
            return list(contents.layout.text_columns)

    @property
    def id_column(self) -> str | None:
        """The column that holds the ids, if one does."""
        with self._contents() as contents:
            return contents.layout.id_column

    @property
    def unit(self) -> str:
        """What is clustered: "document", "paragraph" or "sentence"."""
        with self._contents() as contents:
            return contents.layout.unit

    @property
    def settings(self) -> Settings:
        """The options that it was clustered with."""
        with self._contents() as contents:
            return contents.settings

    @property
    def detail(self) -> str | None:
        """The level that the clusters were last drawn at, or None if k or a threshold set it."""
        with self._reading() as db:
            detail: str | None = db.get("detail")
            return detail

    @property
    def no_answer(self) -> int | None:
        """The id of the cluster of non-answers, which `k` leaves out, if there is one."""
        with self._reading() as db:
            return clusters.no_answer(db)

    @property
    def unmet_seeds(self) -> list[str]:
        """The seeds that are no cluster's name. At first, those that the texts do not bear out."""
        names = {each.name for each in self.clusters}
        return [seed for seed in self.settings.seeds if seed not in names]

    @property
    def history(self) -> list[Edit]:
        """The edits that can be undone. `undo` takes back the last."""
        with self._reading() as db:
            return history.listing(db, undone=False)

    @property
    def undone(self) -> list[Edit]:
        """The edits that can be redone. `redo` brings back the last."""
        with self._reading() as db:
            return history.listing(db, undone=True)

    @property
    def revision(self) -> str:
        """A mark that differs after every change, whoever made it."""
        with self._reading() as db:
            return db.get("revision")

    def assign(self, texts: Texts, *, embeddings: Any = None) -> Ints:
        """Find the cluster that each text belongs in. Nothing is changed.

        Parameters
        ----------
        texts : iterable of str, or what `files.read` gave
        embeddings : matrix, optional
            A row for each text, for a collection that was made with your own.

        Returns
        -------
        ndarray of int
            A cluster's id for each text, or -1 if it is empty or missing.
        """
        return self.place(texts, embeddings=embeddings)[0]

    def place(
        self, texts: Texts, *, embeddings: Any = None, progress: Progress = silent
    ) -> tuple[Ints, Floats]:
        """`assign`, with each text's score too.

        Parameters
        ----------
        texts : iterable of str, or what `files.read` gave
        embeddings : matrix, optional
            A row for each text, for a collection that was made with your own.
        progress : callable, optional

        Returns
        -------
        labels, scores : ndarray
        """
        units, members = parts.assign.assign(
            self._store(), rows_of(texts).texts, progress, embeddings
        )
        main = units.main(members)
        return main["cluster"], main["score"].astype(float)

    def place_table(
        self, source: Source, wide: bool = False, *, progress: Progress = silent
    ) -> Table:
        """`place` for the rows of a file, which come back with the columns of `to_table`.

        Parameters
        ----------
        source : what `files.read` gave
        wide : bool
            Add a 0 or 1 column for each cluster.
        progress : callable, optional

        Returns
        -------
        files.Table
        """
        units, members = parts.assign.assign(self._store(), source.texts, progress)
        main, names = units.main(members), {each.id: each.name for each in self.clusters}
        table = with_results(source.table, main["cluster"], main["score"], names)
        return with_memberships(table, members, names, self.unit != "document", wide)

    def add(
        self,
        texts: Texts,
        ids: Iterable[Id] | None = None,
        replace: bool = False,
        *,
        repeats: Literal["keep", "skip"] | None = None,
        table: Any = None,
        embeddings: Any = None,
        progress: Progress = silent,
    ) -> parts.add.Added:
        """Place documents and keep them. Those of a new subject become a new cluster.

        A row is skipped unasked only if its id, a key or a run of distinctive rows proves that it
        is there already. `undo` takes an addition back, unless it replaced something.

        Parameters
        ----------
        texts : iterable of str, or what `files.read` gave
        ids : iterable of int or str, optional
            By default, those in the collection's id column, the labels of a pandas index, or else
            new ones.
        replace : bool
            Update the documents that are there already. They keep the columns that `table` lacks.
            What is overwritten is gone for good, and earlier edits can no longer be undone.
        repeats : {"keep", "skip"}, optional
            "skip" skips every row that equals one of the collection's in every cell. "keep" adds
            the rows that are in doubt, or whose ids start again.
        table : data frame or mapping, optional
            The documents' other columns.
        embeddings : matrix, optional
            A row for each text, for a collection that was made with your own.
        progress : callable, optional

        Returns
        -------
        Added

        Raises
        ------
        RepeatsError
            If rows are in doubt and `repeats` is not given.
        """
        rows = self._later_rows(texts, ids, table)
        return parts.add.add(self._store(replace), rows, replace, repeats, progress, embeddings)

    def overlap(
        self, texts: Texts, ids: Iterable[Id] | None = None, *, table: Any = None
    ) -> parts.overlap.Overlap:
        """Count the rows that `add` would skip or ask about. Nothing is changed.

        Parameters
        ----------
        texts, ids, table
            As for `add`.

        Returns
        -------
        Overlap
        """
        with self._reading() as db:
            return parts.add.overlap(db, self._later_rows(texts, ids, table))

    def _later_rows(self, texts: Texts, ids: Iterable[Id] | None, table: Any) -> Rows:
        if isinstance(texts, Source) and ids is None and self.id_column == PATH:
            texts = texts.among_files()
        return rows_of(texts, ids, table)

    def remove(self, ids: Id | Iterable[Id]) -> int:
        """Remove documents for good. Earlier edits can no longer be undone.

        Parameters
        ----------
        ids : an id, or several

        Returns
        -------
        int
            The documents removed.
        """
        return parts.remove.remove(self._store(indexed=True), listed_ids(ids))

    def rename(self, cluster: ClusterRef, name: str) -> None:
        """Name a cluster or a theme.

        Parameters
        ----------
        cluster : int, str or Cluster
        name : str
            Up to 200 characters. No two may have one name.
        """
        parts.edit.rename(self._store(), cluster, name)

    def merge(self, clusters: Iterable[ClusterRef], name: str | None = None) -> int:
        """Join clusters. They stay together when the collection is clustered again.

        Parameters
        ----------
        clusters : iterable of int, str or Cluster
            Two or more.
        name : str, optional
            By default, the names that you gave them, joined with those of any larger parts. If you
            gave none, an automatic one that is true of the largest parts.

        Returns
        -------
        int
            The id of the result, which is that of the first.
        """
        several = isinstance(clusters, Iterable) and not isinstance(clusters, str)
        return parts.edit.merge(self._store(), list(clusters) if several else [clusters], name)

    def split(
        self, cluster: ClusterRef, k: int | None = None, *, progress: Progress = silent
    ) -> list[int]:
        """Divide a cluster.

        Parameters
        ----------
        cluster : int, str or Cluster
        k : int, optional
            The number of parts. By default it is chosen.
        progress : callable, optional

        Returns
        -------
        list of int
            The ids of the parts. The largest comes first, and keeps the cluster's id.
        """
        return parts.split.split(self._store(), cluster, k, progress)

    def move(self, ids: Id | Iterable[Id], cluster: ClusterRef, *, at: Offsets = None) -> int:
        """Move documents, each with its `copies`, since identical texts share a cluster.

        Parameters
        ----------
        ids : an id, or several
        cluster : int, str or Cluster
            Where they go.
        at : int or sequence of int, optional
            Move only the passage at this offset in the document's text. Give one for each id.

        Returns
        -------
        int
            The documents that moved, or the passages, where those are the unit.
        """
        return parts.edit.move(self._store(), listed_ids(ids), cluster, at)

    def new_cluster(self, name: str, ids: Id | Iterable[Id], *, at: Offsets = None) -> int:
        """Start a cluster with these documents. Later documents like them will join it.

        Parameters
        ----------
        name : str
        ids, at
            As for `move`.

        Returns
        -------
        int
            Its id.
        """
        return parts.edit.new_cluster(self._store(), name, listed_ids(ids), at)

    def count_move(
        self, ids: Id | Iterable[Id], cluster: ClusterRef | None = None, *, at: Offsets = None
    ) -> parts.edit.MoveCount:
        """Count what `move` would take, or with no cluster `new_cluster`. Nothing is changed.

        Parameters
        ----------
        ids, cluster, at
            As for `move`.

        Returns
        -------
        MoveCount
        """
        with self._reading() as db:
            return parts.edit.count_move(db, listed_ids(ids), cluster, at)

    def copies(self, ids: Id | Iterable[Id]) -> list[Id]:
        """Find every document that has the text of one of these, or of one of their passages.

        Parameters
        ----------
        ids : an id, or several

        Returns
        -------
        list of ids
            These among them, if they have text.
        """
        with self._reading() as db:
            numbers = np.unique(documents.texts_of(db, documents.require(db, listed_ids(ids))[0]))
            return [id for _, id in documents.ids_of(db, numbers)]

    def recluster(
        self,
        k: int | None = None,
        *,
        detail: str | None = None,
        force: bool = False,
        progress: Progress = silent,
    ) -> list[int]:
        """Cluster all the documents again, keeping your moves, merges and names.

        Parameters
        ----------
        k : int, optional
            The number of clusters, besides that of the non-answers. By default it is chosen.
        detail : {"broad", "normal", "fine"}, optional
            In place of `k`: a few wide subjects, the level that fits best, or many narrow ones.
        force : bool
            Go ahead even if a name, move or merge cannot be kept.
        progress : callable, optional

        Returns
        -------
        list of int
            The clusters' ids, the largest first.

        Raises
        ------
        LossError
            Without `force`, if something cannot be kept. Its `losses` say what.
        """
        return parts.split.recluster(self._store(), k, force, progress, detail)

    def undo(self, number: int | None = None) -> Edit:
        """Take back the last edit in `history`.

        Parameters
        ----------
        number : int, optional
            That edit's number. If another has since become the last, nothing is undone.

        Returns
        -------
        Edit
        """
        return parts.undo.undo(self._store(indexed=True), number)

    def redo(self, number: int | None = None) -> Edit:
        """Bring back the last edit in `undone`.

        Parameters
        ----------
        number : int, optional
            That edit's number. If another has since become the last, nothing is redone.

        Returns
        -------
        Edit
        """
        return parts.undo.redo(self._store(indexed=True), number)

    def refresh(self, encoder: Any = _SAME, *, progress: Progress = silent) -> None:
        """Analyse every text again, which learns the words added since. Clusters and edits stay.

        Parameters
        ----------
        encoder : str, path, None, or an object with `encode(texts)`, optional
            Change to this sentence model, or to none. Otherwise your own embeddings are kept.
        progress : callable, optional
        """
        settings, model = self.settings, own_encoder(encoder)
        if encoder is not _SAME:
            name = encoder_name(encoder) if model is None else None
            settings = changed(settings, encoder=name, supplied=model is not None)
        parts.build.rebuild(self._store(indexed=True), settings, progress, model)

    def search(
        self,
        query: str,
        n: int = 10,
        cluster: ClusterRef | None = None,
        *,
        within: Iterable[Id] | None = None,
        copies: bool = True,
    ) -> list[parts.search.Hit]:
        """Find documents by their words and their meaning.

        Parameters
        ----------
        query : str
        n : int
            The most hits.
        cluster : int, str or Cluster, optional
            Search only this cluster or theme.
        within : iterable of ids, optional
            Search only these documents, as `select` gives them.
        copies : bool
            With False, documents with the same whole text are one hit, which counts its `copies`.

        Returns
        -------
        list of Hit
            The best first.
        """
        with self._reading(indexed=True) as db:
            return parts.search.search(db, query, n, cluster, _some(within), copies)

    def correction(self, query: str) -> str | None:
        """Give a query as `search` reads it, if that corrects a misspelt word.

        Parameters
        ----------
        query : str

        Returns
        -------
        str or None
        """
        with self._reading(indexed=True) as db:
            return parts.search.correction(db, query)

    def similar(self, id: Id, n: int = 10) -> list[parts.search.Hit]:
        """Find the documents most like one.

        Parameters
        ----------
        id : int or str
        n : int
            The most hits.

        Returns
        -------
        list of Hit
            The best first.
        """
        with self._reading(indexed=True) as db:
            return parts.search.similar(db, checked_id(id), n)

    def matches(self, text: str, n: int | None = None) -> list[parts.search.Match]:
        """Give the match list: the documents that share concepts with a text, and which.

        Parameters
        ----------
        text : str
        n : int, optional
            The most documents. By default, all.

        Returns
        -------
        list of Match
            The best first.
        """
        with self._reading(indexed=True) as db:
            return parts.search.matches(db, text, n)

    def statements(
        self,
        cluster: ClusterRef | None = None,
        n: int | None = None,
        *,
        who: str | None = None,
        did: str | None = None,
        what: str | None = None,
        denied: bool | None = None,
        workers: int | None = None,
        scheduler: Any = None,
        progress: Progress = silent,
    ) -> list[parts.statements.Statement]:
        """List what the documents say. The first call labels their sentences, and keeps that.

        Parameters
        ----------
        cluster : int, str or Cluster, optional
            Only this cluster or theme.
        n : int, optional
            The most to give. By default, all.
        who, did, what : str, optional
            Words for who acts, the verb, and what is acted on. A word matches by its root, its
            synonyms and its kinds. With any of these, single matches are given too.
        denied : bool, optional
            Only what is said not to be so, or with False to be so.
        workers, scheduler : optional
            Share the labelling among Dask workers, as for `purport.cluster`.
        progress : callable, optional

        Returns
        -------
        list of Statement
            The largest first.
        """
        labelling = partial(working, progress, workers, scheduler)
        roles = (who, did, what)
        return parts.statements.statements(self._store(), cluster, n, roles, denied, labelling)

    def explain(
        self, id: Id, other: Id | None = None, *, at: int | None = None
    ) -> parts.explain.Explanation:
        """Say why a document is in its cluster, or what it shares with another.

        Parameters
        ----------
        id : int or str
        other : int or str, optional
            The document to compare it with.
        at : int, optional
            Where passages are the unit, explain the one at this offset, not the main one.

        Returns
        -------
        Explanation
            It prints as prose.
        """
        with self._reading(indexed=True) as db:
            return parts.explain.explain(
                db, checked_id(id), None if other is None else checked_id(other), at
            )

    def cluster(self, cluster: ClusterRef) -> Cluster:
        """Look up one cluster or theme.

        Parameters
        ----------
        cluster : int, str or Cluster

        Returns
        -------
        Cluster
        """
        with self._reading() as db:
            node = clusters.find(clusters.read(db), cluster, themes=True)
            return browse.summaries(db, [node.id])[0]

    def documents(
        self,
        cluster: ClusterRef | None = None,
        start: int = 0,
        n: int | None = None,
        *,
        within: Iterable[Id] | None = None,
    ) -> list[Document]:
        """List the documents of a cluster or theme, typical first, or else all, in order.

        Parameters
        ----------
        cluster : int, str or Cluster, optional
        start : int
            How many to pass over.
        n : int, optional
            The most to give. By default, all.
        within : iterable of ids, optional
            List only those of these documents that have text.

        Returns
        -------
        list of Document
        """
        with self._reading() as db:
            return browse.page(db, cluster, start, n, _some(within))

    def passages(
        self,
        cluster: ClusterRef,
        start: int = 0,
        n: int | None = None,
        *,
        within: Iterable[Id] | None = None,
    ) -> list[Passage]:
        """List every passage of a cluster or theme, typical first. A whole document is one.

        Parameters
        ----------
        cluster, start, n, within
            As for `documents`.

        Returns
        -------
        list of Passage
        """
        with self._reading() as db:
            return browse.passage_page(db, cluster, start, n, _some(within))

    def sizes(
        self, within: Iterable[Id] | None = None, *, passages: bool = False
    ) -> dict[int, int]:
        """Count the documents of each cluster and theme.

        Parameters
        ----------
        within : iterable of ids, optional
            Count only these documents, as `select` gives them.
        passages : bool
            Count their passages instead.

        Returns
        -------
        dict
            A count for each cluster's and theme's id.
        """
        with self._reading() as db:
            return browse.sizes(db, _some(within), passages)

    def document(self, id: Id) -> Document:
        """Look up one document.

        Parameters
        ----------
        id : int or str

        Returns
        -------
        Document
        """
        with self._reading() as db:
            return documents.get(db, checked_id(id))

    def memberships(self, id: Id) -> list[Membership]:
        """List the clusters that a document is in, one for each of its passages.

        Parameters
        ----------
        id : int or str

        Returns
        -------
        list of Membership
            In the text's order. A whole document has one, and one with no text has none.
        """
        with self._reading() as db:
            return browse.memberships(db, checked_id(id))

    def marks(self, id: Id) -> parts.annotations.Marks:
        """Find a document's sentences, roles and concepts, as places in its text.

        Parameters
        ----------
        id : int or str

        Returns
        -------
        Marks
        """
        with self._reading(indexed=True) as db:
            return parts.annotations.document_marks(db, checked_id(id))

    def concepts(self, cluster: ClusterRef) -> list[ConceptCount]:
        """Count the documents that hold each key concept of a cluster or theme.

        Parameters
        ----------
        cluster : int, str or Cluster

        Returns
        -------
        list of ConceptCount
            The commonest first.
        """
        with self._reading(indexed=True) as db:
            return browse.concept_counts(db, cluster)

    def breakdown(
        self, column: str, cluster: ClusterRef | None = None, *, within: Iterable[Id] | None = None
    ) -> dict[str, int]:
        """Count the documents that have text by the values of a column.

        Parameters
        ----------
        column : str
            Its values are folded by case and outer spaces. Numbers and dates are cut into ranges.
        cluster : int, str or Cluster, optional
            Count only this cluster or theme.
        within : iterable of ids, optional
            Count only these documents, such as those from `select`.

        Returns
        -------
        dict
            Each value's count, the largest first. An empty cell is "".
        """
        with parts.columns.reading(self._store()) as db:
            members = browse.members_of(db, within)
            if cluster is not None:
                members = members[np.isin(members["cluster"], browse.leaves(db, cluster))]
            return parts.columns.breakdown(db, column, np.unique(members["row"]))

    def trends(
        self,
        date: str | None = None,
        per: str | None = None,
        *,
        of: str = "clusters",
        cluster: ClusterRef | None = None,
        day_first: bool | None = None,
        progress: Progress = silent,
    ) -> parts.trends.Trends:
        """Count each cluster by calendar period, and test whether its share is changing.

        Parameters
        ----------
        date : str, optional
            The column of dates. It may be left out if there is only one.
        per : {"day", "week", "month", "quarter", "year"}, optional
            By default it is chosen from the span of the dates.
        of : {"clusters", "statements", "tone"}
            What is counted.
        cluster : int, str or Cluster, optional
            Give only this cluster or theme, or its statements, or the tone of its documents.
        day_first : bool, optional
            Whether 03/04/2025 is 3 April. It is needed only if the column does not show that.
        progress : callable, optional

        Returns
        -------
        Trends
            A list with a `Trend` for each. Its `findings` are those that have a direction, and its
            `notes` tell of documents that were left out.
        """
        return parts.trends.trends(self._store(), date, per, of, cluster, day_first, progress)

    def differences(
        self,
        column: str,
        cluster: ClusterRef | None = None,
        *,
        of: str = "clusters",
        day_first: bool | None = None,
        progress: Progress = silent,
    ) -> list[parts.trends.Difference]:
        """Find the clusters that are commoner with some value of a column than chance explains.

        Parameters
        ----------
        column : str
            Its values are folded by case and outer spaces. Numbers and dates are cut into ranges.
        cluster, of, day_first, progress
            As for `trends`.

        Returns
        -------
        list of Difference
            The greatest lift first. Each prints as a sentence.
        """
        return parts.trends.differences(self._store(), column, of, cluster, day_first, progress)

    def crosstab(
        self,
        column: str,
        cluster: ClusterRef | None = None,
        *,
        of: str = "clusters",
        most: int | None = None,
        day_first: bool | None = None,
        progress: Progress = silent,
    ) -> parts.trends.Crosstab:
        """Count the documents of each cluster by each value of a column, as for a heat map.

        Parameters
        ----------
        column : str
            As for `differences`.
        cluster, of, day_first, progress
            As for `trends`.
        most : int, optional
            Give only this many values, the commonest. By default, all.

        Returns
        -------
        Crosstab
        """
        return parts.trends.crosstab(self._store(), column, of, cluster, most, day_first, progress)

    def select(
        self,
        where: Mapping[str, Any] | str | Iterable[Mapping[str, Any] | str] | None = None,
        *,
        date: str | None = None,
        since: Any = None,
        until: Any = None,
        day_first: bool | None = None,
    ) -> list[Id]:
        """Find the documents that have text, and these values and dates.

        Parameters
        ----------
        where : mapping, str or list of those, optional
            For each column, a value or a list of them, in any case. A range is named as
            `crosstab` names it, and an empty cell is "". Or conditions, such as "rating<=2".
        date : str, optional
            The column of dates. It may be left out if there is only one.
        since, until : date or str, optional
            The first and the last day or period to include, such as "2025-03-15" or "2025-Q2".
        day_first : bool, optional
            As for `trends`.

        Returns
        -------
        list of ids
            In the documents' order.
        """
        with parts.columns.reading(self._store()) as db:
            chosen = parts.columns.matching(db, where, date, since, until, day_first)[0]
            rows = np.intersect1d(np.flatnonzero(chosen), parts.columns.rows_with_text(db))
            return list(map(browse.ids(db).__getitem__, rows.tolist()))

    @property
    def date_columns(self) -> list[str]:
        """The columns that hold dates."""
        with parts.columns.reading(self._store()) as db:
            return parts.columns.date_columns(db)

    @property
    def column_types(self) -> dict[str, parts.columns.ColumnType]:
        """Each column's type: its `kind`, and for dates `day_first`."""
        with parts.columns.reading(self._store()) as db:
            return parts.columns.types(db)

    def set_column(
        self, column: str, type: str | None = None, *, day_first: bool | None = None
    ) -> None:
        """Set how a column is read. It is kept with the collection, and can be undone.

        Parameters
        ----------
        column : str
        type : {"date", "number", "category", "choices", "id", "text"}, optional
        day_first : bool, optional
            The order of dates such as 03/04/2025.
        """
        parts.columns.set_type(self._store(), column, type, day_first)

    def duplicates(self, *, progress: Progress = silent) -> list[tuple[Id, ...]]:
        """Find the documents that say the same thing in the same words, or nearly.

        A denial, or swapped roles, is no duplicate.

        Parameters
        ----------
        progress : callable, optional

        Returns
        -------
        list of tuple of ids
            The largest group first, and each in the documents' order.
        """
        return parts.duplicates.duplicates(self._store(), progress)

    def points(self, most: int | None = None) -> Points:
        """Give the vectors, ids and labels of the documents that have text.

        Parameters
        ----------
        most : int, optional
            Give a fixed random sample of this size. By default, all.

        Returns
        -------
        Points
        """
        with self._reading() as db:
            return browse.points(db, most)

    def to_table(self, ids: bool = False, wide: bool = False) -> Table:
        """Give every row as it came, with `cluster`, `cluster_name` and `score`.

        Where passages are the unit, those are of its main cluster, and `clusters` names them all.

        Parameters
        ----------
        ids : bool
            Add a first column, `document_id`.
        wide : bool
            Add a 0 or 1 column for each cluster.

        Returns
        -------
        files.Table
        """
        with self._contents() as contents:
            return browse.results(contents, ids, wide)

    def codebook(self) -> Table:
        """Give the clusters as a code book, with `code`, `description` and `example`.

        Returns
        -------
        files.Table
            Several rows for each cluster, to edit and to classify later documents by.
        """
        with self._reading() as db:
            return browse.codebook(db)

    def to_frame(self) -> Any:
        """`to_table` as a pandas data frame, with the index that the texts came with."""
        with self._contents() as contents:
            table = browse.results(contents, False)
            cluster = table.result_columns()[-3]
            return frames.to_frame(table, cluster, contents.frame_index, contents.layout.index)

    def findings(
        self,
        *,
        date: str | None = None,
        by: str | Iterable[str] | None = None,
        day_first: bool | None = None,
        progress: Progress = silent,
    ) -> parts.findings.Findings:
        """Tell the largest subjects, what rose and fell, and what differs, each with a quote.

        In a large collection, statements are counted in a sample, and the `notes` say so.

        Parameters
        ----------
        date : str, optional
            The column of dates. Without it, no changes are sought.
        by : str or iterable of str, optional
            The columns whose values are compared.
        day_first : bool, optional
            As for `trends`.
        progress : callable, optional

        Returns
        -------
        Findings
        """
        return parts.findings.findings(self._store(), date, by, day_first, progress)

    def report(
        self,
        path: str | os.PathLike[str],
        *,
        date: str | None = None,
        by: str | Iterable[str] | None = None,
        day_first: bool | None = None,
        title: str | None = None,
        progress: Progress = silent,
    ) -> None:
        """Write one HTML file, whole or not at all, with the findings and their evidence.

        Parameters
        ----------
        path : str or path
            It ends in .html or .htm. A file that is there is replaced.
        date, by, day_first, progress
            As for `findings`. The report holds no column but these.
        title : str, optional
            Its heading. By default, the name of the collection's file.
        """
        from purport import report

        report.write(
            self, path, date=date, by=by, day_first=day_first, title=title, progress=progress
        )

    def save(self, path: str | os.PathLike[str], force: bool = False) -> None:
        """Write a copy to one file, whole or not at all.

        Parameters
        ----------
        path : str or path
        force : bool
            Overwrite any file. By default, only this collection's own earlier copy is.
        """
        save.save(self._store(indexed=True), Path(path), force, self._saved)
