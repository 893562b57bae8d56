"""What every reader is given and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from purport.errors import InputError
from purport.files import limits
from purport.files.table import Table

TEXT = "text"
PATH = "path"


@dataclass(frozen=True)
class Options:
    """The user's choices, each named as on the command line."""

    text: Sequence[str] = ()
    id: str | None = None
    sheet: str | None = None
    delimiter: str | None = None
    header_row: int | None = None
    encoding: str | None = None
    lines: bool = False
    # Not a choice: whether the file starts as Purport's own CSV does, with UTF-8's mark.
    byte_order_mark: bool = False
    # Nor this: whether the rows are to join documents that are files.
    among_files: bool = False

    @property
    def wanted(self) -> Sequence[str]:
        """The text columns that a header is expected to name."""
        return self.text or (TEXT,)


@dataclass(frozen=True)
class Part:
    """One file's rows.

    `prose` names the text columns where the format settles them, as it does for documents.
    `doubt` is a note that a preview only shows, and that reading stops at.
    """

    table: Table
    notes: list[str] = field(default_factory=list)
    prose: tuple[str, ...] = ()
    doubt: str | None = None


@dataclass(frozen=True)
class Skipped:
    """A file that was left out.

    Attributes
    ----------
    path : Path
        The file.
    reason : str
        Why, and what would let it be read.
    """

    path: Path
    reason: str


class OwnOutputError(InputError):
    """A report or collection that Purport wrote, which is no document."""


def document(text: str, notes: Sequence[str] = ()) -> Part:
    """The part for a file that is one document."""
    limits.check_document(len(text))
    return Part(Table({TEXT: [text]}), list(notes), (TEXT,))
