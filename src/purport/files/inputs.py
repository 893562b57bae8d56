"""From what the user named (files, folders, standard input) to each file's rows."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from purport.errors import InputError
from purport.files import content, formats
from purport.files.folders import read_folder
from purport.files.isolation import read_files
from purport.files.parts import PATH, Options, Part, Skipped
from purport.files.table import Table
from purport.files.terminal import printable
from purport.files.text_columns import clean
from purport.files.values import Value

STANDARD_INPUT = "-"


@dataclass(frozen=True)
class Found:
    """One file's rows and where they are from. Only documents have `ids` of their own."""

    path: Path | None
    part: Part
    ids: list[str] | None = None
    in_folder: bool = False

    @property
    def label(self) -> str:
        return "Standard input" if self.path is None else printable(str(self.path))


def gather(
    inputs: Sequence[str | Path], options: Options, progress: Callable[[int, int], None]
) -> tuple[list[Found], list[Skipped]]:
    """The rows of every input, in order, and the files in folders that could not be read."""
    if not inputs:
        raise InputError("There is no input. Name a file, a folder, or - for standard input.")
    paths = [None if item == STANDARD_INPUT else _path(item) for item in inputs]
    named = [path for path in paths if path is not None]
    kinds = {}
    for path in named:
        with formats.naming(path), formats.explained():
            path.stat()
            if not path.is_dir():
                kinds[path] = _format(
                    path, options.lines or (len(paths) == 1 and not options.among_files)
                )
    results = read_files(kinds, options, progress)
    root = _root(named)
    found, skipped = [], []
    seen: set[str] = set()

    def keep(path: Path, part: Part, in_folder: bool) -> None:
        if (real := os.path.realpath(path)) in seen:
            skipped.append(Skipped(path, "It was given twice, and is read once."))
        else:
            seen.add(real)
            found.append(_identified(path, part, root, in_folder))

    for source in paths:
        with formats.naming(source or "Standard input"):
            if source is None:
                found.append(Found(None, _standard_input(options)))
            elif source not in results:
                parts, passed = read_folder(source, options, progress)
                skipped += passed
                for path, part in parts.items():
                    keep(path, part, True)
            elif isinstance(result := results[source], Part):
                keep(source, result, False)
            else:
                raise result
    return found, skipped


def _path(item: str | Path) -> Path:
    if isinstance(item, str) and (not item or "\0" in item):
        raise InputError(f"{item!r} is not a path. Name a file or a folder.")
    if isinstance(item, str) and item.startswith(("http://", "https://")):
        raise InputError(f"{printable(item)}: Purport fetches nothing. Download the file first.")
    return Path(item)


def _format(path: Path, by_line: bool) -> str:
    name = formats.format_of(path)
    if name != "text":
        return name
    return "table or lines" if by_line else "table or text"


def _standard_input(options: Options) -> Part:
    if sys.stdin is None:
        raise InputError("It is closed. Pipe some lines in, or name a file.")
    with formats.explained():
        return formats.FORMATS["table or lines"].read(content.drain(sys.stdin.buffer), options)


def _absolute(path: Path) -> Path:
    # Not `resolve`: a link is known by its own name.
    return Path(os.path.normpath(path.absolute()))


def _root(paths: Sequence[Path]) -> Path | None:
    """The deepest folder that holds every input, from which relative paths start."""
    try:
        folders = [_absolute(path if path.is_dir() else path.parent) for path in paths]
        return Path(os.path.commonpath(folders))
    except ValueError:  # no files, or files on several drives
        return None


def _identified(path: Path, part: Part, root: Path | None, in_folder: bool) -> Found:
    """Documents get their file's relative path as a first column, and as their id."""
    if not part.prose:
        return Found(path, part, in_folder=in_folder)
    relative = _absolute(path).relative_to(root) if root else path
    # A name that is not UTF-8 keeps its odd bytes as escapes, so that two such stay distinct.
    name = clean(os.fsencode(relative.as_posix()).decode(errors="backslashreplace"))
    count = len(part.table)
    ids = [name] if count == 1 else [f"{name}#{number}" for number in range(1, count + 1)]
    table = Table({PATH: list[Value](ids)}).with_columns(part.table.columns)
    return Found(path, Part(table, part.notes, part.prose), ids, in_folder)


def summed_notes(found: Sequence[Found]) -> list[str]:
    """Each distinct note once, with the first file that it is about."""
    counts = Counter(note for item in found for note in item.part.notes)
    first = {note: item.label for item in reversed(found) for note in item.part.notes}
    return [
        f"{first[note]}{f' and {count - 1:,} more' if count > 1 else ''}: {note}"
        for note, count in counts.items()
    ]
