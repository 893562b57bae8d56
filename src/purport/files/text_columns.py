"""Which column holds the prose, and the texts made from it."""

import re
from collections.abc import Iterator, Sequence

from purport._runtime.unicode import UNSPACED, normalized
from purport.errors import InputError
from purport.files import citations, limits
from purport.files.parts import PATH, TEXT
from purport.files.table import Table, fold, matching
from purport.files.terminal import printable
from purport.files.values import SURROGATE, Value, cell_text

# Rows, spread over the table, that are enough to tell prose from names and codes.
SAMPLE_ROWS = 1000
# Names, cities and categories have one or two words.
PROSE_WORDS = 2.5
# A body has several times the words of its subject; two answers to a survey have about as many.
LEAD = 2.0

# A run of letters between spaces and punctuation (so no code or address), or two characters of a
# script that is written without spaces.
_WORD = rf"""[{UNSPACED}]{{1,2}}|(?<!\S)["'(¿¡“‘«]?[^\W\d_][^\s\d_/@={UNSPACED}]*(?!\S)"""
# The colour codes of pasted logs, and the NULs that fill out fixed-width exports.
_PADDING = re.compile(r"\x1b\[[0-9;]*m|\0")
# Documents whose text is in two columns, as Purport writes them: mail, and search results.
_DOCUMENT_LAYOUTS = {
    (PATH, "subject", "from", "to", "date", TEXT): ("subject", TEXT),
    (PATH, "title", "snippet"): ("title", "snippet"),
}


def suggest(table: Table) -> tuple[str, ...]:
    """The columns that plainly hold the text, or none."""
    for layout, columns in _DOCUMENT_LAYOUTS.items():
        if table.columns.keys() >= set(layout):
            return columns
    headers = dict(zip(table.columns, table.header_row(), strict=True))
    for name in table.result_columns():
        del headers[name]
    named = [name for name, header in headers.items() if fold(header) == TEXT]
    if len(named or headers) == 1:
        return tuple(named or headers)
    words = {name: _words(table.columns[name]) for name in named or headers}
    totals = {name: sum(counts) for name, counts in words.items() if _is_prose(counts)}
    second, first = sorted([0, 0, *totals.values()])[-2:]
    longest = (max(totals, key=totals.__getitem__),) if first > LEAD * second else ()
    return citations.text_columns(named or list(headers), longest) or longest


def chosen(table: Table, named: Sequence[str], *usual: Sequence[str]) -> tuple[str, ...]:
    """The columns that are named, or the first `usual` ones that it has, or else the plain ones."""
    names = named or next((each for each in usual if has(table, each)), ()) or suggest(table)
    return tuple(dict.fromkeys(map(table.find, names)))


def has(table: Table, names: Sequence[str]) -> bool:
    return bool(names) and all(matching(name, table.columns) for name in names)


def listed(table: Table) -> str:
    return ", ".join(printable(name)[:80] for name in table.columns)


def has_prose(table: Table) -> bool:
    return any(_is_prose(_words(values)) for values in table.columns.values())


def _is_prose(words: Sequence[int]) -> bool:
    return bool(words) and sum(words) >= PROSE_WORDS * len(words)


def _words(values: Sequence[Value]) -> list[int]:
    """The words in each distinct text of a sample, so that a long category counts only once."""
    import regex

    word = regex.compile(_WORD)
    sample = values[:: max(1, len(values) // SAMPLE_ROWS)]
    distinct = {value[:2000] for value in sample if isinstance(value, str)}
    return [count for text in distinct if (count := len(word.findall(text)))]


def texts(table: Table, columns: Sequence[str]) -> list[str | None]:
    """Each row's text: the columns as paragraphs, with composed accents and plain line ends."""
    cells = zip(*(_column(table, name) for name in columns), strict=True)
    joined = ["\n\n".join(filter(None, row)) for row in cells]
    if joined:
        longest = max(range(len(joined)), key=lambda row: len(joined[row]))
        limits.check_document(len(joined[longest]), f"The text of row {longest + 1:,}")
    return [clean(text) or None for text in joined]


def _column(table: Table, name: str) -> Iterator[str]:
    cells = map(_text, table.columns[name])
    try:
        yield from map(citations.without_notices, cells) if citations.is_abstract(name) else cells
    except UnicodeError:
        raise InputError(
            f"The column {name!r} holds bytes that are not text in UTF-8. Choose another column.",
            "Or name their encoding with `encoding=`.",
            "encoding",
        ) from None


def _text(value: Value) -> str:
    if isinstance(value, bytes):
        value = value.decode()
    if isinstance(value, str):
        marked = "\x1b" in value or "\0" in value
        return (_PADDING.sub("", value) if marked else value).strip()
    if isinstance(value, list | dict):
        items = value.values() if isinstance(value, dict) else value
        return "\n\n".join(filter(None, map(_text, items)))
    # NaN is how pandas saves a missing text.
    return "" if value != value else cell_text(value)


def clean(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isascii() else normalized(SURROGATE.sub("\ufffd", text))
