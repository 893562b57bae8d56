"""Read a table with the columns `term`, and optionally `synonyms` and `parent`."""

from collections.abc import Iterator
from pathlib import Path

from purport import files
from purport.files.table import fold
from purport.vocabulary.terms import Entry, Relation


def read(path: Path) -> files.Table:
    table = files.preview([path]).table
    if "term" not in map(_column, table.columns):  # A header of words, over words, is not plain.
        table = files.preview([path], header_row=1).table
    return table


def entries(table: files.Table) -> Iterator[Entry]:
    """Raises `ValueError`, which names the row."""
    columns = {_column(name): values for name, values in table.columns.items()}
    if "term" not in columns:
        raise ValueError(
            f"it has no column named term, only {', '.join(list(table.columns)[:8])}. A table has "
            "the columns term, and optionally synonyms and parent"
        )
    cells = (columns.get(name, [None] * len(table)) for name in ("term", "synonym", "parent"))
    for row, own in enumerate(zip(*cells, strict=True), 1):
        term, synonyms, parents = files.cell_text(own[0]), *map(_parted, own[1:])
        if term.strip():
            yield Entry(term, synonyms, [(each, Relation.KIND) for each in parents])
        elif synonyms or parents:
            raise ValueError(f"row {row:,} under the header has no term")


def _column(name: str) -> str:
    return fold(name).removesuffix("s")


def _parted(cell: files.Value) -> list[str]:
    """JSON and Parquet may hold a list."""
    parts = cell if isinstance(cell, list) else files.cell_text(cell).split(";")
    return [each for each in map(files.cell_text, parts) if each.strip()]
