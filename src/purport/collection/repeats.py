"""Which rows without ids are a collection's own again, and which only say the same thing.

Rows that are equal in every cell prove nothing by themselves. A key proves them repeats, and so
does a run of distinctive rows. Where there are signs of repeats and no proof, the user is asked.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from purport._runtime.arrays import Bools, Ints
from purport.collection import runs
from purport.collection.layout import Layout
from purport.collection.rows import Rows
from purport.collection.runs import Side
from purport.files import Value, cell_text
from purport.store import documents
from purport.store.database import Database

# The share of a key's values that are distinct, and of the rows that share a value in it that are
# equal in every cell. It is under 1 because a few rows are amended between exports.
NEARLY_ALL = 0.9

_NUMBERED = re.compile(r"\D*(\d{1,18})")


@dataclass(frozen=True)
class Repeats:
    """An item for each new row."""

    positions: Ints
    """That of the document which it equals, or whose place it has in a run. Otherwise -1."""
    proved: Bools
    doubtful: Bools


def find_repeats(db: Database, rows: Rows, layout: Layout, text: Ints, asked: Bools) -> Repeats:
    """Judge the `asked` rows. `text` stands for each row's text as the store would have it."""
    none = np.zeros(len(text), bool)
    known = set(text[asked & (text >= -1)].tolist())
    if not any(documents.holding(db, number) for number in known):
        return Repeats(np.full(len(text), -1), none, none)
    positions, held = documents.all_texts(db)
    alike = np.flatnonzero(np.isin(held, text))
    stored = {
        at: each.columns
        for at, each in zip(alike.tolist(), documents.at(db, positions[alike]), strict=True)
    }
    ignored = (*rows.text_columns, *layout.text_columns)
    cells = {
        name: list(map(cell_text, values))
        for name, values in rows.table.columns.items()
        if name in layout.columns and name not in ignored
    }
    old, new = _sides(held, stored, text, cells)
    twin, proved, telling = runs.in_runs(old, new, rows.texts)
    equal = np.where(new.row < len(held), new.row, -1)
    twin = np.where(asked, np.where(twin < 0, equal, twin), -1)

    for name in [name for name, news in cells.items() if _is_unique(news) and (equal >= 0).any()]:
        olds = list(map(cell_text, documents.cells(db, name)))
        values, counts_again = set(olds) - {""}, _counts_again(olds, cells[name])
        shared = np.array([each in values for each in cells[name]], bool)
        weights = runs.surprise(held, text)[shared] if counts_again else None
        if _is_unique(olds) and _agree(equal[shared] >= 0, weights):
            proved |= shared & (equal >= 0)
            break
        if counts_again:  # It would make every row look rare.
            del cells[name]
            old, new = _sides(held, stored, text, cells)

    proved &= asked
    rest = asked & ~proved
    doubt = (
        (telling & rest).any()
        or runs.share_a_stretch(old.row, new.row[rest])
        or (not proved.any() and runs.is_reordered(old.row, new.row[rest]))
    )
    return Repeats(np.append(positions, [-1])[twin], proved, doubt & rest & (twin >= 0))


def _sides(
    held: Ints, stored: dict[int, dict[str, Value]], text: Ints, cells: dict[str, list[str]]
) -> tuple[Side, Side]:
    """Each row's number is the place of the first old row that it equals, if any.

    Two rows are equal if their texts are, and their cells in each column that both have.
    """
    kinds: dict[tuple[str, ...], dict[tuple[object, ...], int]] = {}
    old = np.arange(len(held))
    for at, row in stored.items():
        names = tuple(name for name in cells if name in row)
        values = (held[at], *(cell_text(row[name]) for name in names))
        old[at] = kinds.setdefault(names, {}).setdefault(values, at)
    new = len(held) + np.arange(len(text))
    for names in sorted(kinds, key=len):
        every = zip(text.tolist(), *map(cells.__getitem__, names), strict=True)
        found = np.array([kinds[names].get(values, -1) for values in every], np.int64)
        new = np.where(found < 0, new, found)
    return Side(held, old), Side(text, new)


def _is_unique(cells: Sequence[str]) -> bool:
    filled = list(filter(None, cells))
    return len(set(filled)) >= max(1, NEARLY_ALL * len(filled))


def _counts_again(olds: Sequence[str], news: Sequence[str]) -> bool:
    """Whether the new cells count up from where the old ones began, as row numbers do."""
    old, new = ([int(n[1]) for n in map(_NUMBERED.fullmatch, each) if n] for each in (olds, news))
    return bool(old and new) and max(new) - min(old) < len(new) / NEARLY_ALL


def _agree(equal: Bools, surprise: np.ndarray | None) -> bool:
    """Whether nearly all the rows that share a value are equal.

    Row numbers meet by design, and then common answers meet by chance. So with those, each row
    counts for its `surprise`, and the total must be more than chance would give.
    """
    if surprise is None:
        return bool(len(equal)) and bool(equal.mean() >= NEARLY_ALL)
    return bool(surprise[equal].sum() >= max(runs.SURPRISE, NEARLY_ALL * surprise.sum()))
