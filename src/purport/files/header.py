"""Which row heads a table: the first, a later one under titles, or none."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from statistics import median
from typing import NamedTuple

from purport.errors import InputError
from purport.files import citations, surveys
from purport.files.column_names import is_column_name
from purport.files.parts import Options
from purport.files.table import fold
from purport.files.values import Value, cell_text, is_blank

# Report generators put a few lines above the header, and none puts a page of them.
TITLE_ROWS = 30
# Enough rows to show what each column holds.
SAMPLE_ROWS = 200
# Enough columns to tell a header from a title, however wide the table.
SAMPLE_COLUMNS = 256
# From this many words a cell reads as a sentence more than as a name.
SENTENCE_WORDS = 4
# A column of this many values has shown all its kinds, if hardly any of them comes only once.
SETTLED_ROWS = 50
# Among this many of customers' own messages, one would be a question.
ANSWERS = 20

_FIRST_PERSON = re.compile(r"\b(i|my|me)\b", re.IGNORECASE)
_YOU_OR_US = re.compile(r"\b(your?|we|us|our)\b", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_LETTERS = re.compile(r"[^\W\d]+")
# What stands for a missing number or date.
_MISSING = re.compile(r"#?n/?a|nan|null|none|unknown|tb[cd]|[-–—?.]+", re.IGNORECASE)
_FIGURE = re.compile(r"[\s$€£#(+-]*\d[\d\s.,:/%TZ)+-]*")


class Row(NamedTuple):
    number: int  # as an editor or a spreadsheet shows it
    cells: Sequence[Value]


class _Seen(NamedTuple):
    """A row as the search for a header sees it."""

    number: int
    texts: dict[int, str]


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
        for at, (number, _) in enumerate(rows):
            if number == options.header_row:
                return at, True
        raise InputError(
            f"Row {options.header_row} is empty.",
            "Give `header_row=` the header's row.",
            "header_row",
        )
    top = [row.cells[:SAMPLE_COLUMNS] for row in rows[: TITLE_ROWS + 3]]
    surveyed = [at for at in range(len(top)) if surveys.extra_header_rows(top[at : at + 3])]
    if surveyed:
        return surveyed[0], True
    if names_wanted(rows[0], options):
        return 0, True
    sample = [_Seen(row.number, filled(row.cells)) for row in rows[:SAMPLE_ROWS]]
    start = 0
    for at in range(1, min(TITLE_ROWS + 1, len(sample))):
        above, row, below = sample[start:at], sample[at], sample[at + 1 :]
        if any(len(title.texts) > len(row.texts) for title in above):
            continue
        named = names_wanted(rows[at], options)
        if len(row.texts) == 1:
            heads = _heads_one_column(above, row, below, named)
        elif _are_titles(above, row):
            heads = named or _is_header(row, below, _has_gap(above, row))
        else:
            # The rows above could be a header with gaps, so this one must be unmistakable.
            heads = (
                all(len(title.texts) < len(row.texts) for title in above)
                and (named or _stands_out(row, below))
                and _are_names(row, below)
            )
        if heads and named:
            return at, True
        start = at if heads else start
    return start, start > 0 or not _is_data(sample[0], sample[1:])


def is_plainly_header(rows: Sequence[Row], start: int, options: Options) -> bool:
    """Whether the row that `find_header` took for a header could not be a document too."""
    seen = [_Seen(row.number, filled(row.cells)) for row in rows[: start + SAMPLE_ROWS]]
    first, *below = seen[start:]
    names = {fold(text[:999]) for text in first.texts.values()}
    columns = _columns(first, below)
    if names_wanted(rows[start], options) or fold(options.id or "\0") in names:
        return True
    if citations.text_columns(list(names), ()):
        return True
    if not columns:
        return any(map(is_column_name, first.texts.values()))
    # Such as the headers that pandas gives to columns with no names, or leaves out for its index.
    if _is_numbering(first) or _stands_out(first, below) or _has_index(first, below):
        return True
    named = sum(is_column_name(text) and text not in rest for text, rest in columns)
    if any(_could_be_text(*column) and not _is_survey_question(*column) for column in columns):
        return named > 1
    if any(_asks_the_reader(*column) for column in columns):
        return True
    # One odd cell may be a rare class or a curt answer, but not beside another or under a title.
    set_off = start > 0 and _has_gap(seen[:start], first)
    return named > 0 or set_off + sum(_is_odd(*column) for column in columns) > 1


def _could_be_text(text: str, rest: Sequence[str]) -> bool:
    """Whether a cell could be one more of the sentences under it."""
    if median(map(_words, rest)) < SENTENCE_WORDS - 1 or is_column_name(text):
        return False
    return text.endswith((".", "!", "?")) or _words(text) >= SENTENCE_WORDS


def _is_survey_question(text: str, rest: Sequence[str]) -> bool:
    return _asks(text, rest) and not _FIRST_PERSON.search(text)


def _asks_the_reader(text: str, rest: Sequence[str]) -> bool:
    """Whether a question to or about "you" or "us" stands over many answers and no question."""
    alone = len(rest) >= ANSWERS and not any(other.endswith("?") for other in rest)
    return alone and _is_survey_question(text, rest) and bool(_YOU_OR_US.search(text))


def _is_odd(text: str, rest: Sequence[str]) -> bool:
    """Whether a cell is unlike all under it: a question, a name over prose, or no usual value."""
    if _is_prose(rest):
        return _is_survey_question(text, rest) or _words(text) < min(3, *map(_words, rest))
    return _is_new_kind(text, rest) or ("@" not in text and all("@" in other for other in rest))


def _is_numbering(row: _Seen) -> bool:
    return all(text == str(at) for at, text in row.texts.items())


def _has_index(first: _Seen, below: Sequence[_Seen]) -> bool:
    return 0 not in first.texts and below[0].texts.get(0) in ("0", "1")


def _is_new_kind(text: str, rest: Sequence[str]) -> bool:
    """Whether a cell is none of the few values that a long column keeps repeating."""
    counts = Counter(rest)
    lone = sum(count == 1 for count in counts.values())
    return text not in counts and _words(text) <= 2 and len(rest) >= SETTLED_ROWS * max(lone, 1)


def _has_gap(above: Sequence[_Seen], row: _Seen) -> bool:
    """Whether an empty line comes before the row, and not only the rest of a cell's lines."""
    breaks = sum(text.count("\n") for text in above[-1].texts.values())
    return row.number - above[-1].number > 1 + breaks


def _heads_one_column(
    above: Sequence[_Seen], row: _Seen, below: Sequence[_Seen], named: bool
) -> bool:
    """Whether a lone cell is a header under a line or two of title, and not just a short answer."""
    if len(above) > 2 or not (columns := _columns(row, below)):
        return False
    ((text, rest),) = columns
    gap = _has_gap(above, row)
    if named:
        return gap or _is_prose(rest)
    if all(next(iter(title.texts.values())).startswith("# ") for title in above):
        return is_column_name(text)
    (title,) = above[0].texts.values()
    titled = _words(title) > 1 and not title.endswith(("?", ":", "."))
    return gap and titled and _words(text) == 1 and text not in rest and _is_prose(rest)


def _are_titles(above: Sequence[_Seen], row: _Seen) -> bool:
    """Whether each row above is too narrow, or too unlike a header, to head this one."""
    width, gap = len(row.texts), _has_gap(above, row)
    for title in above:
        first, *others = title.texts.values()
        count = len(title.texts)
        at_left = min(title.texts) <= min(row.texts)
        labelled = first.endswith(":") or (first.startswith("#") and count < width)
        dated = count == 2 and _is_figure(others[0]) and not _is_figure(first)
        if count == width:
            fits = gap and (dated or labelled)
        else:
            # pandas leaves the first header of two empty, so a narrow row must start at the left.
            narrow = count <= 3 and 2 * count <= width and (at_left or width > 3 * count)
            fits = narrow or gap or dated or labelled
        if not fits:
            return False
    return True


def _is_header(row: _Seen, below: Sequence[_Seen], gap: bool) -> bool:
    """Whether a row under titles holds names or questions, and not values like those below it."""
    if not below or _is_figure(next(iter(row.texts.values()))):
        return False
    if _stands_out(row, below) or _are_names(row, below):
        return True
    columns = _columns(row, below)
    return (gap or any(_asks(*column) for column in columns)) and not _is_data(row, below)


def _stands_out(row: _Seen, below: Sequence[_Seen]) -> bool:
    """Whether a short cell with no digit stands over a column in which every cell has one."""
    return any(
        not _DIGIT.search(text) and all(map(_DIGIT.search, rest)) and not _is_prose(rest)
        for text, rest in _columns(row, below)
    )


def _are_names(row: _Seen, below: Sequence[_Seen]) -> bool:
    if _is_figure(next(iter(row.texts.values()))):
        return False
    return not any(
        _words(text) >= SENTENCE_WORDS or text in rest or all(map(_is_code, [text, *rest]))
        for text, rest in _columns(row, below)
    )


def _is_data(first: _Seen, below: Sequence[_Seen]) -> bool:
    """Whether the first row is plainly one more like those below, so that there is no header."""
    columns = _columns(first, below)
    if not columns or any(
        all(map(_is_figure, rest)) and not _is_figure(text) for text, rest in columns
    ):
        return False
    # pandas numbers the columns that have no names.
    if len(first.texts) > 1 and _is_numbering(first):
        return False
    text, rest = columns[0]
    if len(first.texts) == 1 and _is_sentence(text):
        return 2 * sum(map(_is_sentence, rest)) >= len(rest)
    if all(map(_is_figure, rest)):
        return True
    prose = [(text, rest) for text, rest in columns if _is_prose(rest)]
    nameless = bool(prose) and not any(_words(t) <= 2 or _asks(t, rest) for t, rest in prose)
    if nameless and any(
        all(map(_is_figure, rest)) or text in rest or all(map(_is_code, [text, *rest]))
        for text, rest in columns
    ):
        return True
    if _stands_out(first, below):
        return False
    named = [is_column_name(text) for text in first.texts.values()]
    if not any(named) and any(_has_same_shape(*column) for column in columns):
        return True
    # A survey's tick-box column repeats its own header, and is otherwise empty.
    return any(
        text in rest and (len(rest) == len(below) or len(set(rest)) > 1) for text, rest in columns
    ) and not all(named)


def _has_same_shape(text: str, rest: Sequence[str]) -> bool:
    """Whether a code, date or address is built like most of those under it."""

    def shape(cell: str) -> str:
        return "@" if "@" in cell else _DIGIT.sub("9", _LETTERS.sub("a", cell[:99]))

    own = shape(text)
    formed = "9" in own or own == "@"
    return (
        formed and not _is_prose(rest) and 2 * sum(shape(cell) == own for cell in rest) > len(rest)
    )


def _asks(text: str, rest: Sequence[str]) -> bool:
    """Whether this is a survey's question, over answers that are not questions themselves."""
    few_ask = 10 * sum(other.endswith("?") for other in rest) < len(rest)
    return text.endswith(":") or (text.endswith("?") and few_ask)


def _is_prose(texts: Sequence[str]) -> bool:
    return median(map(_words, texts)) >= SENTENCE_WORDS


def _columns(row: _Seen, below: Sequence[_Seen]) -> list[tuple[str, list[str]]]:
    """Each cell that has others under it, with those. Not a missing figure or a repeated row."""
    others = [other.texts for other in below if other.texts != row.texts]
    pairs = (
        (text, [cells[at] for cells in others if at in cells]) for at, text in row.texts.items()
    )
    return [
        (text, rest)
        for text, rest in pairs
        if rest and not (_MISSING.fullmatch(text) and all(map(_DIGIT.search, rest)))
    ]


def _is_figure(text: str) -> bool:
    return _FIGURE.fullmatch(text) is not None


def _is_code(text: str) -> bool:
    """Such as T-104 or 2025-01-02, but not a year, which may well be a header."""
    return _words(text) == 1 and not text.isdigit() and _DIGIT.search(text) is not None


def _words(text: str) -> int:
    return len(text.split(maxsplit=SENTENCE_WORDS))


def _is_sentence(text: str) -> bool:
    return text.endswith((".", "!")) and _words(text) >= SENTENCE_WORDS
