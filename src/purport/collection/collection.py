"""A collection, and the methods that change it: a thin front over the layers."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace as changed
from pathlib import Path
from typing import Any, Literal, NoReturn, Self

from purport._runtime.progress import Progress, reporting
from purport.clustering.detail import check_detail
from purport.collection import deferred as parts
from purport.collection import save
from purport.collection.browse import Offsets
from purport.collection.coverage import Coverage
from purport.collection.holder import Holder
from purport.collection.reading import ClusterRef, Reading
from purport.collection.rows import Rows, Texts, later_rows, listed_ids
from purport.files.tabular import Listing
from purport.settings import encoder_name, own_encoder
from purport.store import clusters, history
from purport.store.database import Database
from purport.store.documents import Id
from purport.store.history import Edit

_SAME: Any = object()


class Collection(Reading):
    """Documents in a tree of named clusters. Get one from `purport.cluster` or `purport.open`.

    Each change is one transaction, and an opened collection writes it to its file at once.
    Threads may share a collection. Wherever a method takes a `cluster`, that is the id or the name
    of a node of any depth, or a `Cluster`. `progress=True` shows long work. A function in its
    place is called with `(stage, done, total)`, and may raise to stop it, which changes nothing.
    """

    def __init__(self, source: parts.build.Fresh | Database) -> None:
        super().__init__(Holder(source))
        self._saved: set[str] = set()

    @contextmanager
    def transaction(self) -> Iterator[Self]:
        """A `with` block whose changes are all kept, or on any error none."""
        with self._store(indexed=True).writing():
            yield self

    def __len__(self) -> int:
        return self.rows

    def __repr__(self) -> str:
        return f"<Collection of {Coverage(self).headline()}>"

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
        if isinstance(self._holder.source, Database):
            self._holder.source.close()

    @property
    def outdated(self) -> bool:
        """Whether its file is from an earlier version, and will be updated by the first change."""
        return isinstance(self._holder.source, Database) and self._holder.source.outdated

    @property
    def unmet_seeds(self) -> list[str]:
        """The seeds that are no cluster's name. At first, those that the texts do not cover."""
        if isinstance(source := self._holder.source, Database):
            with source.reading():
                names = {node.name for node in clusters.read(source).values()}
        else:
            names = {each.name for each in source.clusters}
        return [seed for seed in self.settings.seeds if seed not in names]

    @property
    def history(self) -> Listing[Edit]:
        """The edits that can be undone. `undo` takes back the last."""
        with self._reading() as db:
            return Listing(history.listing(db, undone=False), key="edits", item_type=Edit)

    @property
    def undone(self) -> Listing[Edit]:
        """The edits that can be redone. `redo` brings back the last."""
        with self._reading() as db:
            return Listing(history.listing(db, undone=True), key="edits", item_type=Edit)

    def add(
        self,
        texts: Texts,
        ids: Iterable[Id] | None = None,
        replace: bool = False,
        *,
        repeats: Literal["keep", "skip"] | None = None,
        table: Any = None,
        embeddings: Any = None,
        progress: Progress | bool = False,
    ) -> parts.add.Added:
        """Place documents and keep them. Those of a new subject become a new cluster.

        A row is skipped unasked only if its id, a key or a run of distinctive rows proves that it
        is there already. `undo` takes an addition back, unless it replaced something.

        Parameters
        ----------
        texts : iterable of str, data frame, or what `files.read` gave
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
        progress : bool or callable, optional

        Returns
        -------
        Added

        Raises
        ------
        RepeatsError
            If rows are in doubt and `repeats` is not given.
        """
        rows = self._later_rows(texts, ids, table)
        with reporting(progress) as progress:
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
        return later_rows(texts, ids, table, self.text_columns, self.id_column)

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
        """Name a theme, a cluster or a subcluster.

        Parameters
        ----------
        cluster : int, str or Cluster
        name : str
            Up to 200 characters. No level may show one name twice.
        """
        parts.edit.rename(self._store(), cluster, name)

    def merge(
        self, clusters: Iterable[ClusterRef] | ClusterRef, *more: Any, name: str | None = None
    ) -> int:
        """Join nodes of one depth. Clusters stay together when all is clustered again.

        Parameters
        ----------
        clusters, *more : int, str or Cluster
            Two or more, one after another or in a list. After a list may come the name.
        name : str, optional
            By default, the names that you gave them, joined with those of any larger parts. If you
            gave none, an automatic one that is true of the largest parts.

        Returns
        -------
        int
            The id of the result, which is that of the first. It has the first one's parent, and
            all their children.
        """
        if isinstance(clusters, str) or not isinstance(clusters, Iterable):
            clusters = [clusters, *more]
        elif more:
            (name,) = more
        return parts.edit.merge(self._store(), list(clusters), name)

    def split(
        self,
        cluster: ClusterRef,
        k: int | None = None,
        *,
        force: bool = False,
        progress: Progress | bool = False,
    ) -> list[int]:
        """Divide a theme, a cluster or a subcluster, and its children with it.

        Parameters
        ----------
        cluster : int, str or Cluster
        k : int, optional
            The number of parts. By default it is chosen.
        force : bool
            Go ahead even if a subcluster that you named would be cut up.
        progress : bool or callable, optional

        Returns
        -------
        list of int
            The ids of the parts. The largest comes first, and keeps the id.

        Raises
        ------
        LossError
            Without `force`, if a name would go. Its `losses` say which.
        """
        with reporting(progress) as progress:
            return parts.split.split(self._store(), cluster, k, force, progress)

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
        with self._view(cluster) as view:
            return parts.edit.count_move(view, listed_ids(ids), cluster, at)

    def recluster(
        self,
        k: int | None = None,
        *,
        detail: str | None = None,
        force: bool = False,
        progress: Progress | bool = False,
    ) -> list[int]:
        """Draw the tree again, keeping your moves, merges and names; or change its level.

        Parameters
        ----------
        k : int, optional
            The number of clusters, besides that of the non-answers. By default it is chosen.
        detail : {"broad", "normal", "fine"}, optional
            In place of `k`: store the level that `labels` gives, and leave the tree as it is.
        force : bool
            Go ahead even if a name, move or merge cannot be kept.
        progress : bool or callable, optional

        Returns
        -------
        list of int
            The clusters' ids, the largest first.

        Raises
        ------
        LossError
            Without `force`, if something cannot be kept. Its `losses` say what.
        """
        check_detail(detail, k)
        with reporting(progress) as progress:
            if detail is None:
                return parts.recluster.recluster(self._store(), k, force, progress)
            parts.edit.set_detail(self._store(), detail)
            return [each.id for each in sorted(self.clusters, key=lambda each: -each.size)]

    def set_column(
        self, column: str, type: str | None = None, *, day_first: bool | None = None
    ) -> None:
        """Say what a column holds, in place of what was found. It is an edit.

        Parameters
        ----------
        column : str
        type : {"date", "number", "category", "choices", "id", "text"}, optional
        day_first : bool, optional
            Whether 03/04/2025 is 3 April.
        """
        with parts.subclusters.editing(db := self._store()):
            parts.columns.set_type(db, column, type, day_first)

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

    def refresh(self, encoder: Any = _SAME, *, progress: Progress | bool = False) -> None:
        """Analyse every text again, which learns the words added since. Clusters and edits stay.

        Parameters
        ----------
        encoder : str, path, None, or an object with `encode(texts)`, optional
            Change to this sentence model, or to none. Otherwise your own embeddings are kept.
        progress : bool or callable, optional
        """
        settings, model = self.settings, own_encoder(encoder)
        if encoder is not _SAME:
            name = encoder_name(encoder) if model is None else None
            settings = changed(settings, encoder=name, supplied=model is not None)
        db = self._store(indexed=True)
        with reporting(progress) as progress, parts.subclusters.editing(db):
            parts.build.rebuild(db, settings, progress, model)

    def save(self, path: str | os.PathLike[str], force: bool = False) -> None:
        """Write a copy to one file, whole or not at all.

        Parameters
        ----------
        path : str or path
        force : bool
            Overwrite any file. By default, only this collection's own earlier copy is.
        """
        save.save(self._store(indexed=True), Path(path), force, self._saved)
