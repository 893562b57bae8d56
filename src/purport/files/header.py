"""Which row heads a table: the first, a later one under titles, or none."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from statistics import median
from typing import Literal, NamedTuple

from purport.errors import InputError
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

# What people call columns, and do not call the classes in them.
_USUAL_NAMES = frozenset(
    "abstract answer answers author body category class comment comments content date description "
    "feedback id label labels message name note notes question reason region respondent response "
    "responses review reviews sentence sentiment subject summary tag text ticket timestamp title "
    "topic tweet type url user who".split()
)
_FIRST_PERSON = re.compile(r"\b(i|my|me)\b", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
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
        raise InputError(f"Row {options.header_row} is empty. Give --header-row the header's row.")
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


def header_certainty(rows: Sequence[Row], options: Options) -> Literal["sure", "likely", "unsure"]:
    """How plain it is that a first row which does not read as data is a header."""
    first, *below = (_Seen(row.number, filled(row.cells)) for row in rows[:SAMPLE_ROWS])
    names = {fold(text[:999]) for text in first.texts.values()}
    columns = _columns(first, below)
    if names_wanted(rows[0], options) or fold(options.id or "\0") in names or not columns:
        return "sure"
    # Cells that could be one more of the texts under them.
    alike = [(text, rest) for text, rest in columns if _could_be_text(text, rest)]
    usual = len(names & _USUAL_NAMES)
    if usual > 1 or _stands_out(first, below):
        return "sure"
    settled = any(_is_new_kind(*column) for column in columns)
    if not alike:
        return "sure" if usual or settled else "likely"
    # One question beside an unknown word may be a customer's, with its class, if it speaks of me.
    asked = all(_asks(*column) for column in alike)
    surveyed = not any(_FIRST_PERSON.search(text) for text, _ in alike)
    if settled or (asked and (surveyed or usual or len(columns) == 1 or len(alike) > 1)):
        return "likely"
    return "unsure"


def _could_be_text(text: str, rest: Sequence[str]) -> bool:
    if median(map(_words, rest)) < SENTENCE_WORDS - 1:
        return False
    if text.endswith((".", "!", "?")) or _words(text) >= SENTENCE_WORDS:
        return True
    words = _words(text)
    fits = words > 2 or (words == 2 and min(map(_words, rest)) < SENTENCE_WORDS)
    return fits and _USUAL_NAMES.isdisjoint(fold(text[:999]).split())


def _is_new_kind(text: str, rest: Sequence[str]) -> bool:
    """Whether a cell is none of the few values that a long column keeps repeating."""
    counts = Counter(rest)
    lone = sum(count == 1 for count in counts.values())
    return text not in counts and _words(text) <= 2 and len(rest) >= SETTLED_ROWS * max(lone, 1)


def _has_gap(above: Sequence[_Seen], row: _Seen) -> bool:
    return row.number - above[-1].number > 1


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
    if len(first.texts) > 1 and all(text == str(at) for at, text in first.texts.items()):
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
    # A survey's tick-box column repeats its own header, and is otherwise empty.
    return any(
        text in rest and (len(rest) == len(below) or len(set(rest)) > 1) for text, rest in columns
    ) and any(fold(text[:999]) not in _USUAL_NAMES for text in first.texts.values())


def _asks(text: str, rest: Sequence[str]) -> bool:
    """Whether this is a survey's question, over answers that are not questions themselves."""
    few_ask = 10 * sum(other.endswith("?") for other in rest) < len(rest)
    return text.endswith(":") or (text.endswith("?") and few_ask)


def _is_prose(texts: Sequence[str]) -> bool:
    return median(map(_words, texts)) >= SENTENCE_WORDS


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
