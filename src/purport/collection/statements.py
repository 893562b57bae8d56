"""What a collection's documents say. Sentences are labelled when first needed, and then kept."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import xxhash

from purport import statements as engine
from purport._runtime.arrays import Ints, ranges
from purport._runtime.work import Work
from purport.collection import browse
from purport.errors import InputError
from purport.language import language_of
from purport.statements import Clauses, Group, RoleFilter
from purport.store import caches, clusters, spaces, texts, vectors
from purport.store.database import Database
from purport.store.documents import Id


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
    groups: dict[int, tuple[str, list[Group]]] = field(default_factory=dict)

    def lacking(self, numbers: Ints) -> Ints:
        return np.setdiff1d(numbers, np.concatenate([numbers[:0], *(n for n, _ in self.clauses)]))

    def clauses_of(self, numbers: Ints) -> Clauses:
        """Of these sorted texts."""
        rows = [np.flatnonzero(np.isin(own, numbers)) for own, _ in self.clauses]
        parts = [(n[at], each.take(at)) for (n, each), at in zip(self.clauses, rows, strict=True)]
        first = np.unique(np.concatenate([own for own, _ in parts]), return_index=True)[1]
        return engine.joined([each for _, each in parts]).take(first)


def statements(
    db: Database,
    cluster: object,
    n: int | None,
    roles: tuple[str | None, str | None, str | None],
    denied: bool | None,
    labelling: Callable[[], AbstractContextManager[Work]],
    sample: np.ndarray | None = None,
) -> list[Statement]:
    """With a `sample` of the members, only those are read, and their statements are not kept."""
    most = None if n is None else browse.whole_number("n", n)
    if denied not in (None, True, False):
        raise InputError(f"`denied` is True, False or None, not {denied!r}.")
    with db.reading():
        settings = spaces.settings(db)
    wanted = RoleFilter(*roles, None if roles == (None,) * 3 else denied, settings.vocabulary)
    codes = language_of(settings).codes
    if wanted and "en" not in codes:
        raise InputError(
            "Who did what goes by roles, which are found in English alone. Use search instead."
        )
    # The long steps leave the collection free for others, and are taken up again if they change it.
    while True:
        with db.reading():
            revision, memory = db.get("revision"), db.kept("said", db.get("space_stamp"), _Memory)
            chosen = list(clusters.uses(db)) if cluster is None else browse.leaves(db, cluster)
            chosen = [id for id in chosen if id != clusters.no_answer(db)]
            members, ids = browse.members(db) if sample is None else sample, browse.ids(db)
            own = _by_cluster(members, chosen)
            marks = {id: _mark(rows) for id, rows in own.items()}
            due = [id for id in own if wanted or not _is_known(db, memory, id, marks[id])]
            numbers = np.concatenate([members["number"][:0], *(own[id]["number"] for id in due)])
            memory.clauses += [b[1:] for b in caches.clause_batches(db, memory.lacking(numbers))]
            unread = memory.lacking(numbers)
            contents = texts.contents(db, unread)
        if contents:
            _label(db, memory, revision, unread, contents, codes, labelling)
        found = {id: _groups(db, memory, revision, own[id], wanted) for id in due}
        if None not in found.values():
            break
    if sample is not None:
        found = {id: found[id] if id in due else memory.groups[id][1] for id in own}
    elif not wanted:
        memory.groups |= {id: (marks[id], groups or []) for id, groups in found.items()}
        for id in found:
            db.cache(revision, caches.keep_statements, id, *memory.groups[id])
        found = {id: memory.groups[id][1] for id in own}
    said = [(id, each) for id, groups in found.items() for each in groups or ()]
    said = [(id, each) for id, each in said if denied in (None, each.denied)]
    result = [_statement(each, id, own[id], ids) for id, each in _largest(said, most)]
    return sorted(result, key=lambda each: -each.size)[:most]


def _by_cluster(members: np.ndarray, chosen: Iterable[int]) -> dict[int, np.ndarray]:
    """The members of each of these clusters that has any, in order of text."""
    members = members[np.lexsort([members["number"], members["cluster"]])]
    bounds = ((id, *np.searchsorted(members["cluster"], [id, id + 1])) for id in chosen)
    return {id: members[start:end] for id, start, end in bounds if end > start}


def _mark(members: np.ndarray) -> str:
    return xxhash.xxh3_64_hexdigest(np.ascontiguousarray(members["number"]).tobytes())


def _is_known(db: Database, memory: _Memory, cluster: int, mark: str) -> bool:
    if memory.groups.get(cluster, ("",))[0] != mark:
        if (kept := caches.statements(db, cluster, mark)) is None:
            return False
        memory.groups[cluster] = mark, kept
    return True


def _label(
    db: Database,
    memory: _Memory,
    revision: str,
    numbers: Ints,
    contents: list[str],
    codes: tuple[str, ...],
    labelling: Callable[[], AbstractContextManager[Work]],
) -> None:
    """Each batch is kept as it comes, so that a run that is stopped goes on from there."""
    with labelling() as work:
        for batch in engine.read(contents, work, codes):
            own, numbers = numbers[: len(batch)], numbers[len(batch) :]
            memory.clauses.append((own, batch))
            db.cache(revision, caches.keep_clauses, own, batch)


def _groups(
    db: Database, memory: _Memory, revision: str, members: np.ndarray, wanted: RoleFilter
) -> list[Group] | None:
    """One cluster's, with texts' numbers for rows. None if the collection has changed."""
    numbers, copies = np.unique(members["number"], return_counts=True)
    clauses = memory.clauses_of(numbers)
    if wanted:
        rows = np.flatnonzero(wanted.matches(clauses))
        numbers, copies, clauses = numbers[rows], copies[rows], clauses.take(rows)
    with db.reading():
        if db.get("revision") != revision:
            return None
        contents, held = (
            texts.contents(db, numbers),
            vectors.read(db, numbers[: 0 if wanted else None]),
        )
    if wanted:
        groups = engine.matching(clauses, contents, copies, wanted) if contents else []
    else:
        groups = engine.summarise(clauses, contents, copies, held)
    return [replace(each, rows=numbers[each.rows]) for each in groups]


def _largest(said: list[tuple[int, Group]], most: int | None) -> Sequence[tuple[int, Group]]:
    """Enough to choose from: a document that makes a statement twice will count once."""
    return sorted(said, key=lambda pair: -pair[1].size)[: most and 2 * most]


def _statement(group: Group, cluster: int, members: np.ndarray, ids: list[Id]) -> Statement:
    first, last = np.searchsorted(members["number"], [group.rows, group.rows + 1])
    own, text = members[ranges(first, last)], np.repeat(np.arange(len(first)), last - first)
    spans = (own["start"] + each[text] for each in (group.start, group.end))
    quotes: dict[int, Quote] = {}
    for row, start, end in zip(*(each.tolist() for each in (own["row"], *spans)), strict=True):
        quotes.setdefault(row, Quote(ids[row], start, end))
    found = tuple(quotes.values())
    said = tuple(each.id for each in found)
    return Statement(group.text, len(found), said, cluster, group.denied, group.tone, found)
