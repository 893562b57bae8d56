"""Read a code book: a table of codes, with their descriptions and examples."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import normalize

from purport.classification.classes import is_opaque
from purport.errors import InputError

if TYPE_CHECKING:
    from purport.files import Table


@dataclass(frozen=True)
class Codebook:
    """A code book, as the arguments of `classify`.

    Attributes
    ----------
    labels : dict of str to str or None
        Each code's description.
    examples : tuple of two lists
        Texts, and the code of each.
    """

    labels: dict[str, str | None]
    examples: tuple[list[str], list[str]]

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "Codebook":
        """Read a code book from a file.

        Parameters
        ----------
        path : str or path
            A table in any format that Purport reads, laid out as for `of`.

        Returns
        -------
        Codebook
            `InputError` is raised for a bad one, and names the row.
        """
        from purport import files

        table = files.preview([Path(path)]).table
        if not _columns(table, "code"):  # The header may have been taken for a title, or for data.
            for row in range(1, 6):
                try:
                    again = files.preview([Path(path)], header_row=row).table
                except InputError:
                    break
                if _columns(again, "code"):
                    return cls.of(again)
        return cls.of(table)

    @classmethod
    def of(cls, table: "Table") -> "Codebook":
        """A code book from a table, such as `Collection.codebook` gives.

        Parameters
        ----------
        table : purport.files.Table
            The column `code`, and optionally `description` and `example`. A code may have many
            rows, and need be written only on the first.

        Returns
        -------
        Codebook
            `InputError` is raised for a bad one, and names the row.
        """
        from purport.files import cell_text, printable

        columns = [_columns(table, name) for name in ("code", "description", "example")]
        if len(columns[0]) != 1:
            has = ", ".join(map(printable, list(table.columns)[:10])) or "none"
            raise InputError(
                "A code book needs one column named code in its first row, and may have "
                f"description and example. The columns of this one are: {has}."
            )
        spellings: dict[str, str] = {}
        first_rows: dict[str, int] = {}
        descriptions: dict[str, list[str]] = {}
        texts: list[str] = []
        codes: list[str] = []
        code = None
        for number, row in zip(
            table.numbers or range(2, len(table) + 2), table.rows(), strict=True
        ):
            written, described, shown = (
                [text for name in names if (text := cell_text(row[name]).strip())]
                for names in columns
            )
            if written:
                code = " ".join(written[0].split())
                code = spellings.setdefault(normalize("NFKC", code).casefold().rstrip("."), code)
                first_rows.setdefault(code, number)
            elif not (described or shown):
                continue
            elif code is None or (described and descriptions[code]):
                start = printable([*described, *shown][0][:40])
                raise InputError(
                    f"Row {number} of the code book has no code for “{start}”. "
                    "Write one in, or delete the row."
                )
            descriptions.setdefault(code, []).extend(described)
            texts += shown
            codes += [code] * len(shown)
        if not first_rows:
            raise InputError("The code book has no codes. Write one in each row under its header.")
        exemplified = set(codes)
        for code, number in first_rows.items():
            if is_opaque(code) and not descriptions[code] and code not in exemplified:
                raise InputError(
                    f"Row {number} of the code book has the code {code!r}, and nothing says what "
                    "it means. Give it a description or an example."
                )
        joined = {
            code: "; ".join(dict.fromkeys(each)) or None for code, each in descriptions.items()
        }
        return cls(joined, (texts, codes))


def _columns(table: "Table", name: str) -> list[str]:
    """Those with this name in any case, in the plural, or numbered: "Examples", "example 2"."""
    from purport.files.table import fold

    return [each for each in table.columns if re.fullmatch(rf"{name}s? ?\d*", fold(each))]
