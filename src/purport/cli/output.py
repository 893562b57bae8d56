"""Results go to standard output, progress and notes to standard error. Text stays text."""

import json
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from purport._runtime.work import one_job

# The library's messages name Python's arguments. These have a flag of the same name.
_ARGUMENT = re.compile(
    "`(date|day_first|delimiter|encoder|encoding|force|header_row|id|per|repeats|replace|sheet|text"
    '|workers)s?="?([^`"]*)"?`'
)
_OTHERWISE = {
    "`column=`": "--by",
    "`day_first=False`": "--month-first",
    "`encoder=None`": "--encoder none",
    "`refresh()`": "`purport edit X.purport refresh`",
    "`save(path)`": "`purport cluster INPUT --save X.purport`",
    "`select`": "--where",
    "`to_table(ids=True)`": "`export --ids`",
}


def terminal_width() -> int:
    return shutil.get_terminal_size((100, 24)).columns


def cut(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def say(line: str = "", *, fit: bool = False, bold: bool = False) -> None:
    """Print one line of a result. With `fit`, it is cut to the width of the terminal."""
    from purport.files import printable

    indent = line[: len(line) - len(line.lstrip(" "))]
    line = indent + printable(line[len(indent) :])
    if fit:
        line = cut(line, terminal_width())
    print(f"\x1b[1m{line}\x1b[0m" if bold and sys.stdout.isatty() else line)


def say_columns(rows: Sequence[Sequence[str]], indent: str = "") -> None:
    """Each column is as wide as its widest cell. Users' text in a cell stays text."""
    from purport.files import printable

    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        print(indent + "  ".join(padded).rstrip())


def say_json(result: Any) -> None:
    print(json.dumps(result, indent=2, allow_nan=False))


def note(message: str) -> None:
    """Tell the user something, with flags in place of the library's arguments."""
    from purport.files import printable

    def flag(argument: re.Match[str]) -> str:
        return f"--{argument[1].replace('_', '-')} {argument[2]}".removesuffix("True").strip()

    for python, command_line in _OTHERWISE.items():
        message = message.replace(python, command_line)
    print(printable(_ARGUMENT.sub(flag, message)), file=sys.stderr)


@contextmanager
def resumable() -> Iterator[None]:
    """Keep a long run's work until the command has succeeded, and say so after Ctrl-C."""
    try:
        with one_job():
            yield
    except KeyboardInterrupt as stop:
        note(" ".join(["Stopped.", *getattr(stop, "__notes__", ())]))
        raise
