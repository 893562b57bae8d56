"""Parquet, read and written by arro3, a thin binding of Rust's Arrow."""

import io
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from itertools import accumulate
from typing import Any, BinaryIO

from arro3.core import Array, DataType, Field, RecordBatch, list_array, struct_array
from arro3.io import read_parquet, write_parquet

from purport.errors import InputError
from purport.files import limits
from purport.files.parts import Options, Part
from purport.files.table import Table, unique_names
from purport.files.values import Value, cell_text, is_blank

# A repeated text is stored once, so honest Parquet expands further than gzip does.
_FREE_EXPANSION_BYTES = 4 * limits.FREE_EXPANSION_BYTES
_PLAIN = {
    str: DataType.large_string(),
    bytes: DataType.large_binary(),
    bool: DataType.bool(),
    float: DataType.float64(),
}
_DECIMAL_DIGITS = 38
_EPOCH = datetime(1970, 1, 1)
_MICROSECOND = timedelta(microseconds=1)


def read_table(data: bytes, options: Options) -> Part:
    batches, rows, size = [], 0, 0
    reader = read_parquet(data)
    names = unique_names(reader.schema.names)
    # The limits are checked batch by batch, before any value becomes a Python object.
    for batch in reader:
        batches.append([_without_dictionary(column) for column in batch.columns])
        rows += batch.num_rows
        size += sum(column.nbytes for column in batches[-1] if _is_text(column.type))
        limits.check_shape(rows, len(names))
        if size > _FREE_EXPANSION_BYTES:
            limits.check_expansion(len(data), size)
    table = Table(dict(zip(names, map(_values, zip(*batches, strict=True)), strict=False)))
    cells = enumerate(zip(*table.columns.values(), strict=True))
    return Part(table.take(at for at, row in cells if not all(map(is_blank, row))))


def _without_dictionary(column: Array) -> Array:
    kind = column.type.value_type
    return column.cast(kind) if kind is not None and DataType.is_dictionary(column.type) else column


def _is_text(kind: DataType) -> bool:
    return kind in (DataType.string(), DataType.large_string(), DataType.string_view())


def _values(chunks: Sequence[Array]) -> list[Value]:
    if chunks[0].type.time_unit == "ns" and any(
        count and count % 1000
        for chunk in chunks
        for count in chunk.cast(DataType.int64()).to_pylist()
    ):
        # Python's times stop at microseconds, and ISO text does not.
        texts = (chunk.cast(DataType.string()).to_pylist() for chunk in chunks)
        dated = DataType.is_timestamp(chunks[0].type)
        return [t.replace("T", " ") if t and dated else t for chunk in texts for t in chunk]
    values = [value for chunk in chunks for value in chunk.to_pylist()]
    return _named_pairs(values) if "Map(" in repr(chunks[0].type) else values


def _named_pairs(value: Any) -> Any:
    """The value with each entry of a map, which arro3 gives as a tuple, as Parquet stores it."""
    if isinstance(value, tuple):
        value = dict(zip(("key", "value"), value, strict=True))
    if isinstance(value, dict):
        return {key: _named_pairs(item) for key, item in value.items()}
    return list(map(_named_pairs, value)) if isinstance(value, list) else value


def write_table(table: Table, stream: BinaryIO) -> None:
    if not table.columns:
        raise InputError("Parquet cannot hold a table with no columns. Write .csv instead.")
    columns = [_column(values) for values in table.columns.values()]
    built = io.BytesIO()
    batch = RecordBatch.from_arrays(columns, names=list(table.columns))
    write_parquet(batch, built, compression="zstd(3)")
    stream.write(built.getbuffer())


class _NoOneType(Exception):
    """Values that no one type of Parquet's holds unchanged."""


def _column(values: list[Value]) -> Array:
    """A column of the values' own type if Parquet has one that holds them all, and else of text."""
    try:
        return _array(values)
    except (_NoOneType, OverflowError):
        return _array([None if value is None else cell_text(value) for value in values])


def _array(values: list[Any]) -> Array:
    present = [value for value in values if value is not None]
    kinds = set(map(type, present)) or {str}
    if kinds == {int, float} and all(abs(v) <= 2**53 for v in present if isinstance(v, int)):
        kinds = {float}
    kind = kinds.pop()
    if kinds:
        raise _NoOneType
    if kind in _PLAIN:
        return Array(values, _PLAIN[kind])
    if kind is int:
        return Array(values, DataType.int64() if max(present) < 2**63 else DataType.uint64())
    if kind is Decimal:
        return _decimals(values, present)
    if kind in (list, dict):
        return _nested(values, present)
    return _times(values, present)


def _decimals(values: list[Decimal | None], present: list[Decimal]) -> Array:
    if not all(value.is_finite() for value in present):
        raise _NoOneType
    scale = max(0, *(-int(value.as_tuple().exponent) for value in present))
    if scale + max(0, *(value.adjusted() + 1 for value in present)) > _DECIMAL_DIGITS:
        raise _NoOneType
    texts = _array([None if value is None else f"{value:f}" for value in values])
    return texts.cast(DataType.decimal128(_DECIMAL_DIGITS, scale))


def _nested(values: list[Any], present: list[Any]) -> Array:
    missing = Array([value is None for value in values], DataType.bool())
    if isinstance(present[0], list):
        offsets = accumulate((len(value or ()) for value in values), initial=0)
        items = _array([item for value in present for item in value])
        kind = DataType.large_list(Field("element", items.type))
        return list_array(Array(list(offsets), DataType.int64()), items, type=kind, mask=missing)
    keys = list(present[0])
    if not keys or any(value.keys() != present[0].keys() for value in present):
        raise _NoOneType
    members = [_array([value and value[key] for value in values]) for key in keys]
    fields = [Field(key, member.type) for key, member in zip(keys, members, strict=True)]
    return struct_array(members, fields=fields, mask=missing)


def _times(values: list[Any], present: list[Any]) -> Array:
    """Dates, times and durations, which Arrow holds as counts."""
    first = present[0]
    zones = {getattr(value, "tzinfo", None) for value in present}
    if isinstance(first, datetime) and zones == {None}:
        kind = DataType.timestamp("us")
    elif isinstance(first, datetime) and None not in zones:
        zone = getattr(first.tzinfo, "key", "UTC") if len(zones) == 1 else "UTC"
        kind = DataType.timestamp("us", tz=zone)
    elif zones != {None}:
        raise _NoOneType
    elif isinstance(first, date):
        days = [None if day is None else (day - _EPOCH.date()).days for day in values]
        return Array(days, DataType.int32()).cast(DataType.date32())
    else:
        kind = DataType.time64("us") if isinstance(first, time) else DataType.duration("us")
    counts = [None if value is None else _microseconds(value) for value in values]
    return Array(counts, DataType.int64()).cast(kind)


def _microseconds(value: datetime | time | timedelta) -> int:
    if isinstance(value, time):
        value = datetime.combine(_EPOCH, value)
    if isinstance(value, datetime):
        value = value - (_EPOCH.replace(tzinfo=UTC) if value.tzinfo else _EPOCH)
    return value // _MICROSECOND
