"""A column as its distinct cells, so that each is read once."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

import numpy as np

from purport._runtime.arrays import Ints
from purport._runtime.unicode import normalized
from purport.files import Value, cell_text

Item = TypeVar("Item", bound=Hashable)


def factorise(items: Iterable[Item]) -> tuple[list[Item], Ints]:
    """The distinct items, and each item's place among them."""
    places: dict[Item, int] = {}
    codes = [places.setdefault(item, len(places)) for item in items]
    return list(places), np.array(codes, np.int64)


def fold(value: str) -> str:
    """A value without what does not count: case, spacing and how accents are composed."""
    return " ".join((value if value.isascii() else normalized(value, "NFC")).casefold().split())


def spellings(cells: Sequence[Value]) -> list[str]:
    """As an exported table has them, without outer spaces. NaN is an empty cell."""
    return [
        cell.strip() if type(cell) is str else cell_text(cell) if cell == cell else ""
        for cell in cells
    ]
