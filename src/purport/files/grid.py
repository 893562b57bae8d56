"""From rows of cells to a table, without what is only layout."""

from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest

from purport.errors import counted
from purport.files import limits, surveys
from purport.files.header import Row, find_header, is_plainly_header
from purport.files.parts import Options, Part
from purport.files.table import Headers, Table, unique_names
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
    depth = headed and 1 + surveys.extra_header_rows([row.cells for row in rows[start : start + 3]])
    table = _table(rows[start : start + depth], rows[start + depth :], empty)
    if options.header_row is not None:
        return Part(table)
    number = rows[start].number
    if not headed:
        return Part(table, ["The first row reads as data. If it is a header, pass `header_row=1`."])
    if depth == 1 and not is_plainly_header(rows, start, options):
        doubt = (
            f"It is not plain whether row {number} is a header. Pass `header_row=0` if it is data, "
            f"or `header_row={number}` if it names the columns (a later number if it is a title)."
        )
        return Part(table, [doubt], doubt=doubt)
    titled = (
        f"The header is row {number}; {counted(start, 'title row')} above it left out. "
        "If that is wrong, pass `header_row=`."
    )
    return Part(table, [titled] if start else [])


def _table(header: Sequence[Row], body: Sequence[Row], empty: Value) -> Table:
    """The columns that have a header or a value."""
    limits.check_shape(len(body), max(len(row.cells) for row in [*header, *body]))
    above = zip_longest(*(map(cell_text, row.cells) for row in header), fillvalue="")
    below = zip_longest(*(row.cells for row in body), fillvalue=empty)
    kept = [
        (list(head or [""] * len(header)), [empty] * len(body) if values is None else list(values))
        for head, values in zip_longest(above, below)
        if not all(map(is_blank, head or ())) or not all(map(is_blank, values or ()))
    ]
    # SurveyMonkey names a question's later choices in its second row alone.
    names = unique_names([next(filter(str.strip, head), "") for head, _ in kept])
    headers: Headers = {
        name: head if len(head) > 1 else head[0]
        for name, (head, _) in zip(names, kept, strict=True)
        if head and head != [name]
    }
    columns = {name: values for name, (_, values) in zip(names, kept, strict=True)}
    return Table(columns, headers, [row.number for row in body])
