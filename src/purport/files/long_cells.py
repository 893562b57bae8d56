"""Texts too long for an Excel cell: each is cut, says so, and goes on in a second sheet."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from purport.files.table import Table
from purport.files.values import Value, cell_text

# Excel counts characters in UTF-16, so an emoji is two.
EXCEL_CHARACTERS = 32_767
SHEET = "Cut texts"
HEADER = ["text", "continues"]

_NOTICE = f' [Cut here, at the most that a cell holds. The sheet "{SHEET}" has the rest, as text '
_CUT = re.compile(re.escape(_NOTICE) + r"(\d+)\.\]\Z")
# Leaves room for the notice.
_PIECE_CHARACTERS = EXCEL_CHARACTERS - 200


class Overflow:
    """The ends of the texts that were cut, as rows of a text's number and a piece of it."""

    def __init__(self) -> None:
        self.rows: list[tuple[int, str]] = []

    def fitted(self, text: str) -> str:
        """The text, or as much as a cell holds and a notice of where the rest is."""
        if 2 * len(text) <= EXCEL_CHARACTERS or len(_utf16(text)) <= 2 * EXCEL_CHARACTERS:
            return text
        number = self.rows[-1][0] + 1 if self.rows else 1
        first, *rest = _pieces(text)
        self.rows += [(number, piece) for piece in rest]
        return f"{first}{_NOTICE}{number}.]"


def restore(table: Table, rows: Iterable[Sequence[Value]]) -> None:
    """Make the table's cut texts whole again, from the rows of the second sheet."""
    pieces = defaultdict(list)
    for number, piece in rows:
        pieces[cell_text(number)].append(cell_text(piece))
    for values in table.columns.values():
        for at, value in enumerate(values):
            if isinstance(value, str) and (cut := _CUT.search(value)) and cut[1] in pieces:
                values[at] = value[: cut.start()] + "".join(pieces[cut[1]])


def _utf16(text: str) -> bytes:
    return text.encode("utf-16-le")


def _pieces(text: str) -> Iterator[str]:
    at = 0
    while at < len(text):
        fitting = _utf16(text[at : at + _PIECE_CHARACTERS])[: 2 * _PIECE_CHARACTERS]
        piece = fitting.decode("utf-16-le", "ignore")  # half of an emoji waits for the next piece
        at += len(piece)
        yield piece
