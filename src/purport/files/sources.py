"""The one way in: inputs to a table, its texts and their ids."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from purport._runtime.progress import Progress, reporting
from purport.errors import InputError, counted
from purport.files import content, formats, text_columns
from purport.files.inputs import STANDARD_INPUT, Found, gather, summed_notes
from purport.files.parts import PATH, Options, Skipped
from purport.files.table import Table, join
from purport.files.terminal import printable
from purport.files.text_columns import has, listed
from purport.files.values import Value, cell_text

STAGE = "Reading files"
_WRONG_INPUT = "Check that it is the input you meant."
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}


@dataclass(frozen=True)
class Source:
    """What `read` gives. `purport.cluster` and `Collection.add` take it in place of texts.

    Attributes
    ----------
    table : Table
        Every row and column, with the values as they came.
    texts : list of str or None
        Each row's text, or None where it has none.
    ids : list of str or None
        Each row's id: the `id` column's value, or a document's path. None if a row has neither.
    text_columns : tuple of str
        The columns that the texts are made from.
    skipped : list of Skipped
        The files that were left out, each with the reason.
    notes : list of str
        What was assumed, such as an encoding or a title row.
    paths : list of Path
        The files that were read.
    """

    table: Table
    texts: list[str | None]
    ids: list[str] | None
    text_columns: tuple[str, ...]
    skipped: list[Skipped]
    notes: list[str]
    paths: list[Path]
    _as_file: "Callable[[], Source] | None" = field(default=None, repr=False, compare=False)

    def among_files(self) -> "Source":
        """As it joins a collection of files: a lone text file is one document, not one a line."""
        return self if self._as_file is None else self._as_file()

    def column(self, name: str) -> list[Value]:
        """One column of the table.

        Parameters
        ----------
        name : str
            Its name, in any letter case and with any stray spaces.

        Returns
        -------
        list
            A value for each row.
        """
        return self.table.columns[self.table.find(name)]


@dataclass(frozen=True)
class Preview:
    """What `preview` gives: a table before its text column is settled.

    Attributes
    ----------
    table : Table
        Every row and column, with the values as they came.
    text_columns : tuple of str
        The columns that plainly hold the text, or none.
    skipped : list of Skipped
        The files that were left out, each with the reason.
    notes : list of str
        What was assumed, and what is in doubt.
    """

    table: Table
    text_columns: tuple[str, ...]
    skipped: list[Skipped]
    notes: list[str]

    @property
    def text_column(self) -> str | None:
        """The last of `text_columns`, which is the body under a title, or None."""
        return self.text_columns[-1] if self.text_columns else None


def read(
    inputs: Sequence[str | Path],
    *,
    text: Sequence[str] = (),
    id: str | None = None,
    sheet: str | None = None,
    delimiter: str | None = None,
    header_row: int | None = None,
    encoding: str | None = None,
    lines: bool = False,
    progress: Progress | bool = False,
) -> Source:
    """Read tables, documents, folders and "-" (standard input) as one table with a text a row.

    Parameters
    ----------
    inputs : sequence of str or Path
        The files and folders, in order. Their columns are joined by name.
    text : sequence of str, optional
        The columns of text, which join as paragraphs. By default, those that plainly hold it.
    id : str, optional
        The column of ids. A missing or repeated id is an error.
    sheet : str, optional
        A workbook's sheet, by name or number, or the key of a list in a JSON file.
    delimiter : str, optional
        The character between cells, or "tab".
    header_row : int, optional
        The header's row, counted from 1. 0 means that there is none.
    encoding : str, optional
        The encoding of text files. A byte that does not fit it is read as U+FFFD, with a note.
    lines : bool, default False
        Whether each line of a text file is a document.
    progress : bool or callable, optional
        Called with the stage, the number of files done and the number in all.

    Returns
    -------
    Source
        The table, its texts and ids, and what was skipped or assumed.

    Raises
    ------
    InputError
        If a file that was named cannot be read, the text column is not plain, or no row has text.
    """
    options = Options(text, id, sheet, delimiter, header_row, encoding, lines)
    with reporting(progress) as progress:
        source = _read(inputs, options, progress)
    if any(source.texts):
        return source
    if not text and len(source.table.columns.keys() - {PATH}) == 1:
        raise InputError(f"There is no text in {_names(inputs)}. {_WRONG_INPUT}")
    raise InputError(
        f"There is no text in {' or '.join(map(repr, source.text_columns))}.",
        f"Name another column with `text=`. The columns are: {listed(source.table)}.",
        "text",
    )


def _read(
    inputs: Sequence[str | Path],
    options: Options,
    progress: Progress | None,
    usual: Sequence[str] = (),
) -> Source:
    options = _checked(options)
    found, skipped = _gather(inputs, options, progress)
    chosen = _choose_columns(found, options, usual, skipped)
    found = [item for item, _ in chosen]
    _check_any(found, skipped, inputs)
    table, renames = join([item.part.table for item in found])
    texts: list[str | None] = []
    used: dict[str, None] = {}
    for (item, columns), rename in zip(chosen, renames, strict=True):
        with formats.naming(item.label):
            texts += text_columns.texts(item.part.table, columns)
        used |= dict.fromkeys(rename[name] for name in columns)
    notes = summed_notes(found)
    if empty := texts.count(None):
        notes.append(f"{empty:,} of {len(texts):,} rows {'has' if empty == 1 else 'have'} no text.")
    paths = [item.path for item in found if item.path is not None]
    ids, as_file = _ids(found, options.id), None
    if ids is None and len(paths) == len(found) == 1 and formats.format_of(paths[0]) == "text":
        as_file = partial(_read, [paths[0].absolute()], replace(options, among_files=True), None)
    return Source(table, texts, ids, tuple(used), skipped, notes, paths, as_file)


def read_like(
    columns: Sequence[str],
    inputs: Sequence[str | Path],
    *,
    id_column: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Source:
    """Read more rows for a collection: as `read`, but from its text columns where they exist.

    Parameters
    ----------
    columns : sequence of str
        The collection's text columns. If there are none, this is the same as `read`.
    id_column : str, optional
        The collection's. If its documents are files, a text file is one document, and a folder's
        tables are left out, as they were from the first folder.
    inputs, progress, **options
        As for `read`. A `text` option overrules `columns`.

    Returns
    -------
    Source
        As from `read`, but it is no error if no row has text.
    """
    if not columns:
        return read(inputs, progress=progress or False, **options)
    given = Options(**options, among_files=id_column == PATH)
    # Standard input cannot be read twice.
    if not (given.text or given.among_files or STANDARD_INPUT in inputs):
        with suppress(InputError):  # if those columns were not the cause, the error comes again
            return _read(inputs, replace(given, text=columns), progress)
    return _read(inputs, given, progress, columns)


def preview(
    inputs: Sequence[str | Path], *, progress: Progress | None = None, **options: Any
) -> Preview:
    """Look at inputs before choosing how to read them.

    Parameters
    ----------
    inputs, progress, **options
        As for `read`.

    Returns
    -------
    Preview
        The table that `read` would give. A text column or header that is not plain is no error.
    """
    found, skipped = _gather(inputs, _checked(Options(**options)), progress)
    table, _ = join([item.part.table for item in found])
    return Preview(table, text_columns.suggest(table), skipped, summed_notes(found))


def read_words(path: str | Path) -> list[str]:
    """Read a file of stop words.

    Parameters
    ----------
    path : str or Path
        A text file of words, parted by lines, spaces, commas or semicolons. `#` starts a comment.

    Returns
    -------
    list of str
        Each word once, in the file's order.
    """
    if str(path).lower() == "english" and not Path(path).exists():
        raise InputError("English stop words are built in. Give only more: a list or a file.")
    with formats.naming(path), formats.explained():
        text = text_columns.clean(content.text_of(content.load(Path(path))))
    kept = " ".join(line.partition("#")[0] for line in text.split("\n"))
    words = (word.strip('"') for word in kept.replace(",", " ").replace(";", " ").split())
    return list(dict.fromkeys(filter(None, words)))


def _checked(options: Options) -> Options:
    text, delimiter, header_row = options.text, options.delimiter, options.header_row
    if delimiter is not None:
        delimiter = _DELIMITER_NAMES.get(delimiter.lower(), delimiter)
        if len(delimiter) != 1 or delimiter in '"\r\n':
            raise InputError(
                f"{delimiter!r} cannot part cells.",
                "`delimiter=` takes one character or 'tab'.",
                "delimiter",
            )
    if header_row is not None and header_row < 0:
        raise InputError(
            f"There is no row {header_row}.",
            "`header_row=` takes a row's number, from 1, or 0 for no header.",
            "header_row",
        )
    names = (text,) if isinstance(text, str) else tuple(text or ())
    encoding = content.check_encoding(options.encoding) if options.encoding else None
    return replace(options, text=names, delimiter=delimiter, encoding=encoding)


def _gather(
    inputs: Sequence[str | Path], options: Options, progress: Progress | None
) -> tuple[list[Found], list[Skipped]]:
    def report(done: int, total: int) -> None:
        if progress is not None:
            progress(STAGE, done, total)

    found, skipped = gather(_each(inputs), options, report)
    empty = [item for item in found if not len(item.part.table)]
    found = [item for item in found if len(item.part.table)]
    _check_any(found, skipped, inputs)
    return found, skipped + [Skipped(item.path or Path("-"), "It has no rows.") for item in empty]


def _each(inputs: Sequence[str | Path]) -> Sequence[str | Path]:
    return [inputs] if isinstance(inputs, str | Path) else inputs


def _names(inputs: Sequence[str | Path]) -> str:
    names = ("standard input" if item == STANDARD_INPUT else str(item) for item in _each(inputs))
    return printable(", ".join(names))


def _check_any(found: list[Found], skipped: list[Skipped], inputs: Sequence[str | Path]) -> None:
    if found:
        return
    if not skipped:
        raise InputError(
            f"There is no text in {_names(inputs)}: no documents, and no rows under a header. "
            + _WRONG_INPUT
        )
    raise InputError(
        f"There is no text in {_names(inputs)}: {counted(len(skipped), 'file')} could not be "
        f"read, such as {printable(str(skipped[0].path))}. {skipped[0].reason}"
    )


def _choose_columns(
    found: list[Found], options: Options, usual: Sequence[str], skipped: list[Skipped]
) -> list[tuple[Found, tuple[str, ...]]]:
    """Each file's text columns. A table in a folder that has none joins `skipped`."""
    tables = [item.part.table for item in found if not item.part.prose]
    # Files of one layout share one choice, however few rows each has.
    shared = text_columns.suggest(join(tables)[0]) if tables and not options.text else ()
    chosen = []
    for item in found:
        table = item.part.table
        try:
            if item.part.prose and (not options.text or (tables and not has(table, options.text))):
                columns = tuple(map(table.find, usual)) if has(table, usual) else item.part.prose
            elif not (columns := text_columns.chosen(table, options.text, usual, shared)):
                raise InputError(
                    "It is not plain which column holds the text.",
                    f"Name it with `text=`. The columns are: {listed(table)}.",
                    "text",
                )
            if doubt := item.part.doubt:
                problem, _, advice = doubt.partition(". ")
                raise InputError(f"{problem}.", advice, "header_row")
            chosen.append((item, columns))
        except InputError as error:
            if not item.in_folder or item.path is None:
                with formats.naming(item.label):
                    raise
            skipped.append(Skipped(item.path, str(error)))
    return chosen


def _ids(found: list[Found], column: str | None) -> list[str] | None:
    """The `id=` values, or documents' paths, or None if any row has neither."""
    if column is None and any(item.ids is None for item in found):
        return None
    any_table = any(item.ids is None for item in found)
    places: dict[str, tuple[Found, int]] = {}
    for item in found:
        table = item.part.table
        with formats.naming(item.label):
            if column is None or (item.ids and any_table and not has(table, [column])):
                ids = item.ids or []
            else:
                values = table.columns[table.find(column)]
                ids = [text_columns.clean(cell_text(value).strip()) for value in values]
            for row, id in enumerate(ids, 1):
                if not id:
                    raise InputError(
                        f"Data row {row:,} has no {column!r}.",
                        "Fill it in, or leave out `id=` to number the rows.",
                        "id",
                    )
                other, first = places.setdefault(id, (item, row))
                if other is not item or first != row:
                    where = "" if other is item else f" of {other.label}"
                    raise InputError(
                        f"Data row {row:,} repeats the id {id[:80]!r} of row {first:,}{where}.",
                        "Make the ids distinct, or leave out `id=` to number the rows.",
                        "id",
                    )
    return list(places)
