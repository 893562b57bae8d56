"""From rows of cells to a table: find the header, and drop what is only layout."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest
from statistics import median
from typing import NamedTuple

from purport.errors import InputError
from purport.files import limits
from purport.files.parts import Options, Part, counted
from purport.files.table import Table, fold, unique_names
from purport.files.values import Value, cell_text, is_blank

# Report generators put a few lines above the header, and none puts a page of them.
TITLE_ROWS = 30
# Enough rows to show what each column holds.
SAMPLE_ROWS = 200
# From this many words a cell reads as a sentence more than as a name.
SENTENCE_WORDS = 4

_FIGURE = re.compile(r"[\s$€£#(+-]*\d[\d\s.,:/%TZ)+-]*")


class Row(NamedTuple):
    number: int  # as an editor or a spreadsheet shows it
    cells: Sequence[Value]


def filled_rows(
    rows: Iterable[tuple[int, Sequence[Value]]], most: int = limits.ROWS + 2
) -> list[Row]:
    """Up to `most` numbered rows, leaving out those whose cells are all empty."""
    kept = (Row(number, cells) for number, cells in rows if not all(map(is_blank, cells)))
    return list(islice(kept, most))


def filled(cells: Sequence[Value]) -> dict[int, str]:
    """The text of the cells that have any, by column."""
    return {at: cell_text(cell).strip() for at, cell in enumerate(cells) if not is_blank(cell)}


def names_wanted(row: Row, options: Options) -> bool:
    return set(map(fold, options.wanted)) <= {
        fold(text[:999]) for text in filled(row.cells).values()
    }


def find_header(rows: Sequence[Row], options: Options) -> tuple[int, bool]:
    """Where among the rows the table starts, and whether that row is a header."""
    if options.header_row == 0:
        return 0, False
    if options.header_row is not None:
        for at, row in enumerate(rows):
            if row.number == options.header_row:
                return at, True
        raise InputError(f"Row {options.header_row} is empty. Give --header-row the header's row.")
    sample = rows[:SAMPLE_ROWS]
    start = 0
    for at, row in enumerate(sample[:TITLE_ROWS]):
        if at and not _are_titles(sample[start:at], row):
            continue
        if names_wanted(row, options) and (at == 0 or _is_header(row, sample[at + 1 :], True)):
            return at, True
        if at and _is_header(row, sample[at + 1 :], False):
            start = at
    return start, start > 0 or not _is_data(sample[0], sample[1:])


def _are_titles(above: Sequence[Row], row: Row) -> bool:
    """Whether each row above is too narrow, or too unlike a header, to head this one."""
    width = len(filled(row.cells))
    gap = row.number - above[0].number > len(above) and row.number - above[-1].number > 1
    for title in above:
        cells = filled(title.cells)
        texts = list(cells.values())
        labelled = texts[0].endswith(":") or texts[0].startswith("#")
        dated = len(texts) == 2 and _FIGURE.fullmatch(texts[1]) is not None
        if len(cells) == 1:
            # A lone cell over a lone cell is a one-column table, unless a gap sets it apart.
            fits = width > 1 or (gap and len(above) <= 3 and _is_short_name(row))
        else:
            fits = 2 * len(cells) <= width or (
                len(cells) <= width and (labelled or (dated and gap))
            )
            fits = fits or (len(cells) < width and (gap or dated))
        if not fits:
            return False
    return True


def _is_short_name(row: Row) -> bool:
    return all(len(text.split()) == 1 for text in filled(row.cells).values())


def _is_header(row: Row, below: Sequence[Row], named: bool) -> bool:
    """Whether a later row holds names: no figures, no sentences, no values seen below."""
    cells = filled(row.cells)
    if named:
        return True
    if len(cells) == 1 or not below:
        return False
    figures = sum(_FIGURE.fullmatch(text) is not None for text in cells.values())
    if figures and (_FIGURE.fullmatch(next(iter(cells.values()))) or _is_data(row, below)):
        return False
    if any(_is_sentence(text) for text in cells.values()):
        return False
    others = [filled(other.cells) for other in below]
    return not any(other != cells and other.items() & cells.items() for other in others)


def _is_sentence(text: str) -> bool:
    return text.endswith((".", "!")) and len(text.split(maxsplit=SENTENCE_WORDS)) >= SENTENCE_WORDS


def _is_data(first: Row, below: Sequence[Row]) -> bool:
    """Whether the first row is plainly one more like those below, so that there is no header."""
    alike = False
    others = [filled(row.cells) for row in below]
    cells = filled(first.cells)
    for at, text in cells.items():
        column = [other[at] for other in others if at in other]
        if not column:
            continue
        figure = _FIGURE.fullmatch(text) is not None
        figures = all(_FIGURE.fullmatch(other) for other in column)
        words = len(text.split(maxsplit=SENTENCE_WORDS))
        prose = (
            median(len(other.split(maxsplit=SENTENCE_WORDS)) for other in column) >= SENTENCE_WORDS
        )
        if (figures and not figure) or (prose and (words <= 2 or text.endswith(("?", ":")))):
            return False
        alike |= figure and figures
        alike |= _is_sentence(text) and 2 * sum(map(_is_sentence, column)) >= len(column)
    return alike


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
    notes = []
    if options.header_row is None:
        if start:
            notes.append(
                f"The header is row {rows[start].number}; {counted(start, 'title row')} above it "
                "left out. If that is wrong, pass --header-row."
            )
        elif not headed:
            notes.append("The first row reads as data. If it is a header, pass --header-row 1.")
        elif len(names) == 1 and len(names[0].split()) >= SENTENCE_WORDS:
            notes.append("The first row was taken as a header. If it is not, pass --header-row 0.")
    return Part(Table(columns, headers if headed else {}), notes)
