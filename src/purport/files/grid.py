"""From rows of cells to a table, without what is only layout."""

from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest

from purport.errors import counted
from purport.files import limits
from purport.files.header import Row, find_header, is_plainly_header
from purport.files.parts import Options, Part
from purport.files.table import Table, unique_names
from purport.files.values import Value, cell_text, is_blank


def filled_rows(
    rows: Iterable[tuple[int, Sequence[Value]]], most: int = limits.ROWS + 2
) -> list[Row]:
    """Up to `most` numbered rows, leaving out those whose cells are all empty."""
    kept = (Row(number, cells) for number, cells in rows if not all(map(is_blank, cells)))
    return list(islice(kept, most))


def to_part(rows: Sequence[Row], options: Options, empty: Value) -> Part:
    """The table in these rows. Short rows are filled out with `empty`."""
    if not rows:
        return Part(Table({}))
    start, headed = find_header(rows, options)
    header = [cell_text(cell) for cell in rows[start].cells] if headed else []
    body = [row.cells for row in rows[start + headed :]]
    limits.check_shape(len(body), max(len(header), max(map(len, body), default=0)))
    cells = zip_longest(*body, fillvalue=empty)
    kept = [
        (name or "", [empty] * len(body) if values is None else list(values))
        for name, values in zip_longest(header, cells)
        if not is_blank(name) or not all(map(is_blank, values or ()))
    ]
    names = unique_names([name for name, _ in kept])
    columns = {name: values for name, (_, values) in zip(names, kept, strict=True)}
    headers = {name: was for name, (was, _) in zip(names, kept, strict=True) if name != was}
    table = Table(columns, headers if headed else {})
    if options.header_row is not None:
        return Part(table)
    number = rows[start].number
    if not headed:
        return Part(table, ["The first row reads as data. If it is a header, pass --header-row 1."])
    if not is_plainly_header(rows, start, options):
        doubt = (
            f"It is not plain whether row {number} is a header. Pass --header-row 0 if it is data, "
            f"or --header-row {number} if it names the columns (a later number if it is a title)."
        )
        return Part(table, [doubt], doubt=doubt)
    titled = (
        f"The header is row {number}; {counted(start, 'title row')} above it left out. "
        "If that is wrong, pass --header-row."
    )
    return Part(table, [titled] if start else [])
