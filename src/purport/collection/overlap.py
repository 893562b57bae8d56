"""Which of a batch's rows a collection has already: by id, by path, or by a run of rows."""

from dataclasses import dataclass
from functools import cache
from itertools import count

import numpy as np

from purport._runtime.arrays import Bools, Ints
from purport.collection.layout import EXPORTED_IDS, Layout
from purport.collection.repeats import Side, find_repeats
from purport.collection.rows import Rows
from purport.concepts.distinct import canonical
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
        Those that are there already, as an id or a run of distinctive rows proves.
    changed : int
        Those whose id is there with other text. `add` then needs `replace`.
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
    """The id that it would have as a new document. None for a serial number."""

    def overlap(self) -> Overlap:
        counts = (self.proved & ~self.changed, self.changed, self.doubtful)
        return Overlap(len(self.ids), *(int(np.count_nonzero(each)) for each in counts))

    def settled(self, rows: Rows, replacing: bool, repeats: str | None) -> Ints:
        """The position of the document that each row is, or -1 for a new one."""
        if repeats not in (None, *REPEATS):
            raise unknown("way to treat repeats", repeats, REPEATS)
        if self.changed.any() and not replacing:
            raise InputError(
                f"The id {(rows.ids or [])[int(self.changed.argmax())]!r} is already in the "
                f"collection with other text ({np.count_nonzero(self.changed):,} such in all).",
                "To update such documents, use --replace (in Python, replace=True); otherwise "
                "give the new ones other ids.",
                "replace",
            )
        if self.doubtful.any() and repeats is None:
            first = int(self.doubtful.argmax())
            raise RepeatsError(
                f"The collection seems to have {self.doubtful.sum():,} of "
                f"{counted(len(self.ids), 'new row')} already, such as row {first + 1:,} "
                f"({(rows.texts[first] or '')[:60]!r}). Nothing shows whether they are the same "
                "documents again, or others that say the same.",
                "Leave them out with --repeats skip, or add them with --repeats keep (in Python, "
                "repeats=...). A column of ids, with --id, settles it too.",
                "repeats",
            )
        same = self.proved | self.doubtful & (repeats == "skip")
        return np.where(same, self.positions, -1)


def pair(
    db: Database, rows: Rows, layout: Layout, text: Ints, replacing: bool, repeats: str | None
) -> Pairing:
    """`text` stands for each row's text as the store would have it. One below -1 is new."""
    if rows.ids is None:
        return _by_content(db, rows, layout, text, repeats, [None] * len(text))
    positions, held = documents.look_up(db, rows.ids)
    if rows.folder is not None:
        return _by_path(db, rows, text, positions, held, replacing)
    free = [id if at < 0 else None for id, at in zip(rows.ids, positions.tolist(), strict=True)]
    column = rows.id_column()
    if column not in (None, layout.id_column, EXPORTED_IDS):
        if column in layout.columns:
            positions, held = _by_stored_values(db, column, rows.ids, text)
        elif layout.id_column is None and not replacing and not (held == text)[text >= 0].any():
            # The collection's ids are serial numbers, which these only resemble.
            return _by_content(db, rows, layout, text, repeats, free)
    return _by_id(positions, held, text, free)


def _by_id(positions: Ints, held: Ints, text: Ints, ids: list[Id | None]) -> Pairing:
    there = positions >= 0
    return Pairing(positions, there, np.zeros_like(there), there & (held != text), ids)


def _by_stored_values(db: Database, column: str, ids: list[Id], text: Ints) -> tuple[Ints, Ints]:
    """As `documents.look_up`, in a column that was not named as the ids when it came."""
    positions, held = documents.all_texts(db)
    holders: dict[str, dict[int, int]] = {}
    stored = zip(documents.rows(db, None, column), positions.tolist(), held.tolist(), strict=True)
    for row, position, number in stored:
        holders.setdefault(canonical(cell_text(row.get(column))), {})[number] = position
    found = []
    for id, number in zip(ids, text.tolist(), strict=True):
        by_text = holders.get(str(id), {-1: -1})
        number = number if number in by_text else next(reversed(by_text))
        found.append((by_text[number], number))
    positions, held = np.array(found, np.int64).reshape(-1, 2).T
    return positions, held


def _by_content(
    db: Database, rows: Rows, layout: Layout, text: Ints, repeats: str | None, ids: list[Id | None]
) -> Pairing:
    none = np.zeros(len(text), bool)
    if not any(documents.holding(db, number) for number in set(text[text >= -1].tolist())):
        return Pairing(np.full(len(text), -1), none, none, none, ids)
    positions, held = documents.all_texts(db)
    alike = np.flatnonzero(np.isin(held, text))
    stored = [each.columns for each in documents.at(db, positions[alike])]
    ignored = (*rows.text_columns, *layout.text_columns)
    shared = [n for n in rows.table.columns if n not in ignored and all(n in row for row in stored)]
    kinds: dict[tuple[object, ...], int] = {}
    numbered = [
        kinds.setdefault((number, *(cell_text(row[name]) for name in shared)), len(kinds))
        for number, row in zip(
            [*held[alike].tolist(), *text.tolist()], [*stored, *rows.table.rows()], strict=True
        )
    ]
    old = len(kinds) + np.arange(len(held))
    old[alike] = numbered[: len(alike)]
    found = find_repeats(Side(held, old), Side(text, np.array(numbered[len(alike) :])), rows.texts)
    proved, doubtful = found.proved, found.doubtful
    if repeats is not None and not doubtful.any():  # then the user speaks of every equal row
        proved, doubtful = none, found.twin >= 0
    return Pairing(np.append(positions, [-1])[found.twin], proved, doubtful, none, ids)


def _by_path(
    db: Database, rows: Rows, text: Ints, positions: Ints, held: Ints, replacing: bool
) -> Pairing:
    """A path names a file only within its folder: next month's may use the same names."""
    paths = list(map(str, rows.ids or ()))
    known = _same_files(db, paths, text)
    changed = (positions >= 0) & (known < 0)
    if replacing or np.count_nonzero(changed) <= np.count_nonzero(known >= 0):
        positions, held = np.where(known < 0, positions, known), np.where(known < 0, held, text)
        return _by_id(positions, held, text, list(paths))
    # Most of the names that come again have other texts, so it is another folder.
    names = (f"{rows.folder} {number}" if number > 1 else rows.folder for number in count(1))
    tries = ([f"{name}/{path}" for path in paths] for name in names)
    ids = next(each for each in tries if (documents.look_up(db, each)[0] < 0).all())
    return _by_id(np.full(len(paths), -1), text, text, list(ids))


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
