"""Print a result as aligned columns."""

from collections.abc import Sequence


def say_columns(rows: Sequence[Sequence[str]], indent: str = "") -> None:
    """Each column is as wide as its widest cell. Users' text in a cell stays text."""
    from purport.files import printable

    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        print(indent + "  ".join(padded).rstrip())
