"""JSON and JSON Lines, read and written by the standard library's json module."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from typing import Any, BinaryIO

from purport.errors import InputError
from purport.files import limits
from purport.files.parts import TEXT, Options, Part
from purport.files.table import Table, find, fold, unique_names
from purport.files.values import is_blank, json_text

# Between values: white space, and the record separator and byte-order marks of joined files.
_GAP = re.compile(r"[\s\x1e\x1a\ufeff]*")
# A float holds any number of 15 digits.
_FLOAT_DIGITS = 15


def _number(spelling: str) -> float | Decimal:
    """A float, or a decimal where a float would lose digits."""
    number = float(spelling)
    if len(spelling) <= _FLOAT_DIGITS and "e" not in spelling and "E" not in spelling:
        return number
    exact = Decimal(spelling)
    return number if Decimal(repr(number)) == exact else exact


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """An object's members. A repeated key gets a suffix, so that no value is lost."""
    mapping = dict(pairs)
    if len(mapping) == len(pairs):
        return mapping
    keys, values = zip(*pairs, strict=True)
    return dict(zip(unique_names(keys), values, strict=True))


_DECODER = json.JSONDecoder(parse_float=_number, object_pairs_hook=_mapping, strict=False)


def read_table(text: str, options: Options) -> Part:
    """The records in one JSON value or in a run of them, whatever the file's name says."""
    values = list(_values(text))
    _check_depth(values)
    notes = []
    if len(values) == 1:
        values, where = _records(values[0], options)
        if where:
            notes.append(f"The rows are those under {where!r}.")
    rows = [value if isinstance(value, dict) else {TEXT: value} for value in values]
    if any(isinstance(value, list) for value in values):
        raise InputError(
            'Its rows are lists, with no names. Save each as an object, such as {"text": "..."}.'
        )
    return Part(Table.from_rows(row for row in rows if not all(map(is_blank, row.values()))), notes)


def _values(text: str) -> Iterator[Any]:
    at = count = 0
    while (at := _GAP.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, at = _DECODER.raw_decode(text, at)
        except json.JSONDecodeError as error:
            raise InputError(
                f"It is not valid JSON at line {error.lineno}, column {error.colno}: "
                f"{error.msg.removesuffix(' at')}. Mend that line, or export the file again."
            ) from error
        except RecursionError:
            raise limits.too_deep() from None
        except (ValueError, InvalidOperation) as error:
            raise InputError("It holds a number too long to read. Put it in quotes.") from error
        count += 1
        if count > limits.ROWS:
            limits.check_shape(count, 1)
        yield value


def _check_depth(values: list[Any]) -> None:
    level: list[Any] = [values]
    for _ in range(limits.NESTING + 1):
        level = [
            item
            for value in level
            for item in (value.values() if isinstance(value, dict) else value)
            if isinstance(item, dict | list)
        ]
        if not level:
            return
    raise limits.too_deep()


def _records(value: Any, options: Options) -> tuple[list[Any], str]:
    """The rows in a file's only value, and the key that they stand under."""
    if isinstance(value, list):
        return value, ""
    if not isinstance(value, dict):
        return [value], ""
    wanted = set(map(fold, options.wanted))
    own = [item for key, item in value.items() if fold(key) in wanted]
    if own and not any(isinstance(item, dict | list) for item in own):
        return [value], ""
    if options.sheet is None and (rows := _from_columns(value, named=bool(own))) is not None:
        return rows, ""
    lists = dict(_lists(value, ""))
    if options.sheet is not None:
        key = find(options.sheet, lists, "list")
        return lists[key], key
    tables = {key: rows for key, rows in lists.items() if isinstance(rows[0], dict)}
    # Beside a text, a list of plain values is one record's tags, and no table.
    if not tables and not any(isinstance(item, str) and " " in item for item in value.values()):
        tables = lists
    named = {
        key: rows
        for key, rows in tables.items()
        if isinstance(rows[0], dict) and wanted <= set(map(fold, rows[0]))
    }
    if len(found := named or tables) > 1:
        raise InputError(
            f"It holds several lists: {', '.join(map(repr, found))}.",
            "Choose one with `sheet=`.",
            "sheet",
        )
    if found:
        ((key, rows),) = found.items()
        return rows, key
    if value and all(isinstance(item, dict) for item in value.values()):
        # Records under their ids.
        name = "key" if any("id" in item for item in value.values()) else "id"
        return [{name: key, **item} for key, item in value.items()], ""
    return [value], ""


def _from_columns(value: dict[str, Any], named: bool) -> list[dict[str, Any]] | None:
    """The rows of a table saved column by column, as pandas and R save one, if it is such."""
    columns = list(value.values())
    if {"columns", "data"} <= value.keys() and isinstance(value["data"], list):
        names, rows = value["columns"], value["data"]
        if isinstance(names, list) and all(
            isinstance(row, list) and len(row) == len(names) for row in rows
        ):
            return [_mapping(list(zip(map(str, names), row, strict=True))) for row in rows]
    if columns and all(isinstance(column, dict) for column in columns):
        keys = columns[0].keys()
        if all(column.keys() == keys for column in columns) and (
            named or (keys and all(map(str.isdigit, keys)))
        ):
            return [{name: column[key] for name, column in value.items()} for key in keys]
    flat = all(
        isinstance(column, list)
        and len(column) == len(columns[0])
        and not any(isinstance(item, dict) for item in column)
        for column in columns
    )
    if flat:
        return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    return None


def _lists(value: dict[str, Any], prefix: str) -> Iterator[tuple[str, list[Any]]]:
    for key, item in value.items():
        if isinstance(item, dict):
            yield from _lists(item, f"{prefix}{key}.")
        elif isinstance(item, list) and item:
            yield prefix + key, item


def _encoded_rows(table: Table) -> Iterator[bytes]:
    # Half of a surrogate pair has no UTF-8 form, and its backslash form is JSON's own escape.
    return (json_text(row).encode(errors="backslashreplace") for row in table.rows())


def write_lines(table: Table, stream: BinaryIO) -> None:
    for row in _encoded_rows(table):
        stream.write(row + b"\n")


def write_array(table: Table, stream: BinaryIO) -> None:
    stream.write(b"[")
    for at, row in enumerate(_encoded_rows(table)):
        stream.write((b",\n" if at else b"\n") + row)
    stream.write(b"\n]\n")
