"""Which of a batch's rows a collection has already: by id, by path, or by their cells."""

from dataclasses import dataclass
from functools import cache
from itertools import count

import numpy as np

from purport._runtime.arrays import Bools, Ints
from purport.collection import identifiers
from purport.collection.layout import EXPORTED_IDS, Layout
from purport.collection.repeats import find_repeats
from purport.collection.rows import Rows
from purport.corpus.distinct import canonical
from purport.errors import InputError, RepeatsError, counted, unknown
from purport.files import cell_text
from purport.store import documents
from purport.store.database import Database
from purport.store.documents import Id

REPEATS = ("keep", "skip")


@dataclass(frozen=True)
class Overlap:
    """How a batch stands to a collection, before it is added.

    Attributes
    ----------
    rows : int
        The rows of the batch.
    known : int
        Those that are there already, as an id, a key or a run of distinctive rows proves.
    changed : int
        Those whose id is there with other text. `add` then needs `replace`, or `repeats="keep"`.
    doubtful : int
        Those that equal rows of the collection without such proof. `add` then needs `repeats`.
    """

    rows: int
    known: int
    changed: int
    doubtful: int


@dataclass(frozen=True)
class Pairing:
    """An item for each row of a batch."""

    positions: Ints
    """That of the document which the row is, or may be. Otherwise -1."""
    proved: Bools
    doubtful: Bools
    changed: Bools
    """Whether that document has another text."""
    ids: list[Id | None]
    """Its own id, if it has one."""

    def overlap(self) -> Overlap:
        counts = (self.proved & ~self.changed, self.changed, self.doubtful)
        return Overlap(len(self.ids), *(int(np.count_nonzero(each)) for each in counts))

    def settled(self, rows: Rows, replacing: bool, repeats: str | None) -> Ints:
        """The position of the document that each row is, or -1 for a new one."""
        if repeats not in (None, *REPEATS):
            raise unknown("way to treat repeats", repeats, REPEATS)
        if self.changed.any() and not replacing:
            if repeats == "keep":
                return np.full(len(self.ids), -1)
            raise InputError(
                f"The id {self.ids[int(self.changed.argmax())]!r} is already in the "
                f"collection with other text ({np.count_nonzero(self.changed):,} such in all).",
                "To update such documents, use `replace=True`. If the ids start again in each "
                'export, add every row as new with `repeats="keep"`.',
                "replace",
            )
        if self.doubtful.any() and repeats is None:
            first = int(self.doubtful.argmax())
            raise RepeatsError(
                f"The collection seems to have {self.doubtful.sum():,} of "
                f"{counted(len(self.ids), 'new row')} already, such as row {first + 1:,} "
                f"({(rows.texts[first] or '')[:60]!r}). Nothing shows whether they are the same "
                "documents again, or others that say the same.",
                'Leave them out with `repeats="skip"`, or add them with `repeats="keep"`. A column '
                "of ids, with `ids=`, settles it too.",
                "repeats",
            )
        return self.positions if repeats == "skip" else np.where(self.proved, self.positions, -1)


def pair(
    db: Database, rows: Rows, layout: Layout, text: Ints, replacing: bool, repeats: str | None
) -> Pairing:
    """`text` stands for each row's text as the store would have it. One below -1 is new."""
    ids, column = identifiers.given(rows, layout)
    named = np.array([id is not None for id in ids], bool)
    own = [id for id in ids if id is not None]
    positions, held = np.full((2, len(ids)), -1)
    positions[named], held[named] = documents.look_up(db, own)
    if rows.folder is not None:
        return _by_path(db, rows, text, positions, held, replacing)
    if column not in (None, layout.id_column, EXPORTED_IDS):
        if column in layout.columns:
            positions, held = _by_stored_values(db, column, own, text)
        elif layout.id_column is None and not replacing and not (held == text)[text >= 0].any():
            named[:] = False  # The collection's ids are serial numbers, which these only resemble.
    elif column != EXPORTED_IDS and identifiers.have_restarted(db, layout, own):
        if replacing and column is not None:
            raise InputError(
                f"The ids in {column!r} have started again, so they do not tell which documents "
                "to replace.",
                "Amend the table from `to_table(ids=True)`, and add that with "
                f'`ids="{EXPORTED_IDS}"`.',
                "id",
            )
        named &= replacing
    found = find_repeats(db, rows, layout, text, ~named)
    # Where nothing is in doubt, "keep" can only be meant for the rows that seem proved.
    proved = found.proved & (repeats != "keep" or found.doubtful.any())
    there = named & (positions >= 0)
    positions = np.where(named, positions, found.positions)
    return Pairing(positions, there | proved, found.doubtful, there & (held != text), ids)


def _by_stored_values(db: Database, column: str, ids: list[Id], text: Ints) -> tuple[Ints, Ints]:
    """As `documents.look_up`, in a column that was not named as the ids when it came."""
    positions, held = documents.all_texts(db)
    holders: dict[str, dict[int, int]] = {}
    stored = zip(documents.rows(db, column), positions.tolist(), held.tolist(), strict=True)
    for row, position, number in stored:
        holders.setdefault(canonical(cell_text(row.get(column))), {})[number] = position
    found = []
    for id, number in zip(ids, text.tolist(), strict=True):
        by_text = holders.get(str(id), {-1: -1})
        number = number if number in by_text else next(reversed(by_text))
        found.append((by_text[number], number))
    positions, held = np.array(found, np.int64).reshape(-1, 2).T
    return positions, held


def _by_path(
    db: Database, rows: Rows, text: Ints, positions: Ints, held: Ints, replacing: bool
) -> Pairing:
    """A path names a file only within its folder: next month's may use the same names."""
    paths = list(map(str, rows.ids or ()))
    known, none = _same_files(db, paths, text), np.zeros(len(paths), bool)
    changed = (positions >= 0) & (known < 0)
    if replacing or np.count_nonzero(changed) <= np.count_nonzero(known >= 0):
        positions, held = np.where(known < 0, positions, known), np.where(known < 0, held, text)
        there = positions >= 0
        return Pairing(positions, there, none, there & (held != text), list(paths))
    # Most of the names that come again have other texts, so it is another folder.
    names = (f"{rows.folder} {number}" if number > 1 else rows.folder for number in count(1))
    tries = ([f"{name}/{path}" for path in paths] for name in names)
    ids = next(each for each in tries if (documents.look_up(db, each)[0] < 0).all())
    return Pairing(np.full(len(paths), -1), none, none, none, list(ids))


def _same_files(db: Database, paths: list[str], text: Ints) -> Ints:
    """The position of each file that is there with this text, read from here, above or below."""

    @cache
    def by_name(number: int) -> dict[str, dict[str, int]]:
        holders: dict[str, dict[str, int]] = {}
        positions = documents.holding(db, number)
        for position, each in zip(positions, documents.at(db, positions), strict=True):
            holders.setdefault(str(each.id).rpartition("/")[2], {})[str(each.id)] = position
        return holders

    found, given = np.full(len(paths), -1), set(paths)
    for at in np.flatnonzero(text >= -1).tolist():
        path = paths[at]
        holders = by_name(int(text[at])).get(path.rpartition("/")[2], {})
        nested = (id for id in holders if id.endswith(f"/{path}") or path.endswith(f"/{id}"))
        id = path if path in holders else next((id for id in nested if id not in given), "")
        found[at] = holders.pop(id, -1)
    return found
