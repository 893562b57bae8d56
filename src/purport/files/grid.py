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
# Enough columns to tell a header from a title, however wide the table.
SAMPLE_COLUMNS = 256
# From this many words a cell reads as a sentence more than as a name.
SENTENCE_WORDS = 4

_DIGIT = re.compile(r"\d")
_FIGURE = re.compile(r"[\s$€£#(+-]*\d[\d\s.,:/%TZ)+-]*")


class Row(NamedTuple):
    number: int  # as an editor or a spreadsheet shows it
    cells: Sequence[Value]


class _Seen(NamedTuple):
    """A row as the search for a header sees it."""

    number: int
    texts: dict[int, str]


def filled_rows(
    rows: Iterable[tuple[int, Sequence[Value]]], most: int = limits.ROWS + 2
) -> list[Row]:
    """Up to `most` numbered rows, leaving out those whose cells are all empty."""
    kept = (Row(number, cells) for number, cells in rows if not all(map(is_blank, cells)))
    return list(islice(kept, most))


def filled(cells: Sequence[Value]) -> dict[int, str]:
    """The text of the first cells that have any, by column."""
    kept = ((at, cell_text(cell).strip()) for at, cell in enumerate(cells) if not is_blank(cell))
    return dict(islice(kept, SAMPLE_COLUMNS))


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
    if names_wanted(rows[0], options):
        return 0, True
    sample = [_Seen(row.number, filled(row.cells)) for row in rows[:SAMPLE_ROWS]]
    start = 0
    for at in range(1, min(TITLE_ROWS + 1, len(sample))):
        if _are_titles(sample[start:at], sample[at]):
            if names_wanted(rows[at], options):
                return at, True
            if _is_header(sample[at], sample[at + 1 :]):
                start = at
    return start, start > 0 or not _is_data(sample[0], sample[1:])


def _are_titles(above: Sequence[_Seen], row: _Seen) -> bool:
    """Whether each row above is too narrow, or too unlike a header, to head this one."""
    width = len(row.texts)
    gap = row.number - above[-1].number > 1
    for title in above:
        first, *others = title.texts.values()
        count = len(title.texts)
        if count == width == 1:
            # One column, unless a gap sets a line or two apart from it.
            fits = gap and len(above) <= 3
        elif count == 1:
            # pandas leaves the first header of two empty.
            fits = gap or width > 2 or min(title.texts) <= min(row.texts)
        else:
            labelled = first.endswith(":") or (first.startswith("#") and count < width)
            dated = count == 2 and _is_figure(others[0]) and not _is_figure(first)
            fits = (
                (2 * count <= width and min(title.texts) <= min(row.texts) and count <= 3)
                or (count < width and (gap or dated or labelled))
                or (count == width and gap and (dated or labelled))
            )
        if not fits:
            return False
    return True


def _is_header(row: _Seen, below: Sequence[_Seen]) -> bool:
    """Whether a row that is not the first holds names, and not values like those below it."""
    texts = list(row.texts.values())
    if len(texts) == 1 or not below or _is_figure(texts[0]):
        return False
    columns = _columns(row, below)
    if any(not _DIGIT.search(text) and all(map(_DIGIT.search, rest)) for text, rest in columns):
        return True
    if any(map(_is_sentence, texts)) or _is_data(row, below):
        return False
    return not any(
        text in rest or (_is_code(text) and all(map(_is_code, rest))) for text, rest in columns
    )


def _is_data(first: _Seen, below: Sequence[_Seen]) -> bool:
    """Whether the first row is plainly one more like those below, so that there is no header."""
    alike = prose_alike = value_alike = False
    for place, (text, rest) in enumerate(_columns(first, below)):
        figures = all(map(_is_figure, rest))
        prose = median(map(_words, rest)) >= SENTENCE_WORDS
        asks = text.endswith(":") or (
            text.endswith("?") and not any("?" in other for other in rest)
        )
        if (figures and not _is_figure(text)) or (prose and (_words(text) <= 2 or asks)):
            return False
        alike |= figures and place == 0
        alike |= _is_sentence(text) and 2 * sum(map(_is_sentence, rest)) >= len(rest)
        prose_alike |= prose
        value_alike |= figures or text in rest
    return alike or (prose_alike and value_alike)


def _columns(row: _Seen, below: Sequence[_Seen]) -> list[tuple[str, list[str]]]:
    """Each cell that has others under it, with those. A repeat of the whole row is left out."""
    others = [other.texts for other in below if other.texts != row.texts]
    pairs = (
        (text, [cells[at] for cells in others if at in cells]) for at, text in row.texts.items()
    )
    return [(text, rest) for text, rest in pairs if rest]


def _is_figure(text: str) -> bool:
    return _FIGURE.fullmatch(text) is not None


def _is_code(text: str) -> bool:
    """Such as T-104 or 2025-01-02, but not a year, which may well be a header."""
    return _words(text) == 1 and not text.isdigit() and _DIGIT.search(text) is not None


def _words(text: str) -> int:
    return len(text.split(maxsplit=SENTENCE_WORDS))


def _is_sentence(text: str) -> bool:
    return text.endswith((".", "!")) and _words(text) >= SENTENCE_WORDS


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
        elif len(names) == 1 and _words(names[0]) >= SENTENCE_WORDS:
            notes.append("The first row was taken as a header. If it is not, pass --header-row 0.")
    return Part(Table(columns, headers if headed else {}), notes)
