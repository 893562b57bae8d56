"""What a collection's documents say. Sentences are labelled when first needed, and then kept."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import xxhash

from purport import statements as engine
from purport._runtime.arrays import Ints, ranges
from purport._runtime.work import Work
from purport.collection import browse
from purport.collection.results import Quoting
from purport.collection.view import View, Viewing, members, prepared
from purport.errors import InputError
from purport.files import Table
from purport.files.tabular import table_of
from purport.language import language_of
from purport.statements import Clauses, Group, RoleFilter
from purport.store import caches, clusters, spaces, texts, vectors
from purport.store.database import Database
from purport.store.documents import Id
from purport.store.tree import FINE, NORMAL, Node, Tree

Labelling = Callable[[], AbstractContextManager[Work]]


class Quote(NamedTuple):
    """Where a document makes a statement: its `id`, and `start` and `end` in its `text`."""

    id: Id
    start: int
    end: int


@dataclass(frozen=True)
class Statement:
    """One thing that documents say, however each words it.

    Attributes
    ----------
    text : str
        A short clause, in the documents' words.
    size : int
        The documents that say it.
    ids : tuple
        Their ids, the most typical first.
    cluster : int
        The cluster that they are in.
    denied : bool
        Whether it says that something is not so.
    tone : {"negative", "positive", "neutral"} or None
        None if it is not in English.
    quotes : tuple of Quote
        One for each of those documents, in the same order.
    """

    text: str
    size: int
    ids: tuple[Id, ...]
    cluster: int
    denied: bool
    tone: str | None
    quotes: tuple[Quote, ...]


@dataclass
class _Memory:
    """What this process has read or found, for a file that cannot keep it too."""

    clauses: list[tuple[Ints, Clauses]] = field(default_factory=list)
    groups: dict[tuple[int, bool], tuple[str, list[Group]]] = field(default_factory=dict)
    """By cluster, and whether they are all of its own: a mark of what was read, and the groups."""

    def lacking(self, numbers: Ints) -> Ints:
        return np.setdiff1d(numbers, np.concatenate([numbers[:0], *(n for n, _ in self.clauses)]))

    def clauses_of(self, numbers: Ints) -> Clauses:
        """Of these sorted texts."""
        rows = [np.flatnonzero(np.isin(own, numbers)) for own, _ in self.clauses]
        parts = [(n[at], each.take(at)) for (n, each), at in zip(self.clauses, rows, strict=True)]
        first = np.unique(np.concatenate([own for own, _ in parts]), return_index=True)[1]
        return engine.joined([each for _, each in parts]).take(first)


class Statements(Quoting[Statement]):
    """What `statements` gives."""

    key = "statements"
    tree: Tree

    def to_table(self) -> Table:
        """Give a row for each quote, with its text, as a `files.Table`."""
        texts = self._texts(id for each in self for id in each.ids)
        return table_of(
            ("statement", "size", "denied", "tone", "cluster", "cluster_name", "id", "quote"),
            (
                (
                    s.text,
                    s.size,
                    s.denied,
                    s.tone,
                    s.cluster,
                    self.tree[s.cluster].name,
                    id,
                    texts[id][start:end],
                )
                for s in self
                for id, start, end in s.quotes
            ),
        )


def statements(
    viewing: Viewing,
    cluster: object,
    n: int | None,
    roles: tuple[str | None, str | None, str | None],
    denied: bool | None,
    labelling: Labelling,
) -> Statements:
    most = None if n is None else browse.whole_number("n", n)
    if denied not in (None, True, False):
        raise InputError(f"`denied` is True, False or None, not {denied!r}.")
    with viewing() as view:
        settings, node = spaces.settings(view.db), view.node(cluster)
    wanted = RoleFilter(*roles, None if roles == (None,) * 3 else denied, settings.vocabulary)
    if wanted and "en" not in language_of(settings).codes:
        raise InputError(
            "Who did what goes by roles, which are found in English alone. Use search instead."
        )
    finder = Finder(viewing, labelling, node, wanted or None, repr((roles, denied)))
    with prepared(viewing, finder.groups) as view:
        found, stamp = finder.statements(view, most, denied), view.db.get("documents_stamp")
        return Statements(found, tree=view.tree, db=view.db, stamp=stamp)


@dataclass(frozen=True)
class Finder:
    """Statements are found in whole clusters, and then counted within a view.

    So every level and every selection has the same ones, in the same words.
    """

    viewing: Viewing
    labelling: Labelling
    node: Node | None = None
    wanted: RoleFilter | None = None
    asked: str = ""
    """What stands for `wanted`."""
    sampling: Callable[[View], np.ndarray | None] = lambda view: None
    """Chooses the only ones of the view's `stored_members` that are read."""

    def groups(self) -> dict[int, list[Group]]:
        """Those of each cluster that the view meets. Only what is not yet known is worked out."""
        with self.viewing() as view:
            db, sample = view.db, self.sampling(view)
            stamp, codes = db.get("documents_stamp"), language_of(spaces.settings(db)).codes
            memory = db.kept("said", db.get("space_stamp"), _Memory)
            met = np.unique(self._counted(view, sample)["cluster"]).tolist()
            own = _by_cluster(members(db) if sample is None else sample, met)
            whole = sample is None and self.wanted is None
            marks = {id: _mark(rows) + ("" if whole else self.asked) for id, rows in own.items()}
            found = {id: _known(db, memory, id, marks[id], whole) for id in own}
            due = [id for id in own if found[id] is None]
            numbers = np.concatenate([np.zeros(0, np.int64), *(own[id]["number"] for id in due)])
            memory.clauses += [b[1:] for b in caches.clause_batches(db, memory.lacking(numbers))]
            unread = memory.lacking(numbers)
            contents = texts.contents(db, unread)
        if contents:
            _label(db, memory, stamp, unread, contents, codes, self.labelling)
        for id in due:
            found[id] = _groups(db, memory, stamp, own[id], self.wanted)
            memory.groups[id, whole] = marks[id], found[id] or []
            if whole:
                db.cache(stamp, caches.keep_statements, id, marks[id], found[id])
        return {id: groups or [] for id, groups in found.items()}

    def statements(
        self, view: View, most: int | None, denied: bool | None = None
    ) -> list[Statement]:
        """Inside the view's transaction. One that spans several of its nodes is given for each."""
        found, counted = self.groups(), self._counted(view, self.sampling(view))
        said = [
            (id, each) for id, own in found.items() for each in own if denied in (None, each.denied)
        ]
        if view.is_whole and view.depth <= NORMAL and (self.node is None or self.node.depth < FINE):
            # Then their sizes are known, but for a document that makes a statement twice.
            said = sorted(said, key=lambda pair: -pair[1].size)[: most and 2 * most]
        own = _by_cluster(counted, found)
        shown = {id: view.at_level(rows) for id, rows in own.items()}
        result = [each for id, group in said for each in _statements(group, shown[id], view.ids)]
        return sorted(result, key=lambda each: -each.size)[:most]

    def _counted(self, view: View, sample: np.ndarray | None) -> np.ndarray:
        own = view.stored_members if sample is None else sample
        if self.node is not None:
            own = own[view.in_node(view.tree.find(self.node.id), own)]
        return own[own["cluster"] != clusters.no_answer(view.db)]


def _by_cluster(members: np.ndarray, chosen: Iterable[int]) -> dict[int, np.ndarray]:
    """The members of each of these clusters that has any, in order of text."""
    members = members[np.lexsort([members["number"], members["cluster"]])]
    bounds = ((id, *np.searchsorted(members["cluster"], [id, id + 1])) for id in chosen)
    return {id: members[start:end] for id, start, end in bounds if end > start}


def _mark(members: np.ndarray) -> str:
    return xxhash.xxh3_64_hexdigest(np.ascontiguousarray(members["number"]).tobytes())


def _known(db: Database, memory: _Memory, id: int, mark: str, whole: bool) -> list[Group] | None:
    if memory.groups.get((id, whole), ("",))[0] != mark:
        if not whole or (kept := caches.statements(db, id, mark)) is None:
            return None
        memory.groups[id, whole] = mark, kept
    return memory.groups[id, whole][1]


def _label(
    db: Database,
    memory: _Memory,
    stamp: str,
    numbers: Ints,
    contents: list[str],
    codes: tuple[str, ...],
    labelling: Labelling,
) -> None:
    """Each batch is kept as it comes, so that a run that is stopped goes on from there."""
    with labelling() as work:
        for batch in engine.read(contents, work, codes):
            own, numbers = numbers[: len(batch)], numbers[len(batch) :]
            memory.clauses.append((own, batch))
            db.cache(stamp, caches.keep_clauses, own, batch)


def _groups(
    db: Database, memory: _Memory, stamp: str, members: np.ndarray, wanted: RoleFilter | None
) -> list[Group]:
    """One cluster's, with texts' numbers for rows."""
    numbers, copies = np.unique(members["number"], return_counts=True)
    clauses = memory.clauses_of(numbers)
    if wanted:
        rows = np.flatnonzero(wanted.matches(clauses))
        numbers, copies, clauses = numbers[rows], copies[rows], clauses.take(rows)
    with db.reading(stamp):
        contents = texts.contents(db, numbers)
        held = vectors.read(db, numbers[: 0 if wanted else None])
    if wanted:
        groups = engine.matching(clauses, contents, copies, wanted) if contents else []
    else:
        groups = engine.summarise(clauses, contents, copies, held)
    return [replace(each, rows=numbers[each.rows]) for each in groups]


def _statements(group: Group, members: np.ndarray, ids: list[Id]) -> Iterator[Statement]:
    first, last = np.searchsorted(members["number"], [group.rows, group.rows + 1])
    own, text = members[ranges(first, last)], np.repeat(np.arange(len(first)), last - first)
    columns = (
        own["cluster"],
        own["row"],
        *(own["start"] + at[text] for at in (group.start, group.end)),
    )
    by_node: dict[int, dict[int, Quote]] = {}
    for node, row, start, end in zip(*(each.tolist() for each in columns), strict=True):
        by_node.setdefault(node, {}).setdefault(row, Quote(ids[row], start, end))
    for node, quotes in by_node.items():
        found = tuple(quotes.values())
        said = tuple(each.id for each in found)
        yield Statement(group.text, len(found), said, node, group.denied, group.tone, found)
