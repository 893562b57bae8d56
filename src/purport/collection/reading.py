"""What can be read of a collection, or of a selection of it: a thin front over the layers."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport._runtime.progress import Progress, reporting
from purport.clustering.detail import check_detail
from purport.collection import browse, frames
from purport.collection import deferred as parts
from purport.collection.browse import Cluster, ConceptCount, Points
from purport.collection.contents import Contents, Stored, results
from purport.collection.holder import Holder
from purport.collection.results import Documents, Hits, Named
from purport.collection.rows import (
    Texts,
    checked_id,
    later_texts,
    listed_ids,
    with_memberships,
    with_results,
)
from purport.collection.units import Membership, Passage
from purport.collection.view import Scope, View, Where, Within
from purport.files import Source, Table
from purport.files.tabular import Counts, Listing
from purport.settings import Settings
from purport.store import clusters, documents
from purport.store.database import Database
from purport.store.documents import Document, Id

ClusterRef = int | str | Cluster
"""The id or the name of a theme, a cluster or a subcluster, or that node itself."""


class Reading:
    """The methods that change nothing. Each counts only this object's rows, at its level.

    Wherever a method takes a `cluster`, that is the id or the name of a node of any depth, or a
    `Cluster`. `progress=True` shows long work on standard error. A function in its place is called
    with `(stage, done, total)`, and may raise to stop the work. Each result has `to_table()`,
    `to_frame()` and `to_dict()`.
    """

    def __init__(self, holder: Holder, scope: Scope | None = None) -> None:
        self._holder, self._scope = holder, scope or Scope()

    def _store(self, indexed: bool = False) -> Database:
        return self._holder.store(indexed)

    def _reading(self, indexed: bool = False) -> AbstractContextManager[Database]:
        return self._store(indexed).reading()

    @contextmanager
    def _view(
        self,
        cluster: object = None,
        within: Within = None,
        indexed: bool = False,
        fine: bool = False,
    ) -> Iterator[View]:
        """Subclusters are drawn first if they are asked for, or if `cluster` could only be one."""
        db, scope = self._store(indexed), self._scope
        with ExitStack() as stack:
            stack.enter_context(db.reading())
            fine |= scope.detail == "fine"
            if not db.get("subdivided") and (
                fine or (cluster is not None and not clusters.read(db).named(cluster))
            ):
                stack.close()
                db = stack.enter_context(parts.subclusters.with_subclusters(db).reading())
            view = View(db, scope)
            chosen = within._scope if isinstance(within, Selection) else within
            yield view if within is None else View(db, parts.selection.within(view, chosen))

    @contextmanager
    def _contents(self) -> Iterator[Contents]:
        if not isinstance(source := self._holder.source, Database):
            yield source
        else:
            with self._view() as view:
                yield Stored(view)

    def _placed(
        self, texts: list[str | None], progress: Progress, embeddings: Any = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The members of these documents at this level, and the main one of each."""
        with self._view() as view:
            db = view.db
        units, places = parts.assign.assign(db, texts, progress, embeddings)
        with self._view() as view:
            return units.shown(places, *view.placed(places))

    @contextmanager
    def unchanged(self) -> Iterator[Self]:
        """A `with` block that holds off others' changes, so that several answers agree."""
        if self._scope.detail == "fine":  # Inside the block, the file could not keep them.
            parts.subclusters.with_subclusters(self._store())
        with self._reading(indexed=True):
            yield self

    def _repr_html_(self) -> str:
        from purport import report

        return report.summary_html(self)

    @property
    def path(self) -> Path | None:
        """The file that it was opened from."""
        source = self._holder.source
        return source.path if isinstance(source, Database) else None

    @property
    def rows(self) -> int:
        """The number of rows, with or without text."""
        with self._contents() as contents:
            return len(contents)

    @property
    def with_text(self) -> int:
        """The documents that have text, which shares are out of. `rows` counts every row."""
        with self._contents() as contents:
            return contents.with_text

    @property
    def conditions(self) -> tuple[str, ...]:
        """What chose these rows, in words. A whole collection has none."""
        return self._scope.conditions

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
    def clusters(self) -> Listing[Cluster]:
        """The nodes of this level, in order of id. At first that is by size."""
        with self._contents() as contents:
            return browse.as_listing("clusters", contents.clusters)

    @property
    def themes(self) -> Listing[Cluster]:
        """The parents of `clusters`. There are none at the broad level, or with few clusters."""
        with self._view() as view:
            return browse.as_listing("themes", browse.parents(view))

    @property
    def subclusters(self) -> Listing[Cluster]:
        """The deepest nodes of the tree. They are drawn when they are first needed."""
        with self._view(fine=True) as view:
            return browse.as_listing("subclusters", browse.subclusters(view))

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
    def column_types(self) -> dict[str, parts.columns.ColumnType]:
        """What each column holds."""
        with self._reading() as db:
            return parts.columns.types(db)

    @property
    def date_columns(self) -> list[str]:
        """The columns that hold dates."""
        with self._reading() as db:
            return parts.columns.date_columns(db)

    @property
    def group_columns(self) -> list[str]:
        """The columns whose values repeat, and so make groups to compare. The best is first."""
        with self._reading() as db:
            return parts.columns.group_columns(db)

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
        """The level that is read, or None for the normal one where k or a threshold set it."""
        with self._reading() as db:
            detail: str | None = self._scope.detail or db.get("detail")
            return detail

    @property
    def no_answer(self) -> int | None:
        """The id of the cluster of non-answers, which `k` leaves out, if there is one."""
        with self._reading() as db:
            return clusters.no_answer(db)

    @property
    def revision(self) -> str:
        """A mark that differs after every change, whoever made it."""
        with self._reading() as db:
            return db.get("revision")

    def cluster(self, cluster: ClusterRef) -> Cluster:
        """Look up one theme, cluster or subcluster.

        Parameters
        ----------
        cluster : int, str or Cluster

        Returns
        -------
        Cluster
        """
        with self._view(cluster) as view:
            return browse.summaries(view, [view.tree.find(cluster)])[0]

    def documents(
        self,
        cluster: ClusterRef | None = None,
        start: int = 0,
        n: int | None = None,
        *,
        within: Within = None,
    ) -> Documents:
        """List the documents of a node, typical first, or else all, in order.

        Parameters
        ----------
        cluster : int, str or Cluster, optional
        start : int
            How many to pass over.
        n : int, optional
            The most to give. By default, all.
        within : optional
            List only these, if they have text: what `select` takes or gives, or ids.

        Returns
        -------
        list of Document
        """
        with self._view(cluster, within) as view:
            return browse.page(view, cluster, start, n)

    def passages(
        self,
        cluster: ClusterRef,
        start: int = 0,
        n: int | None = None,
        *,
        within: Within = None,
    ) -> Listing[Passage]:
        """List every passage of a node, typical first. A whole document is one.

        Parameters
        ----------
        cluster, start, n, within
            As for `documents`.

        Returns
        -------
        list of Passage
        """
        with self._view(cluster, within) as view:
            return browse.passage_page(view, cluster, start, n)

    def sizes(self, within: Within = None, *, passages: bool = False) -> Counts[int]:
        """Count the documents of each of `clusters` and `themes`.

        Parameters
        ----------
        within : optional
            Count only these documents: what `select` takes or gives, or ids.
        passages : bool
            Count their passages instead.

        Returns
        -------
        dict
            A count for each id.
        """
        with self._view(within=within) as view:
            return Counts(browse.sizes(view, passages), "cluster")

    def document(self, id: Id) -> Document:
        """Look up one document.

        Parameters
        ----------
        id : int or str

        Returns
        -------
        Document
        """
        with self._view() as view:
            return browse.document(view, checked_id(id))

    def memberships(self, id: Id) -> Listing[Membership]:
        """List the clusters that a document is in, one for each of its passages.

        Parameters
        ----------
        id : int or str

        Returns
        -------
        list of Membership
            In the text's order. A whole document has one, and one with no text has none.
        """
        with self._view() as view:
            found = browse.memberships(view, checked_id(id))
            return Named(found, key="memberships", item_type=Membership, tree=view.tree)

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

    def concepts(self, cluster: ClusterRef) -> Listing[ConceptCount]:
        """Count the documents that hold each key concept of a node.

        Parameters
        ----------
        cluster : int, str or Cluster

        Returns
        -------
        list of ConceptCount
            The commonest first.
        """
        with self._view(cluster, indexed=True) as view:
            found = browse.concept_counts(view, cluster)
            return Listing(found, key="concepts", item_type=ConceptCount)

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
        with self._view() as view:
            return browse.points(view, most)

    def assign(self, texts: Texts, *, embeddings: Any = None) -> Ints:
        """Find the cluster that each text belongs in. Nothing is changed.

        Parameters
        ----------
        texts : iterable of str, data frame, or what `files.read` gave
        embeddings : matrix, optional
            A row for each text, for a collection that was made with your own.

        Returns
        -------
        ndarray of int
            A cluster's id for each text, or -1 if it is empty or missing.
        """
        return self.place(texts, embeddings=embeddings)[0]

    def place(
        self, texts: Texts, *, embeddings: Any = None, progress: Progress | bool = False
    ) -> tuple[Ints, Floats]:
        """`assign`, with each text's score too.

        Parameters
        ----------
        texts : iterable of str, data frame, or what `files.read` gave
        embeddings : matrix, optional
            A row for each text, for a collection that was made with your own.
        progress : bool or callable, optional

        Returns
        -------
        labels, scores : ndarray
        """
        with reporting(progress) as progress:
            main = self._placed(later_texts(texts, self.text_columns), progress, embeddings)[1]
            return main["cluster"], main["score"].astype(float)

    def place_table(
        self, source: Source, wide: bool = False, *, progress: Progress | bool = False
    ) -> Table:
        """`place` for the rows of a file, which come back with the columns of `to_table`.

        Parameters
        ----------
        source : what `files.read` gave
        wide : bool
            Add a 0 or 1 column for each cluster.
        progress : bool or callable, optional

        Returns
        -------
        files.Table
        """
        with reporting(progress) as progress:
            members, main = self._placed(source.texts, progress)
            names = {each.id: each.name for each in self.clusters}
            table = with_results(source.table, main["cluster"], main["score"], names)
            return with_memberships(table, members, names, self.unit != "document", wide)

    def search(
        self,
        query: str,
        n: int = 10,
        cluster: ClusterRef | None = None,
        *,
        within: Within = None,
        copies: bool = True,
    ) -> Hits[parts.search.Hit]:
        """Find documents by their words and their meaning.

        Parameters
        ----------
        query : str
        n : int
            The most hits.
        cluster : int, str or Cluster, optional
            Search only this node.
        within : optional
            Search only these documents: what `select` takes or gives, or ids.
        copies : bool
            With False, documents with the same whole text are one hit, which counts its `copies`.

        Returns
        -------
        list of Hit
            The best first.
        """
        with self._view(cluster, within, indexed=True) as view:
            return parts.search.search(view, query, n, cluster, copies)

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

    def similar(self, id: Id, n: int = 10) -> Hits[parts.search.Hit]:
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
        with self._view(indexed=True) as view:
            return parts.search.similar(view, checked_id(id), n)

    def matches(self, text: str, n: int | None = None) -> Listing[parts.search.Match]:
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
        with self._view(indexed=True) as view:
            return parts.search.matches(view, text, n)

    def statements(
        self,
        cluster: ClusterRef | None = None,
        n: int | None = None,
        *,
        says: str | None = None,
        who: str | None = None,
        did: str | None = None,
        what: str | None = None,
        denied: bool | None = None,
        workers: int | None = None,
        scheduler: Any = None,
        progress: Progress | bool = False,
    ) -> parts.statements.Statements:
        """List what the documents say. A document counts only if its quote entails the wording.

        Parameters
        ----------
        cluster : int, str or Cluster, optional
            Count only within this node.
        n : int, optional
            The most to give. By default, all.
        says : str, optional
            A short English sentence. The list then has that one statement, or none.
        who, did, what : str, optional
            Words for who acts, the verb, and what is acted on. A word matches by its root, its
            synonyms and its kinds. With any of these, single matches are given too.
        denied : bool, optional
            Only what is said not to be so, or with False to be so.
        workers, scheduler : optional
            Share the labelling among Dask workers, as for `purport.cluster`.
        progress : bool or callable, optional

        Returns
        -------
        list of Statement
            The largest first.
        """
        with reporting(progress) as progress:
            viewing = partial(self._view, cluster)
            finder = parts.finder.Finder(viewing, progress, workers=workers, scheduler=scheduler)
            return parts.statements.statements(finder, cluster, n, says, (who, did, what), denied)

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
        with self._view(indexed=True) as view:
            second = None if other is None else checked_id(other)
            found = parts.explain.explain(view, checked_id(id), second, at)
            passages = () if self.unit == "document" else browse.memberships(view, checked_id(id))
            return replace(found, memberships=tuple(passages))

    def breakdown(
        self, column: str, cluster: ClusterRef | None = None, *, within: Within = None
    ) -> Counts[str]:
        """Count the documents that have text by the values of a column.

        Parameters
        ----------
        column : str
            Its values are folded by case and outer spaces. Numbers and dates are cut into ranges.
        cluster : int, str or Cluster, optional
            Count only this node.
        within : optional
            Count only these documents: what `select` takes or gives, or ids.

        Returns
        -------
        dict
            Each value's count, the largest first. An empty cell is "".
        """
        with self._view(cluster, within) as view:
            return Counts(parts.trends.breakdown(view, column, cluster))

    def trends(
        self,
        date: str | None = None,
        per: str | None = None,
        *,
        of: str = "clusters",
        cluster: ClusterRef | None = None,
        day_first: bool | None = None,
        progress: Progress | bool = False,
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
            Give only this node, or its statements, or the tone of its documents.
        day_first : bool, optional
            Whether 03/04/2025 is 3 April. It is needed only if the column does not show that.
        progress : bool or callable, optional

        Returns
        -------
        Trends
            A list with a `Trend` for each. Its `findings` are those that have a direction, and its
            `notes` tell of documents that were left out.
        """
        viewing = partial(self._view, cluster)
        with reporting(progress) as progress:
            return parts.trends.trends(viewing, date, per, of, cluster, day_first, progress)

    def differences(
        self,
        column: str | None = None,
        cluster: ClusterRef | None = None,
        *,
        of: str = "clusters",
        day_first: bool | None = None,
        progress: Progress | bool = False,
    ) -> Listing[parts.trends.Difference]:
        """Find the clusters that are commoner with some value of a column than chance explains.

        Parameters
        ----------
        column : str, optional
            Its values are folded by case and outer spaces. Numbers and dates are cut into ranges.
            Without it, a selection is compared with all the other documents.
        cluster, of, day_first, progress
            As for `trends`.

        Returns
        -------
        list of Difference
            The greatest lift first. Each prints as a sentence.
        """
        viewing = partial(self._view, cluster)
        with reporting(progress) as progress:
            found = parts.trends.differences(viewing, column, of, cluster, day_first, progress)
            return Listing(found, key="differences", item_type=parts.trends.Difference)

    def crosstab(
        self,
        column: str | None = None,
        cluster: ClusterRef | None = None,
        *,
        of: str = "clusters",
        most: int | None = None,
        day_first: bool | None = None,
        progress: Progress | bool = False,
    ) -> parts.trends.Crosstab:
        """Count the documents of each cluster by each value of a column, as for a heat map.

        Parameters
        ----------
        column : str, optional
            As for `differences`.
        cluster, of, day_first, progress
            As for `trends`.
        most : int, optional
            Give only this many values, the commonest. By default, all.

        Returns
        -------
        Crosstab
        """
        viewing = partial(self._view, cluster)
        with reporting(progress) as progress:
            found = parts.trends.crosstab(viewing, column, of, cluster, most, day_first, progress)
            return replace(found, of=of)

    def duplicates(self, *, progress: Progress | bool = False) -> parts.duplicates.Duplicates:
        """Find the documents that say the same thing in the same words, or nearly.

        A denial, or swapped roles, is no duplicate.

        Parameters
        ----------
        progress : bool or callable, optional

        Returns
        -------
        list of tuple of ids
            The largest group first, and each in the documents' order.
        """
        with reporting(progress) as progress:
            return parts.duplicates.duplicates(self._view, progress)

    def findings(
        self,
        *,
        date: str | None = None,
        by: str | Iterable[str] | None = None,
        day_first: bool | None = None,
        progress: Progress | bool = False,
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
        progress : bool or callable, optional

        Returns
        -------
        Findings
        """
        with reporting(progress) as progress:
            return parts.findings.findings(self._view, date, by, day_first, progress)

    def select(
        self,
        where: Where = None,
        *,
        date: str | None = None,
        since: Any = None,
        until: Any = None,
        tone: str | None = None,
        says: str | None = None,
        day_first: bool | None = None,
        detail: str | None = None,
        progress: Progress | bool = False,
    ) -> Selection:
        """Choose some of the rows, or another level of detail. Nothing is changed.

        Parameters
        ----------
        where : mapping, str, or a list of those, optional
            A condition such as "airline=United" or "rating<=2", or for each column a value or a
            list of them. Case does not matter. A range is named as `crosstab` names it, and an
            empty cell is "".
        date : str, optional
            The column of dates. It may be left out if there is only one.
        since, until : date or str, optional
            The first and the last day or period to include, such as "2025-03-15" or "2025-Q2".
        tone : {"negative", "neutral", "positive"}, optional
        says : str, optional
            A short English sentence. Only the documents that say it, in any words, are chosen.
        day_first : bool, optional
            As for `trends`.
        detail : {"broad", "normal", "fine"}, optional
            The level to read at. By default, this one.
        progress : bool or callable, optional

        Returns
        -------
        Selection
            A list of the ids of those that have text, in order, with every reading method.

        Examples
        --------
        >>> import purport
        >>> c = purport.cluster(["It is late", "It broke"], 1, table={"stars": [1, 5]})
        >>> c.select("stars<=2")
        [0]
        """
        check_detail(detail)
        with self._view() as view:
            scope = parts.selection.matching(view, where, date, since, until, day_first)
        scope = replace(scope, detail=detail or scope.detail)
        with reporting(progress) as progress:
            if tone is not None:
                viewing = Reading(self._holder, scope)._view
                scope = parts.selection.with_tone(viewing, tone, progress)
            if says is not None:
                finder = parts.finder.Finder(Reading(self._holder, scope)._view, progress)
                scope = parts.statements.saying(finder, says)
        return Selection(self._holder, scope)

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
            return results(contents, ids, wide)

    def to_frame(self) -> Any:
        """`to_table` as a pandas data frame, with the index that the texts came with."""
        with self._contents() as contents:
            table = results(contents, False)
            cluster = table.result_columns()[-3]
            return frames.to_frame(table, cluster, contents.frame_index, contents.layout.index)

    def codebook(self) -> Table:
        """Give the clusters as a code book, with `code`, `description` and `example`.

        Returns
        -------
        files.Table
            Several rows for each cluster, to edit and to classify later documents by.
        """
        with self._view() as view:
            return browse.codebook(view)

    def report(
        self,
        path: str | os.PathLike[str],
        *,
        date: str | None = None,
        by: str | Iterable[str] | None = None,
        day_first: bool | None = None,
        title: str | None = None,
        progress: Progress | bool = False,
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

        with reporting(progress) as progress:
            report.write(
                self, path, date=date, by=by, day_first=day_first, title=title, progress=progress
            )


class Selection(Reading, list[Id]):
    """A list of the ids of the chosen documents that have text. `Collection.select` gives one.

    It has every reading method of a collection, and counts within its own rows, those with no text
    included. Clusters keep their ids and names. It follows later edits, but gains no later rows.
    """

    def __init__(self, holder: Holder, scope: Scope) -> None:
        super().__init__(holder, scope)
        with self._view() as view:
            self.extend(view.ids[row] for row in view.rows_with_text.tolist())

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)

    def save(self, path: str | os.PathLike[str], force: bool = False) -> None:
        """Write a collection of these rows alone, which holds no trace of the others.

        Parameters
        ----------
        path : str or path
        force : bool
            Overwrite any file.
        """
        parts.selection.save_part(self._store(indexed=True), self._scope, Path(path), force)
