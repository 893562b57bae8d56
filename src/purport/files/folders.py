"""The documents in a folder. A file that cannot be read is listed, and the rest go on."""

import os
import stat
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from purport.errors import InputError
from purport.files import formats
from purport.files.isolation import read_files
from purport.files.parts import Options, Part, Skipped
from purport.files.table import Table
from purport.files.text_columns import clean
from purport.files.values import cell_text, is_blank

_HIDDEN_STARTS = (".", "~$")
_LITTER_ENDS = (".lock", ".lck", "~")
_LITTER_NAMES = {"thumbs.db", "desktop.ini", "__macosx", "__pycache__"}


def _is_litter(name: str) -> bool:
    """Hidden files, editors' locks and backups, and what systems leave in folders."""
    name = name.lower()
    return name.startswith(_HIDDEN_STARTS) or name.endswith(_LITTER_ENDS) or name in _LITTER_NAMES


def walk(folder: Path) -> tuple[list[Path], list[Skipped]]:
    """Every file under the folder, by path. Links are followed, but nothing is met twice."""
    files, skipped = [], []
    seen: dict[str, Path] = {}
    # Links wait until last, so that a file is known by its own path where it has one.
    pending, links = [folder], list[Path]()
    while pending or links:
        path = (pending or links).pop()
        try:
            with formats.explained():
                mode = path.stat().st_mode
                first = seen.setdefault(os.path.realpath(path), path)
                if first != path:
                    raise InputError("It is a link to something that is already being read.")
                if stat.S_ISDIR(mode):
                    for child in sorted(path.iterdir(), reverse=True):
                        if not _is_litter(child.name):
                            (links if child.is_symlink() else pending).append(child)
                elif stat.S_ISREG(mode):
                    files.append(path)
                else:
                    raise InputError("It is a pipe, socket or device, not a file.")
        except InputError as error:
            if path == folder:
                raise
            skipped.append(Skipped(path, str(error)))
    return sorted(files, key=lambda path: [clean(part) for part in path.parts]), skipped


def read_folder(
    folder: Path, options: Options, progress: Callable[[int, int], None]
) -> tuple[dict[Path, Part], list[Skipped]]:
    """The folder's documents, or its tables if it has no documents or `text=` names a column."""
    files, skipped = walk(folder)
    kinds = {}
    for path in files:
        try:
            kind = formats.format_of(path)
            kinds[path] = "table or lines" if kind == "text" and options.lines else kind
        except InputError as error:
            skipped.append(Skipped(path, str(error)))
    tables = {path: kind for path, kind in kinds.items() if formats.FORMATS[kind].is_table}
    documents = {path: kind for path, kind in kinds.items() if path not in tables}

    def read(chosen: dict[Path, str]) -> dict[Path, Part]:
        parts = {}
        for path, result in read_files(chosen, options, progress).items():
            if not isinstance(result, Part):
                skipped.append(Skipped(path, str(result)))
            elif _is_empty(result):
                skipped.append(Skipped(path, "It holds no text."))
            else:
                parts[path] = result
        for path in _repeated_results(parts):
            del parts[path]
            reason = "It holds Purport's results for rows that are read from the other files."
            skipped.append(Skipped(path, reason))
        return parts

    if options.text or options.lines:
        parts = read(kinds)
    elif parts := read(documents):
        reason = (
            "It is a table among documents. To read its rows, give it as an input or use `text=`."
        )
        skipped += [Skipped(path, reason) for path in tables]
    else:
        parts = read(tables)
    return parts, sorted(skipped, key=lambda entry: entry.path)


def _repeated_results(parts: dict[Path, Part]) -> list[Path]:
    """The tables with result columns, most of whose rows are in the folder's other files too."""
    results = [path for path, part in parts.items() if part.table.result_columns()]
    kept = [part.table for path, part in parts.items() if path not in results]
    repeats = []
    for path in results:
        table = parts[path].table
        own = table.columns.keys() - table.result_columns()
        known: dict[tuple[str, ...], set[tuple[str, ...]]] = defaultdict(set)
        for other in kept:
            names = tuple(sorted(other.columns.keys() - other.result_columns()))
            if own.issuperset(names):
                known[names].update(_rows(other, names))
        found = {
            at
            for names, rows in known.items()
            for at, row in enumerate(_rows(table, names))
            if row in rows
        }
        if 2 * len(found) > len(table):
            repeats.append(path)
        else:
            kept.append(table)
    return repeats


def _rows(table: Table, names: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(map(cell_text, table.columns[name]) for name in names), strict=True)


def _is_empty(part: Part) -> bool:
    columns = (part.table.columns[name] for name in part.prose or part.table.columns)
    return all(is_blank(value) for values in columns for value in values)
