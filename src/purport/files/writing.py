"""The one way out: tables to files, whole or not at all."""

import gzip
import io
import os
import shutil
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, cast

from purport.errors import InputError, unknown
from purport.files import delimited, formats, json_tables, workbooks
from purport.files.folders import read_folder, walk
from purport.files.inputs import STANDARD_INPUT
from purport.files.isolation import read_files
from purport.files.parts import Options, OwnOutputError, Part
from purport.files.table import Table
from purport.files.values import SURROGATE, cell_text


def _write_parquet(table: Table, stream: BinaryIO) -> None:
    from purport.files import parquet

    parquet.write_table(table, stream)


_WRITERS: dict[str, Callable[[Table, BinaryIO], None]] = {
    "csv": partial(delimited.write_table, delimiter=","),
    "tsv": partial(delimited.write_table, delimiter="\t"),
    "xlsx": workbooks.write_table,
    "json": json_tables.write_array,
    "jsonl": json_tables.write_lines,
    "parquet": _write_parquet,
}
OUTPUT_FORMATS = tuple(_WRITERS)
_GZIPPED = ("csv", "tsv", "json", "jsonl")


def check_output(
    path: str | Path,
    inputs: Iterable[str | Path] = (),
    *,
    extensions: Collection[str] | None = OUTPUT_FORMATS,
    table: Table | None = None,
) -> None:
    """Refuse now, before the long work, an output that could not be written after it.

    Parameters
    ----------
    path : str or Path
        The file that is to be written.
    inputs : iterable of str or Path, optional
        The files and folders that are read, none of which may be overwritten.
    extensions : collection of str or None, default OUTPUT_FORMATS
        The extensions that the file may have, such as ["html"]. None allows any.
    table : Table, optional
        With it, also refuse what the format could not hold.

    Raises
    ------
    InputError
        If the file is an input, has the wrong extension, or cannot be written.
    """
    path = Path(path)
    with formats.naming(path), _explained():
        target = Path(os.path.realpath(path))
        if target.is_dir():
            raise InputError("It is a folder. Give the name of a file.")
        if extensions is not None:
            name = _format(path, extensions)
            if table is not None:
                _check_holds(table, name)
        if not target.parent.is_dir():
            raise InputError("Its folder does not exist. Create it, or choose another.")
        with suppress(FileNotFoundError):
            target.stat()  # From Python 3.14, `exists` hides errors such as too long a name.
        if target.exists():
            if any(_is_input(target, item) for item in inputs):
                raise InputError(
                    "It is one of the inputs, which are never overwritten. Choose another name."
                )
            _check_replaceable(target)
        _draft(target).unlink()


def write(table: Table, path: str | Path) -> None:
    """Write a table to a file, whole or not at all.

    Parameters
    ----------
    table : Table
        The rows to write.
    path : str or Path
        The file. Its extension names the format: one of `OUTPUT_FORMATS`. The text formats may
        end in `.gz`.

    Raises
    ------
    InputError
        If the file cannot be written, or its format cannot hold the table.
    """
    path = Path(path)
    with formats.naming(path):
        name = _format(path, OUTPUT_FORMATS)
    with replacing(path) as draft, formats.naming(path), draft.open("wb") as stream:
        if _is_gzipped(path):
            with gzip.GzipFile("", "wb", 6, stream, mtime=0) as packed:
                _write(table, name, cast(BinaryIO, packed))
        else:
            _write(table, name, stream)


def to_bytes(table: Table, format: str) -> bytes:
    """The file that `write` would make, in memory.

    Parameters
    ----------
    table : Table
        The rows to write.
    format : str
        One of `OUTPUT_FORMATS`.

    Returns
    -------
    bytes
        The file's content.
    """
    name = format.lower().lstrip(".")
    if name not in _WRITERS:
        raise unknown("format", format, _WRITERS)
    stream = io.BytesIO()
    _write(table, name, stream)
    return stream.getvalue()


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Write any file whole or not at all, in a `with` block.

    Parameters
    ----------
    path : str or Path
        The file to make or replace.

    Yields
    ------
    Path
        An empty hidden file of the same extension. It takes the path's place if the block ends
        without an error, and is deleted otherwise.
    """
    target = Path(os.path.realpath(path))
    with formats.naming(path), _explained():
        if target.exists():
            _check_replaceable(target)
        draft = _draft(target)
    try:
        try:
            if target.exists():
                shutil.copymode(target, draft)
            yield draft
            with draft.open("r+b") as stream:
                os.fsync(stream.fileno())
            draft.replace(target)
        except OSError:
            with formats.naming(path), _explained():
                raise
    finally:
        with suppress(OSError):
            draft.unlink()


def _write(table: Table, name: str, stream: BinaryIO) -> None:
    _check_holds(table, name)
    _WRITERS[name](table, stream)


def _check_holds(table: Table, name: str) -> None:
    if name == "xlsx":
        workbooks.check_holds(table)
    if name in ("json", "jsonl"):
        return
    for column, values in table.columns.items():
        for row, text in enumerate(map(cell_text, [column, *values])):
            if not text.isascii() and SURROGATE.search(text):
                raise InputError(
                    f"Row {row:,} of {column[:80]!r} holds half of a character (a lone surrogate, "
                    "as when an emoji is cut), which only JSON can hold. Write .jsonl instead."
                )


def _is_gzipped(path: Path) -> bool:
    return path.name.lower().strip().endswith(".gz")


def _format(path: Path, extensions: Collection[str]) -> str:
    known = [extension.lstrip(".") for extension in extensions]
    name = formats.extension(path)
    if name not in known or (_is_gzipped(path) and name not in _GZIPPED):
        choices = ", ".join(f".{extension}" for extension in known)
        raise InputError(f"Its extension names no format that fits. End it in one of: {choices}.")
    return name


def _draft(target: Path) -> Path:
    draft = target.with_name(f".purport-{os.urandom(6).hex()}{target.suffix}")
    draft.touch(exist_ok=False)
    return draft


def _check_replaceable(target: Path) -> None:
    if not target.is_file():
        raise InputError("It is a folder, pipe or device. Give the name of an ordinary file.")
    if not os.access(target, os.W_OK):
        raise InputError("It is read-only. Choose another name, or make it writable.")


def _is_input(target: Path, item: str | Path) -> bool:
    """Whether the target is this input, or in this folder and more than an earlier output."""
    if item == STANDARD_INPUT:
        with suppress(AttributeError, OSError, ValueError):  # closed, or not a real file
            return os.path.samestat(target.stat(), os.fstat(sys.stdin.fileno()))
        return False
    source = Path(item)
    if not source.is_dir():
        return source.exists() and target.samefile(source)
    if not any(target.samefile(path) for path in walk(source)[0]):
        return False
    try:
        files = {target: formats.format_of(target)}
    except InputError:  # of a kind that is never read
        return False
    result = read_files(files, Options(), lambda done, total: None)[target]
    if not isinstance(result, Part):
        return not isinstance(result, OwnOutputError)
    if not result.table.result_columns():
        return True
    return any(map(target.samefile, read_folder(source, Options(), lambda done, total: None)[0]))


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"It cannot be written: {error.strerror or error}. Close it if another program has "
            "it open, or choose another place."
        ) from error
