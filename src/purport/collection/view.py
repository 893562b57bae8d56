"""What is read of a collection: some or all of its rows, at one level of detail."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from purport._runtime.arrays import Bools, Floats, Ints
from purport.clustering.detail import DETAILS
from purport.store import clusters, documents, passages, texts
from purport.store.database import Database, StaleError
from purport.store.documents import Id
from purport.store.passages import MEMBER
from purport.store.tree import FINE, NORMAL, Node, Tree, scores_at

Result = TypeVar("Result")
Where = Mapping[str, Any] | str | Iterable[Mapping[str, Any] | str] | None
Within = Where | Id | Iterable[Id]


@dataclass(frozen=True)
class Scope:
    """Which rows are read, and at which level. The default is all, at the stored level."""

    ids: tuple[Id, ...] | None = None
    detail: str | None = None
    conditions: tuple[str, ...] = ()
    """What chose the rows, in words."""
    memory: dict[object, tuple[object, Any]] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )


class View:
    """A scope of one state of a store, for use inside one transaction.

    Its arrays have an item for each of its own rows, and its labels are nodes of its own level.
    """

    def __init__(self, db: Database, scope: Scope | None = None) -> None:
        self.db, self.scope = db, scope or Scope()
        self.is_whole = self.scope.ids is None
        self.depth = DETAILS.index(self.scope.detail or db.get("detail") or "normal")

    def widened(self) -> "View":
        """Every row, at this level."""
        return View(self.db, Scope(detail=self.scope.detail))

    def kept(self, name: object, compute: Callable[[], Result]) -> Result:
        """`compute`, once for each state of the collection."""
        if self.is_whole:
            return self.db.current((name, self.depth), compute)
        memory, mark = self.scope.memory, (self.db.get("revision"), self.depth)
        if name not in memory or memory[name][0] != mark:
            memory[name] = mark, compute()
        return memory[name][1]

    @cached_property
    def tree(self) -> Tree:
        return clusters.read(self.db)

    @cached_property
    def rows(self) -> Ints:
        """Its places among all the collection's rows."""
        if self.scope.ids is None:
            return np.arange(len(all_ids(self.db)))
        return self.kept("rows", lambda: rows_of_ids(self.db, self.scope.ids or ()))

    def own(self, items: list[Result]) -> list[Result]:
        """From a list with an item for each of the collection's rows."""
        return items if self.is_whole else [items[row] for row in self.rows.tolist()]

    @cached_property
    def ids(self) -> list[Id]:
        return self.kept("ids", lambda: self.own(all_ids(self.db)))

    @cached_property
    def positions(self) -> Ints:
        return documents.all_texts(self.db)[0][self.rows]

    @cached_property
    def places(self) -> np.ndarray:
        """Each row's `number`, `cluster` and `score`: its main passage's, or -1 with no text."""

        def read() -> np.ndarray:
            every = _places(self.db)
            return self.at_level(every if self.is_whole else every[self.rows])

        return self.kept("own places", read)

    @cached_property
    def stored_members(self) -> np.ndarray:
        """A `MEMBER` for each clustered text of each row, with its cluster at the normal depth."""

        def read() -> np.ndarray:
            every = members(self.db)
            own = every[np.isin(every["row"], self.rows)]
            own["row"] = np.searchsorted(self.rows, own["row"])
            return own

        return members(self.db) if self.is_whole else self.kept("stored members", read)

    @cached_property
    def members(self) -> np.ndarray:
        """`stored_members`, at this level."""
        return self.kept("own members", lambda: self.at_level(self.stored_members))

    @cached_property
    def rows_with_text(self) -> Ints:
        return self.kept("rows with text", lambda: np.unique(self.stored_members["row"]))

    def members_of(self, node: Node | None) -> np.ndarray:
        """The `members` that are in a node of any depth, scored there; or with None, all."""
        if node is None:
            return self.members
        inside = self.in_node(node, self.stored_members)
        own, stored = self.members[inside], self.stored_members[inside]
        fine = node.depth == FINE
        own["score"] = _by_text(self.db)["subscore"][own["number"]] if fine else stored["score"]
        return own

    def in_node(self, node: Node, stored: np.ndarray) -> Bools:
        """Which of some `stored_members` are in it."""
        places = _by_text(self.db)[stored["number"]] if node.depth == FINE else stored
        return self.tree.holds(node, places)

    def node(self, cluster: object) -> Node | None:
        return None if cluster is None else self.tree.find(cluster)

    def placed(self, places: np.ndarray) -> tuple[Ints, Floats]:
        """The label and the score at this level of each `texts.PLACE`."""
        return self.tree.labels(places, self.depth), scores_at(places, self.depth)

    def labels_of(self, numbers: Ints) -> Ints:
        """Of a few texts."""
        return self.placed(texts.places(self.db, numbers))[0]

    def at_level(self, rows: np.ndarray) -> np.ndarray:
        """With the labels and scores of this level in place of the stored ones."""
        if self.depth == NORMAL:
            return rows
        rows, own = rows.copy(), rows["number"] >= 0
        places = _by_text(self.db)[rows["number"][own]] if self.depth == FINE else rows[own]
        rows["cluster"][own] = self.tree.labels(places, self.depth)
        if self.depth == FINE:
            rows["score"][own] = scores_at(places, FINE)
        return rows


Viewing = Callable[[], AbstractContextManager[View]]
"""Opens a transaction, and gives the view of that moment."""


@contextmanager
def prepared(viewing: Viewing, prepare: Callable[[], object]) -> Iterator[View]:
    """A view, for an answer whose long work has been done beforehand with the collection free.

    `prepare` keeps its results under what it read, such as a text or a cluster's members. So
    however others edit meanwhile, the answer has only to make up what their edits touched.
    """
    with suppress(StaleError):
        prepare()
    with viewing() as view:
        yield view


def all_ids(db: Database) -> list[Id]:
    return db.of_documents("all ids", lambda: documents.all_ids(db))


def rows_of_ids(db: Database, ids: Iterable[Id]) -> Ints:
    """The rows of those of these ids that are there, in the collection's order."""
    row = db.of_documents("rows by id", lambda: {str(id): at for at, id in enumerate(all_ids(db))})
    rows = np.unique(np.fromiter((row.get(str(id), -1) for id in ids), np.int64))
    return rows[rows >= 0]


def narrowed(view: View, rows: Ints, conditions: Iterable[str] = ()) -> Scope:
    """Those of the view's rows that are among these of the collection."""
    ids, own = all_ids(view.db), rows if view.is_whole else np.intersect1d(view.rows, rows)
    chosen = tuple(ids[row] for row in own.tolist())
    return replace(view.scope, ids=chosen, conditions=(*view.scope.conditions, *conditions))


def members(db: Database) -> np.ndarray:
    """A `MEMBER` for each clustered text of each document, in order. A whole one's `end` is 0."""

    def read() -> np.ndarray:
        if len(found := passages.read(db)):
            found["row"] = np.searchsorted(documents.all_texts(db)[0], found["row"])
            return found
        rows = np.flatnonzero(_places(db)["number"] >= 0)
        found = np.zeros(len(rows), MEMBER)
        found["row"] = rows
        for name in ("number", "cluster", "score"):
            found[name] = _places(db)[name][rows]
        return found

    return db.current("members", read)


def _places(db: Database) -> np.ndarray:
    return db.current("places", lambda: documents.all_places(db))


def _by_text(db: Database) -> np.ndarray:
    # Drawing the subclusters is no change, and so leaves the revision as it is.
    return db.current(("places by text", db.get("subdivided")), lambda: texts.all_places(db))
