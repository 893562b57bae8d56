"""Cells that hold several choices: "Laptop, Phone", a list, or columns under one heading."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress

from purport.columns.cells import fold

Choices = tuple[str, ...]

# The share of the joined parts that must also stand alone or change places. It leaves room for
# the first and the last choice of a form that keeps its order.
FREE = 0.7

# The comma is last, since choices that another sign joins may hold commas. It does not part
# thousands. No sign parts what is in brackets.
_SEPARATORS = [
    re.compile(rf"{sign}(?![^()]{{0,200}}\))")
    for sign in (";", r"\|", "\n", r"(?:(?<!\d),|,(?!\d{3}(?!\d)))")
]


def holds_choices(cells: Sequence[str]) -> bool:
    """Whether these distinct cells are lists, or are joined from parts that combine freely."""
    filled = [cell for cell in cells if cell]
    lists = bool(filled) and all(_items(cell) is not None for cell in filled)
    return lists or any(_combine_freely(filled, each) for each in _SEPARATORS)


def split_choices(cells: Sequence[str]) -> list[Choices]:
    """The choices in each of these distinct cells."""
    separator = next((each for each in _SEPARATORS if _combine_freely(cells, each)), None) or max(
        _SEPARATORS, key=lambda each: sum(bool(each.search(cell)) for cell in cells)
    )
    return [_parts(cell, separator) if (own := _items(cell)) is None else own for cell in cells]


def continue_one_list(rows: Sequence[Choices]) -> bool:
    """Whether columns under one heading are filled from the left, with no value twice in a row.

    Jira writes labels so. Two questions that share a heading have gaps, or equal answers.
    """
    filled = ([cell for cell in row if cell] for row in rows)
    return all(
        all(row[: len(own)]) and len(set(own)) == len(own)
        for row, own in zip(rows, filled, strict=True)
    )


def _parts(cell: str, separator: re.Pattern[str]) -> Choices:
    return tuple(filter(None, map(str.strip, separator.split(cell))))


def _items(cell: str) -> Choices | None:
    """Those of a list of strings, which a cell spells as JSON."""
    if cell.startswith(('["', "[]")):
        with suppress(ValueError, RecursionError):
            if all(isinstance(item, str) for item in json.loads(cell)):
                return tuple(filter(None, map(str.strip, json.loads(cell))))
    return None


def _combine_freely(cells: Sequence[str], separator: re.Pattern[str]) -> bool:
    """A choice also stands alone, or in other places. A surname, a state or a clause does not."""
    if not any(map(separator.search, cells)):
        return False
    split = {tuple(map(fold, _parts(cell, separator))) for cell in cells}
    joined = Counter(part for parts in split if len(parts) > 1 for part in parts)
    before, after = defaultdict(set), defaultdict(set)
    for parts in split:
        for at, part in enumerate(parts):
            before[part].add(at)
            after[part].add(len(parts) - at)
    free = sum(
        count
        for part, count in joined.items()
        if (part,) in split or (len(before[part]) > 1 and len(after[part]) > 1)
    )
    return free > FREE * joined.total()
