"""Excel and OpenDocument workbooks: read by calamine, written by XlsxWriter."""

import io
import math
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, BinaryIO

from purport.errors import InputError, LimitError
from purport.files import content, delimited, grid, limits, long_cells, summary_sheet, text_columns
from purport.files.header import SAMPLE_ROWS, TITLE_ROWS
from purport.files.parts import Options, Part
from purport.files.table import Table, find, matching
from purport.files.values import Value, cell_text

# Excel's limits.
EXCEL_ROWS = 1_048_576
EXCEL_DIGITS = 15
# Before this day Excel's calendar is wrong, and before 1900 it has none.
FIRST_DAY = date(1900, 3, 1)

_DATE_FORMATS = {
    date: "yyyy-mm-dd",
    datetime: "yyyy-mm-dd hh:mm:ss",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}
_WIDEST_COLUMN = 60
# The summary's chart has a bar for each of this many, the largest.
_BARS = 20


def read_table(data: bytes, options: Options) -> Part:
    """The table on the sheet that `sheet=` names, or on the only one that holds text."""
    import python_calamine as calamine

    if data.startswith(content.ZIP_MAGIC):
        content.check_zip(data)
    elif not data.startswith(content.OFFICE_MAGIC):
        return _misnamed(data, options)
    try:
        book = calamine.load_workbook(io.BytesIO(data))
    except calamine.CalamineError as error:
        if isinstance(error, calamine.PasswordError) or content.is_locked_office_file(data):
            raise content.locked() from None
        raise
    rest = _cut_texts(book)
    part = _chosen_sheet(book, options, long_cells.SHEET if rest else None)
    if rest:
        long_cells.restore(part.table, rest)
    return part


def _cut_texts(book: Any) -> list[list[Value]]:
    """The rows of the sheet on which Purport wrote the ends of long texts, if there is one."""
    if long_cells.SHEET not in book.sheet_names:
        return []
    header, *rows = _cells(book, long_cells.SHEET) or [(0, [])]
    return [cells for _, cells in rows] if header[1] == long_cells.HEADER else []


def _chosen_sheet(book: Any, options: Options, but: str | None) -> Part:
    import python_calamine as calamine

    sheets = [
        sheet
        for sheet in book.sheets_metadata
        if sheet.typ == calamine.SheetTypeEnum.WorkSheet and sheet.name != but
    ]
    names = [sheet.name for sheet in sheets]
    if options.sheet is not None:
        numbered = {str(number): name for number, name in enumerate(names, 1)}
        if options.sheet in numbered and options.sheet not in names:
            return _sheet(book, numbered[options.sheet], options)
        return _sheet(book, find(options.sheet, names, "sheet"), options)
    shown = [sheet.name for sheet in sheets if sheet.visible == calamine.SheetVisibleEnum.Visible]
    parts, errors = {}, []
    for name in [name for name in shown if not _is_summary(book, name)] or shown or names:
        try:
            parts[name] = _sheet(book, name, options)
        except LimitError:
            raise
        except InputError as error:  # such as `header_row=` on an empty row of a cover sheet
            errors.append(error)
    parts = {name: part for name, part in parts.items() if len(part.table)}
    if not parts and errors:
        raise errors[0]
    return _only_sheet(parts, options) if parts else Part(Table({}))


def _is_summary(book: Any, name: str) -> bool:
    first = _cells(book, name)[:1] if name == summary_sheet.SHEET else []
    return any(cells[0] == summary_sheet.TITLE for _, cells in first)


def _misnamed(data: bytes, options: Options) -> Part:
    """Many systems export delimited text, or a web page, under Excel's extension."""
    text = content.decode(data, options.encoding)
    if text.lstrip().startswith("<"):
        raise InputError("It is HTML or XML under a workbook's name. Save it from Excel as .xlsx.")
    part = None if content.is_binary(text) else delimited.plain_table(text, options)
    if part is None:
        raise InputError("It is damaged, or is not a workbook. Save or export it again.")
    return part


def _only_sheet(parts: dict[str, Part], options: Options) -> Part:
    if len(parts) == 1:
        return next(iter(parts.values()))
    tables = {name: part.table for name, part in parts.items()}
    named = [
        name
        for name, table in tables.items()
        if all(matching(column, table.columns) for column in options.wanted)
    ]
    likely = named or [name for name, table in tables.items() if text_columns.has_prose(table)]
    likely = [name for name in likely if not _is_cover(tables[name])] or likely
    if len(likely) != 1:
        raise InputError(
            f"It has several sheets: {', '.join(map(repr, parts))}.",
            "Choose one with `sheet=`.",
            "sheet",
        )
    others = ", ".join(repr(name) for name in parts if name not in likely)
    part = parts[likely[0]]
    part.notes.append(f"The sheet {likely[0]!r} was read, not {others}. Choose with `sheet=`.")
    return part


def _is_cover(table: Table) -> bool:
    """A few lines in one column, as on a "Read me" sheet."""
    return len(table.columns) == 1 and len(table) < TITLE_ROWS


def _cells(book: Any, name: str) -> list[tuple[int, list[Value]]]:
    """A sheet's rows, each with its number."""
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    except Exception as error:
        if "limit exceeded" in str(error):
            raise LimitError(
                f"The sheet {name!r} spans more than the limit of {limits.CELLS:,} cells. "
                "Delete the stray cells far from the table."
            ) from None
        raise
    if sheet.start is None:
        return []
    limits.check_shape(sheet.height, sheet.width)
    cells = sheet.to_python(preserve_errors=True, empty_as_none=True)
    return list(enumerate(([*map(_value, row)] for row in cells), sheet.start[0] + 1))


def _sheet(book: Any, name: str, options: Options) -> Part:
    part = grid.to_part(grid.filled_rows(_cells(book, name)), options, empty=None)
    for values in part.table.columns.values():
        # A workbook does not tell a day from its midnight, so the rest of the column does.
        if {date, datetime} <= set(map(type, values)):
            values[:] = [datetime.combine(v, time()) if type(v) is date else v for v in values]
    return part


def _value(cell: Any) -> Value:
    if isinstance(cell, float):
        # A workbook stores every number as a float, and shows a whole one with no point.
        return int(cell) if cell.is_integer() and abs(cell) <= 2**53 else cell
    return getattr(cell, "value", cell)  # an error, such as #N/A, as it is shown


def check_holds(table: Table) -> None:
    """Refuse a table of more rows or columns than a sheet has."""
    room = EXCEL_ROWS - len(table.header_rows())
    if len(table) > room or len(table.columns) > limits.COLUMNS:
        raise LimitError(
            f"Excel holds {room:,} rows under a header and {limits.COLUMNS:,} columns, "
            f"and this table has {len(table):,} and {len(table.columns):,}. "
            "Write .csv, .jsonl or .parquet instead."
        )


class _EveryDigit(float):
    """XlsxWriter spells a number with 16 digits, and some floats need 17."""

    def __format__(self, spec: str) -> str:
        return float.__repr__(self)


def write_table(table: Table, stream: BinaryIO) -> None:
    from xlsxwriter import Workbook

    # Built in memory, so that a full disk is met here as an OSError and no text lands in /tmp.
    built = io.BytesIO()
    book = Workbook(built, {"in_memory": True, "use_zip64": True})
    sheet = book.add_worksheet()
    formats = {kind: book.add_format({"num_format": code}) for kind, code in _DATE_FORMATS.items()}
    whole = book.add_format({"num_format": "0"})
    headers, overflow = table.header_rows(), long_cells.Overflow()
    for column, values in enumerate(table.columns.values()):
        cells = [*(row[column] for row in headers), *values]
        widest = max(len(cell_text(value)) for value in cells[:SAMPLE_ROWS])
        sheet.set_column(column, column, min(widest, _WIDEST_COLUMN) + 2)
        for row, value in enumerate(cells):
            if isinstance(value, bool):
                sheet.write_boolean(row, column, value)
            elif isinstance(value, int) and abs(value) < 10**EXCEL_DIGITS:
                # The general format would show a long id as 1.23457E+11.
                sheet.write_number(row, column, value, whole)
            elif isinstance(value, float | Decimal) and _is_number(value):
                sheet.write_number(row, column, _EveryDigit(value))
            elif type(value) in formats and _is_moment(value):
                sheet.write_datetime(row, column, value, formats[type(value)])
            elif text := cell_text(value):
                _write_text(sheet, row, column, overflow.fitted(text))
    sheet.freeze_panes(len(headers), 0)
    if summary := summary_sheet.summary_of(table):
        _write_summary(book, summary)
    if overflow.rows:
        rest = book.add_worksheet(long_cells.SHEET)
        rest.write_row(0, 0, long_cells.HEADER)
        for row, (number, piece) in enumerate(overflow.rows, 1):
            rest.write_number(row, 0, number)
            _write_text(rest, row, 1, piece)
    book.close()
    stream.write(built.getbuffer())


def _write_summary(book: Any, summary: summary_sheet.Summary) -> None:
    sheet, top = book.add_worksheet(summary_sheet.SHEET), 4
    sheet.write_string(0, 0, summary_sheet.TITLE, book.add_format({"bold": True, "font_size": 14}))
    sheet.write_string(1, 0, summary.note)
    sheet.write_row(top - 1, 0, summary_sheet.HEADER, book.add_format({"bold": True, "bottom": 1}))
    for column, (width, code) in enumerate([(36, "@"), (12, "#,##0"), (8, "0.0%"), (70, "@")]):
        sheet.set_column(column, column, width, book.add_format({"num_format": code}))
    for row, (name, count, share, typical) in enumerate(summary.rows[: EXCEL_ROWS - top], top):
        _write_text(sheet, row, 0, name)
        sheet.write_row(row, 1, [count, share])
        _write_text(sheet, row, 3, typical)
    sheet.freeze_panes(top, 0)
    bars = min(len(summary.rows), _BARS)
    names, counts = ([summary_sheet.SHEET, top, at, top + bars - 1, at] for at in (0, 1))
    chart = book.add_chart({"type": "bar"})
    chart.add_series(
        {"categories": names, "values": counts, "gap": 50, "data_labels": {"value": True}}
    )
    some = f", in the {bars} largest" if bars < len(summary.rows) else ""
    chart.set_title({"name": f"Documents{some}", "name_font": {"size": 12}})
    chart.set_y_axis({"reverse": True})
    chart.set_x_axis({"visible": False, "major_gridlines": {"visible": False}})
    chart.set_legend({"none": True})
    chart.set_size({"width": 560, "height": 90 + 24 * bars})
    sheet.insert_chart(top, 4, chart)


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would paste such a string into the file as its own markup.
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
    else:
        sheet.write_string(row, column, text)


def _is_number(value: float | Decimal) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    short = value.is_finite() and len(value.as_tuple().digits) <= EXCEL_DIGITS
    return short and Decimal(repr(float(value))) == value


def _is_moment(value: Value) -> bool:
    """Whether Excel holds this date or time exactly. It has no zones, and counts milliseconds."""
    if isinstance(value, timedelta):
        return timedelta(0) <= value < timedelta(days=36_500) and value.microseconds % 1000 == 0
    if isinstance(value, datetime | time) and (value.tzinfo or value.microsecond % 1000):
        return False
    return not isinstance(value, date) or value.toordinal() >= FIRST_DAY.toordinal()
