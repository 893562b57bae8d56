"""Read a table with the columns `term`, and optionally `synonyms` and `parent`, or a dict."""

from collections.abc import Iterable, Iterator, Mapping, Set
from pathlib import Path
from typing import Any, cast

from purport import files
from purport.files.table import fold
from purport.vocabulary.terms import Entry, Relation


def read(path: Path) -> files.Table:
    table = files.preview([path]).table
    if "term" not in map(_column, table.columns):  # A header of words, over words, is not plain.
        table = files.preview([path], header_row=1).table
    return table


def of_frame(frame: Any) -> files.Table:
    if hasattr(frame, "notna"):  # pandas has several kinds of missing value.
        frame = frame.astype(object).where(frame.notna(), None)
    pairs = frame.items() if hasattr(frame, "items") else frame.to_dict().items()
    return files.Table({str(name): list(values) for name, values in pairs})


def of_mapping(terms: Mapping[Any, Any]) -> files.Table:
    """From each term to its synonyms, or to a mapping of the other columns. Raises `ValueError`."""
    if terms.keys() >= {"term", "synonyms"}:
        raise ValueError("its keys must be terms. Give the columns of a table as a data frame")
    rows = []
    for term, given in terms.items():
        pairs = given.items() if isinstance(given, Mapping) else [("synonyms", given)]
        row = {_column(str(name)): value for name, value in pairs}
        if not row.keys() <= {"synonym", "parent"}:
            raise ValueError(f"the term {term!r} may have only the keys 'synonyms' and 'parents'")
        rows.append({"term": term, **row})
    return files.Table.from_rows(rows) if rows else files.Table({"term": []})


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


def _parted(cell: Any) -> list[str]:
    """JSON, Parquet and Python may give a list. A set is sorted, so that every run is the same."""
    if isinstance(cell, str | bytes | Mapping) or not isinstance(cell, Iterable):
        cell = files.cell_text(cast(files.Value, cell)).split(";")
    parts = sorted(cell, key=str) if isinstance(cell, Set) else cell
    return [each for each in map(files.cell_text, parts) if each.strip()]
