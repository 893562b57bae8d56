"""CSV, TSV and lines of text, read and written by the standard library's csv module."""

import csv
import io
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain, zip_longest
from typing import Any, BinaryIO, NamedTuple, cast

from purport.errors import InputError, counted
from purport.files import grid, limits
from purport.files.header import SAMPLE_ROWS, SENTENCE_WORDS, Row, filled, find_header, names_wanted
from purport.files.parts import TEXT, Options, Part
from purport.files.pasted import markdown_rows
from purport.files.table import Table, unique_names
from purport.files.values import Value, cell_text, is_blank

DELIMITERS = ",;\t|"
# The share of rows that must fit a header found under title rows. Commas in one column of prose
# split its rows into any number of cells, and so fail this.
AGREEMENT = 0.9
# A noncharacter, which no text holds: as the delimiter, it leaves each line one cell.
_NO_DELIMITER = "\uffff"
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_FORMULA = re.compile(r"[\t\r]|\s*=|[+\-@].", re.DOTALL)
_NUMBER = re.compile(r"[+-](?:\d[\d.,]*|[.,]\d+)(?:[eE][+-]?\d+)?%?")
_ESCAPE = re.compile(rb'\\["\\]')
_SERIAL = re.compile(r'([^\s"\d]{0,20})(\d{1,18})')
_MEND_QUOTES = 'Put the whole cell in quotes, and double each quote inside it ("").'

_cell_limit_lock = threading.RLock()


@contextmanager
def _long_cells() -> Iterator[None]:
    """Lift the csv module's limit on a cell, which is the whole process's, and put it back."""
    with _cell_limit_lock:
        before = csv.field_size_limit(limits.DOCUMENT_CHARACTERS)
        try:
            yield
        finally:
            csv.field_size_limit(before)


def read_table(text: str, options: Options, usual: str = ",") -> Part:
    """The table in delimited text. `usual` is the delimiter that the file's name suggests."""
    if marked := _markdown_table(text, options):
        return marked
    data, declared = _prepare(text)
    if b'"' not in data:
        _check_rows(data)
    delimiter = options.delimiter or declared or _find_delimiter(data, options, usual)
    rows = _read_rows(data, delimiter, options)
    part = grid.to_part(rows, options, empty="")
    if rows:
        start, _ = find_header(rows, options)
        width = max(filled(rows[start].cells)) + 1
        if short := [row.number for row in rows[start:] if len(row.cells) < width]:
            part.notes.append(
                f"{counted(len(short), 'row')} had fewer cells than the header, first at line "
                f"{short[0]}. The missing cells were read as empty."
            )
    return replace(part, table=_unescaped(part.table, options))


def plain_table(text: str, options: Options) -> Part | None:
    """The table in a file of no stated format, if it plainly is one."""
    if marked := _markdown_table(text, options):
        return marked
    data, declared = _prepare(text)
    if declared or options.delimiter or options.header_row is not None:
        return read_table(text, options, "\t")
    delimiter = _find_delimiter(data, options, "\t")
    rows = _sample(data, delimiter)
    if not rows:
        return None
    start, headed = find_header(rows, options)
    if names_wanted(rows[start], options) and (start == 0 or delimiter != _NO_DELIMITER):
        return read_table(text, options, "\t")
    header, body = rows[start].cells, rows[start + 1 :]
    even = len(body) > 1 and all(len(row.cells) == len(header) > 1 for row in body)
    # In prose a space follows each comma, and what stands between commas is longer than a name.
    named = headed and all(
        not cell.startswith(" ") and len(cell.split()) < SENTENCE_WORDS
        for cell in map(cell_text, header)
    )
    if even and (named or (delimiter == "\t" and not headed)):
        with suppress(InputError):
            return read_table(text, options, "\t")
    return None


def read_lines(text: str) -> Part:
    """A document a line."""
    data = text.encode()
    _check_rows(data)
    lines = enumerate(([line.rstrip("\r\n")] for line in _lines(data)), 1)
    texts = [row.cells[0] for row in grid.filled_rows(lines)]
    limits.check_shape(len(texts), 1)
    return Part(Table({TEXT: texts}))


def _markdown_table(text: str, options: Options) -> Part | None:
    if options.delimiter not in (None, "|") or (marked := markdown_rows(text)) is None:
        return None
    rows = grid.filled_rows(marked)
    if rows and options.header_row is None:
        options = replace(options, header_row=rows[0].number)
    _check_widths(rows, options)
    return grid.to_part(rows, options, empty="")


def _prepare(text: str) -> tuple[bytes, str | None]:
    """The text with its `sep=` line blanked, and the delimiter which that line declares."""
    # The end-of-file mark of old DOS programs is no row.
    if text.endswith(("\n\x1a", "\r\x1a")):
        text = text[:-1]
    line = _SEP_LINE.match(text)
    return (text[line.end() :].encode(), line[1]) if line else (text.encode(), None)


def _check_rows(data: bytes) -> None:
    """Where each line is a row, refuse too many at once, without parsing them."""
    limits.check_shape(data.count(b"\n") - 1, 1)


def _lines(data: bytes) -> io.TextIOWrapper:
    # A StringIO would hold four bytes for each character.
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")


def _parse(data: bytes, delimiter: str, most: int = limits.ROWS + 2, **style: Any) -> list[Row]:
    reader = csv.reader(_lines(data), delimiter=delimiter, **style)
    line = 1

    def numbered() -> Iterator[tuple[int, Sequence[Value]]]:
        nonlocal line
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1

    try:
        with _long_cells():
            return grid.filled_rows(numbered(), most)
    except csv.Error as error:
        if "field limit" in str(error):
            limits.check_document(limits.DOCUMENT_CHARACTERS + 1, f"A cell at line {line}")
        raise InputError(
            f"The row at line {line} has a quote that is never closed, or a stray one. "
            + _MEND_QUOTES
        ) from error


def _sample(data: bytes, delimiter: str) -> list[Row]:
    # Cut short, so that the wrong delimiter or a hostile line costs little.
    head = data[: 4 * limits.MB].decode(errors="ignore").encode()
    rows = _parse(head, delimiter, SAMPLE_ROWS)
    return rows[:-1] if len(head) < len(data) and len(rows) > 2 else rows


def _find_delimiter(data: bytes, options: Options, usual: str) -> str:
    """The delimiter under which the rows best fit a header."""
    fits = {
        delimiter: fit
        for delimiter in dict.fromkeys(usual + DELIMITERS)
        if (fit := _fit(_sample(data, delimiter), options)) is not None
    }
    best = max(fits, key=fits.__getitem__, default=None)
    return _NO_DELIMITER if best is None or fits[best].width == 1 else best


class _Fit(NamedTuple):
    named: bool  # the header names the text column
    split: bool
    share: float  # of rows as wide as the header
    width: int


def _fit(rows: Sequence[Row], options: Options) -> _Fit | None:
    """How well rows split by some delimiter make a table, or None if they make none."""
    if not rows:
        return None
    try:
        start, headed = find_header(rows, options)
    except InputError:
        return None
    header, body = rows[start].cells, rows[start + 1 :]
    named = headed and names_wanted(rows[start], options)
    share = sum(len(row.cells) == len(header) for row in body) / len(body) if body else 1.0
    if not named:
        # In prose a space follows each comma.
        spaced = all(cell_text(cell).startswith(" ") for cell in header[1:])
        doubtful = start or not headed
        if (
            len(header) == 1
            or (spaced and doubtful)
            or ((spaced or doubtful) and share < AGREEMENT)
        ):
            return None
    return _Fit(named, len(header) > 1, share, len(header))


def _read_rows(data: bytes, delimiter: str, options: Options) -> list[Row]:
    """The rows under standard quoting, or else under a style that fits each and loses nothing."""
    try:
        rows = _parse(data, delimiter, strict=True)
        _check_widths(rows, options)
        _check_stray_quotes(data, rows, delimiter)
    except InputError:
        styles: list[dict[str, Any]] = [{"skipinitialspace": True}]
        if delimiter in ("\t", _NO_DELIMITER):
            styles.insert(0, {"quoting": csv.QUOTE_NONE})
        # Any other backslash, as in a Windows path, is text, and this style would delete it.
        if b"\\" not in _ESCAPE.sub(b"", data):
            styles.append({"escapechar": "\\"})
        for style in styles:
            with suppress(InputError):
                rows = _parse(data, delimiter, strict=True, **style)
                _check_widths(rows, options)
                _check_stray_quotes(data, rows, delimiter)
                start, _ = find_header(rows, options)
                widths = {len(row.cells) for row in rows[start + 1 :]}
                # Web of Science ends each row but the header with one more tab.
                if len(widths) <= 1 and all(width >= len(rows[start].cells) for width in widths):
                    return rows
        raise
    return rows


def _check_stray_quotes(data: bytes, rows: Sequence[Row], delimiter: str) -> None:
    """Refuse a quoted cell that has swallowed rows: each of its lines is a whole row by itself."""
    if b'"' not in data or delimiter == _NO_DELIMITER:
        return
    values: dict[int, set[Value]] = {}

    def are_keys(cells: Sequence[str], column: int) -> bool:
        """Whether the cells are serial ids, or classes that other rows have."""
        if all(ids := [_SERIAL.fullmatch(cell) for cell in cells]):
            numbers = [int(id[2]) for id in ids if id]
            counting = numbers == list(range(numbers[0], numbers[0] + len(numbers)))
            # Prose has numbers before commas, but hardly before tabs.
            return len({id[1] for id in ids if id}) == 1 and (counting or delimiter == "\t")
        if column not in values:
            values[column] = {row.cells[column] for row in rows if len(row.cells) > column}
        return all(cell.strip() and cell in values[column] for cell in cells)

    for (number, cells), after in zip_longest(rows, rows[1:]):
        if after is not None and after.number == number + 1:
            continue
        line = delimiter.join(cast(Sequence[str], cells))
        lines = [each.split(delimiter) for each in re.split(r"[\r\n]+", line)]
        if (
            len(lines) > 1
            and all(len(each) == len(cells) > 1 for each in lines)
            and any(are_keys(column, at) for at, column in enumerate(zip(*lines, strict=True)))
        ):
            raise InputError(
                f"The row at line {number} has a stray quote, which joins it to the rows after "
                f"it. {_MEND_QUOTES}"
            )


def _check_widths(rows: Sequence[Row], options: Options) -> None:
    """Refuse a row with cells past the header's end: they would stand under the wrong names."""
    if not rows:
        return
    start, _ = find_header(rows, options)
    width = len(rows[start].cells)
    for number, cells in rows[start:]:
        if len(cells) > width and not all(map(is_blank, cells[width:])):
            raise InputError(
                f"Line {number} has {len(cells)} cells, but line {rows[start].number} has "
                f"{width}. Put quotes round a cell that holds the delimiter.",
                "Or say how the file is laid out, with `delimiter=` or `header_row=`.",
                "delimiter",
            )


def _needs_escape(text: str) -> bool:
    """Whether a spreadsheet would run the text, or it would be mistaken for such a text escaped."""
    bare = text.lstrip("'")
    return bool(_FORMULA.match(bare)) and not _NUMBER.fullmatch(bare)


def _escaped(value: Value) -> str:
    """A cell's text, behind an apostrophe if it needs one."""
    if not isinstance(value, str):
        return cell_text(value)
    return f"'{value}" if _needs_escape(value) else value


def _unescaped(table: Table, options: Options) -> Table:
    """The table without the apostrophes of `_escaped`, if Purport wrote it.

    It did if the table has its results, or else its byte-order mark and no bare formula.
    """

    def cells() -> Iterator[Any]:
        return chain(*table.header_rows(), *table.columns.values())

    has_results = bool(table.result_columns())
    if not (has_results or options.byte_order_mark) or not any(cell[:1] == "'" for cell in cells()):
        return table
    if not has_results and any(cell[:1] != "'" and _needs_escape(cell) for cell in cells()):
        return table

    def plain(cell: Any) -> Any:
        return cell[1:] if cell[:1] == "'" and _needs_escape(cell) else cell

    names = dict(zip(table.columns, unique_names([*map(plain, table.columns)]), strict=True))
    return Table(
        {names[name]: [*map(plain, cells)] for name, cells in table.columns.items()},
        {
            names[name]: plain(was) if isinstance(was, str) else [*map(plain, was)]
            for name, was in table.headers.items()
        },
        table.numbers,
    )


def write_table(table: Table, stream: BinaryIO, delimiter: str) -> None:
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", newline="")
    # In one column, a bare comma or semicolon would look like a delimiter.
    quoting = csv.QUOTE_ALL if len(table.columns) == 1 else csv.QUOTE_MINIMAL
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting)  # type: ignore[arg-type]
    try:
        writer.writerows(map(_escaped, row) for row in table.header_rows())
        writer.writerows(
            zip(*(map(_escaped, cells) for cells in table.columns.values()), strict=True)
        )
    finally:
        text.detach()
