"""Find the statements of some of a collection's texts, and keep the work for the next question."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import xxhash

from purport import statements as engine
from purport._runtime.arrays import Ints
from purport._runtime.parallel import one_blas_thread
from purport._runtime.progress import Progress
from purport._runtime.workers import working
from purport.collection.view import View, Viewing, members
from purport.language import language_of
from purport.statements import Clauses, Group, RoleFilter
from purport.store import caches, clusters, schema, spaces, texts, vectors
from purport.store.database import Database
from purport.store.tree import Node

# Some texts are large if they have more characters than this, with so many added for each text.
LARGE, TEXT_COST = 6_000_000, 150
LENGTH_SAMPLE = 2000


@dataclass(frozen=True)
class Question:
    """With neither `says` nor `roles`, it is what the documents say most."""

    says: str | None = None
    roles: RoleFilter | None = None

    def mark(self, *scopes: Ints) -> str:
        roles = self.roles and (self.roles.who, self.roles.did, self.roles.what, self.roles.denied)
        asked = repr((self.says, roles, schema.ENTAILMENT_MODEL)).encode()
        parts = [asked, *(each.tobytes() for each in scopes)]
        return xxhash.xxh3_128_hexdigest(b" ".join(map(xxhash.xxh3_128_digest, parts)))


@dataclass(frozen=True)
class Finder:
    """A part keeps the whole collection's statements, so that their words and counts agree.

    To those it adds what only its own documents often say. Where the whole is large, and
    would take long, a part is read alone.
    """

    viewing: Viewing
    progress: Progress
    node: Node | None = None
    question: Question = Question()
    sampling: bool = False
    """Whether a large view is read by a sample."""
    workers: int | None = None
    scheduler: Any = None

    def read(self, view: View) -> np.ndarray:
        """The view's `stored_members` that are read."""
        own = view.stored_members
        if self.node is not None:
            own = own[view.in_node(view.tree.find(self.node.id), own)]
        if self.sampling and (share := _most(view.db) / (_texts_in(own) or 1)) < 1:
            drawn = np.random.default_rng(0).random(len(view.rows)) < share
            own = own[drawn[own["row"]]]
        return own

    def groups(self) -> list[Group]:
        """With texts' numbers for rows. Only what is not yet known is worked out."""
        with self.viewing() as view:
            db, apart = view.db, clusters.no_answer(view.db)
            wider = (members(db), view.stored_members)
            parts = [own for own in wider if _texts_in(own) <= _most(db)] + [self.read(view)]
            ordered = (np.sort(own["number"][own["cluster"] != apart]) for own in parts)
            scopes = list({len(own): own for own in ordered}.values())
            reader = _Reader(db, self)
            whole = len(parts[0]) == len(members(db)) and self.question == Question()
        found: list[Group] = []
        for count in range(1, 1 + (len(scopes) if self.question == Question() else 1)):
            find = partial(reader.find, scopes[count - 1], found)
            found = reader.kept(self.question.mark(*scopes[:count]), find, whole and count == 1)
        return found


def _texts_in(own: np.ndarray) -> int:
    return int(np.count_nonzero(np.bincount(own["number"])))


def _most(db: Database) -> int:
    """How many of this collection's texts are not yet large."""

    def estimate() -> int:
        lengths = list(map(len, texts.contents(db, texts.sample(db, None, LENGTH_SAMPLE))))
        return int(LARGE / (np.mean(lengths or 0) + TEXT_COST))

    return db.of_documents("most texts for statements", estimate)


@dataclass
class _Memory:
    """What this process has read or found, for a file that cannot keep it too."""

    clauses: list[tuple[Ints, Clauses]] = field(default_factory=list)
    groups: dict[str, list[Group]] = field(default_factory=dict)

    def lacking(self, numbers: Ints) -> Ints:
        return np.setdiff1d(numbers, np.concatenate([numbers[:0], *(n for n, _ in self.clauses)]))

    def clauses_of(self, numbers: Ints) -> Clauses:
        """Of these sorted texts."""
        rows = [np.flatnonzero(np.isin(own, numbers)) for own, _ in self.clauses]
        parts = [(n[at], each.take(at)) for (n, each), at in zip(self.clauses, rows, strict=True)]
        first = np.unique(np.concatenate([own for own, _ in parts]), return_index=True)[1]
        return engine.joined([each for _, each in parts]).take(first)


class _Reader:
    """Reads one state of the documents, in short transactions between the long work."""

    def __init__(self, db: Database, finder: Finder) -> None:
        self.db, self.finder, self.stamp = db, finder, db.get("documents_stamp")
        self.codes = language_of(spaces.settings(db)).codes
        self.memory = db.kept("said", db.get("space_stamp"), _Memory)

    def kept(self, mark: str, find: Callable[[], list[Group]], lasting: bool) -> list[Group]:
        known = self.memory.groups
        if (found := known.pop(mark, None)) is None:
            with self.db.reading(self.stamp):
                found = caches.statements(self.db, mark)
        if found is None:
            with one_blas_thread():
                found = find()
            self.db.cache(self.stamp, caches.keep_statements, mark, found, lasting)
        known[mark] = found
        for old in list(known)[: -caches.KEPT_QUESTIONS]:
            known.pop(old, None)
        return found

    def find(self, scope: Ints, known: Sequence[Group]) -> list[Group]:
        """In the texts with these numbers, each given as often as it is used."""
        numbers, copies = np.unique(scope, return_counts=True)
        question, progress = self.finder.question, self.finder.progress
        if question.roles and len(numbers):
            clauses = self._clauses(numbers)
            rows = np.flatnonzero(question.roles.matches(clauses))
            numbers, copies, clauses = numbers[rows], copies[rows], clauses.take(rows)
        if not len(numbers):
            return []
        own = engine.Texts(self._contents(numbers), copies, self.codes, progress)
        if question.roles:
            found = engine.matching(own, clauses, question.roles.select(clauses), progress)
        elif question.says:
            found = engine.saying(own, question.says, progress)
        else:
            found = self._summary(own, numbers, [each.within(numbers) for each in known])
        return [replace(each, rows=numbers[each.rows]) for each in found if len(each.rows)]

    def _summary(self, own: engine.Texts, numbers: Ints, known: list[Group]) -> list[Group]:
        found = [each for each in known if len(each.rows)]
        english = [each for each in found if each.tone is not None]
        foreign = np.setdiff1d(
            np.flatnonzero(~own.english), np.concatenate([numbers[:0], *(e.rows for e in found)])
        )
        if len(rows := engine.sources(own)):
            clauses = self._clauses(numbers[rows])
            found += engine.summarise(own, rows, clauses, english, self.finder.progress)
        if len(foreign):
            with self.db.reading(self.stamp):
                stored = np.asarray(vectors.read(self.db, numbers[foreign]), np.float32)
            found += engine.subjects(own, foreign, stored)
        return found

    def _contents(self, numbers: Ints) -> list[str]:
        with self.db.reading(self.stamp):
            return texts.contents(self.db, numbers)

    def _clauses(self, numbers: Ints) -> Clauses:
        """Each batch is kept as it comes, so that a run that is stopped goes on from there."""
        db, memory = self.db, self.memory
        with db.reading(self.stamp):
            memory.clauses += [b[1:] for b in caches.clause_batches(db, memory.lacking(numbers))]
        if len(unread := memory.lacking(numbers)):
            with working(self.finder.progress, self.finder.workers, self.finder.scheduler) as work:
                for batch in engine.read(self._contents(unread), work, self.codes):
                    own, unread = unread[: len(batch)], unread[len(batch) :]
                    memory.clauses.append((own, batch))
                    db.cache(self.stamp, caches.keep_clauses, own, batch)
        return memory.clauses_of(numbers)
