"""The one way in: inputs to a table, its texts and their ids."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from purport._runtime.progress import Progress
from purport.errors import InputError, counted
from purport.files import content, formats, prose
from purport.files.inputs import STANDARD_INPUT, Found, gather, summed_notes
from purport.files.parts import Options, Skipped
from purport.files.table import Table, join, matching
from purport.files.terminal import printable
from purport.files.values import Value, cell_text

STAGE = "Reading files"
_WRONG_INPUT = "Check that it is the input you meant."
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}


@dataclass(frozen=True)
class Source:
    """What was read. `texts` and `ids` have an item for each row of `table`."""

    table: Table
    texts: list[str | None]
    ids: list[str] | None
    text_columns: tuple[str, ...]
    skipped: list[Skipped]
    notes: list[str]
    paths: list[Path]

    def column(self, name: str) -> list[Value]:
        """A column's values, found whatever the name's case or stray spaces."""
        return self.table.columns[self.table.find(name)]


@dataclass(frozen=True)
class Preview:
    """A table before its text column is settled. `text_column` is None if none is plain."""

    table: Table
    text_column: str | None
    skipped: list[Skipped]
    notes: list[str]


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
    progress: Progress | None = None,
) -> Source:
    """Read tables, documents, folders and "-" (standard input) as one table with a text a row.

    `delimiter`, `header_row` (from 1; 0 for none), `encoding` and `sheet` settle what a file
    leaves open. `lines` makes each line of a text file a document.
    """
    options = _checked(Options(text, id, sheet, delimiter, header_row, encoding, lines))
    found, skipped = _gather(inputs, options, progress)
    chosen = _choose_columns(found, options, skipped)
    found = [item for item, _ in chosen]
    _check_any(found, skipped, inputs)
    table, renames = join([item.part.table for item in found])
    texts: list[str | None] = []
    text_columns: dict[str, None] = {}
    for (item, columns), rename in zip(chosen, renames, strict=True):
        with formats.naming(item.label):
            texts += prose.texts(item.part.table, columns)
        text_columns |= dict.fromkeys(rename[name] for name in columns)
    notes = summed_notes(found)
    empty = texts.count(None)
    if empty == len(texts):
        if all(item.part.prose for item in found) and not text:
            raise InputError(f"There is no text in {found[0].label}. {_WRONG_INPUT}")
        raise InputError(
            f"There is no text in {' or '.join(map(repr, text_columns))}. "
            f"Name another column with --text. The columns are: {_listed(table)}."
        )
    if empty:
        notes.append(f"{empty:,} of {len(texts):,} rows {'has' if empty == 1 else 'have'} no text.")
    paths = [item.path for item in found if item.path is not None]
    return Source(table, texts, _ids(found, id), tuple(text_columns), skipped, notes, paths)


def read_like(columns: Sequence[str], inputs: Sequence[str | Path], **options: Any) -> Source:
    """As `read`, but from these columns of text where the inputs have them and none is named."""
    # Standard input cannot be read twice.
    if columns and not options.get("text") and STANDARD_INPUT not in inputs:
        with suppress(InputError):  # if those columns were not the cause, the error comes again
            like: dict[str, Any] = options | {"text": columns}
            return read(inputs, **like)
    return read(inputs, **options)


def preview(
    inputs: Sequence[str | Path], *, progress: Progress | None = None, **options: Any
) -> Preview:
    """The same reading, with the same options, but a text column that is not plain is no error."""
    found, skipped = _gather(inputs, _checked(Options(**options)), progress)
    table, _ = join([item.part.table for item in found])
    return Preview(table, prose.suggest(table), skipped, summed_notes(found))


def read_words(path: str | Path) -> list[str]:
    """The words of a stop-word file, parted by lines, spaces or commas. `#` starts a comment."""
    if str(path).lower() == "english" and not Path(path).exists():
        raise InputError("English stop words are built in. Give only more: a list or a file.")
    with formats.naming(path), formats.explained():
        text = prose.clean(content.text_of(content.load(Path(path))))
    kept = " ".join(line.partition("#")[0] for line in text.split("\n"))
    words = (word.strip('"') for word in kept.replace(",", " ").replace(";", " ").split())
    return list(dict.fromkeys(filter(None, words)))


def _checked(options: Options) -> Options:
    text, delimiter, header_row = options.text, options.delimiter, options.header_row
    if delimiter is not None:
        delimiter = _DELIMITER_NAMES.get(delimiter.lower(), delimiter)
        if len(delimiter) != 1 or delimiter in '"\r\n':
            raise InputError(f"--delimiter takes one character or 'tab', not {delimiter!r}.")
    if header_row is not None and header_row < 0:
        raise InputError("--header-row takes a row's number, from 1, or 0 for no header.")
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


def _check_any(found: list[Found], skipped: list[Skipped], inputs: Sequence[str | Path]) -> None:
    if found:
        return
    names = ", ".join("standard input" if item == "-" else str(item) for item in _each(inputs))
    if not skipped:
        raise InputError(
            f"There is no text in {printable(names)}: no documents, and no rows under a header. "
            + _WRONG_INPUT
        )
    raise InputError(
        f"There is no text in {printable(names)}: {counted(len(skipped), 'file')} could not be "
        f"read, such as {printable(str(skipped[0].path))}. {skipped[0].reason}"
    )


def _choose_columns(
    found: list[Found], options: Options, skipped: list[Skipped]
) -> list[tuple[Found, tuple[str, ...]]]:
    """Each file's text columns. A table in a folder that has none joins `skipped`."""
    tables = [item.part.table for item in found if not item.part.prose]
    # Files of one layout share one choice, however few rows each has.
    shared = prose.suggest(join(tables)[0]) if tables and not options.text else None
    chosen = []
    for item in found:
        table = item.part.table
        try:
            if item.part.prose and (not options.text or (tables and not _has(table, options.text))):
                columns = item.part.prose
            elif options.text:
                columns = tuple(dict.fromkeys(map(table.find, options.text)))
            elif shared is not None and _has(table, [shared]):
                columns = (table.find(shared),)
            elif (own := prose.suggest(table)) is not None:
                columns = (own,)
            else:
                raise InputError(
                    "It is not plain which column holds the text. Name it with --text. "
                    f"The columns are: {_listed(table)}."
                )
            if item.part.doubt:
                raise InputError(item.part.doubt)
            chosen.append((item, columns))
        except InputError as error:
            if not item.in_folder or item.path is None:
                raise InputError(f"{item.label}: {error}") from None
            skipped.append(Skipped(item.path, str(error)))
    return chosen


def _has(table: Table, names: Sequence[str]) -> bool:
    return all(matching(name, table.columns) for name in names)


def _listed(table: Table) -> str:
    return ", ".join(printable(name)[:80] for name in table.columns)


def _ids(found: list[Found], column: str | None) -> list[str] | None:
    """The --id values, or documents' paths, or None if any row has neither."""
    if column is None and any(item.ids is None for item in found):
        return None
    any_table = any(item.ids is None for item in found)
    places: dict[str, tuple[Found, int]] = {}
    for item in found:
        table = item.part.table
        with formats.naming(item.label):
            if column is None or (item.ids and any_table and not _has(table, [column])):
                ids = item.ids or []
            else:
                values = table.columns[table.find(column)]
                ids = [prose.clean(cell_text(value).strip()) for value in values]
            for row, id in enumerate(ids, 1):
                if not id:
                    raise InputError(
                        f"Data row {row:,} has no {column!r}. Fill it in, or leave out --id to "
                        "number the rows."
                    )
                other, first = places.setdefault(id, (item, row))
                if other is not item or first != row:
                    where = "" if other is item else f" of {other.label}"
                    raise InputError(
                        f"Data row {row:,} repeats the id {id[:80]!r} of row {first:,}{where}. "
                        "Make the ids distinct, or leave out --id to number the rows."
                    )
    return list(places)
