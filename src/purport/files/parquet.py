"""Parquet, read and written by arro3, a thin binding of Rust's Arrow."""

import io
import json
from base64 import b64encode
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from itertools import accumulate
from typing import Any, BinaryIO

from arro3.core import (
    Array,
    DataType,
    Field,
    RecordBatch,
    RecordBatchReader,
    Schema,
    list_array,
    struct_array,
)
from arro3.io import read_parquet, write_ipc_stream, write_parquet

from purport.errors import InputError
from purport.files import limits
from purport.files.arrow_values import cell_values, retyped, stored_type
from purport.files.parts import Options, Part
from purport.files.table import Table, unique_names
from purport.files.values import Value, cell_text, is_blank

# A repeated text is stored once, so honest Parquet expands further than gzip does.
_FREE_EXPANSION_BYTES = 4 * limits.FREE_EXPANSION_BYTES
_TEXT_TYPES = {
    DataType.string(), DataType.large_string(), DataType.string_view(),
    DataType.binary(), DataType.large_binary(), DataType.binary_view(),
}  # fmt: skip
_WIDER = {DataType.timestamp("ns"): DataType.timestamp("us")}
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
    schema = read_parquet(data).schema
    fields = [schema.field(at) for at in range(len(schema))]
    stored = _stored(data, fields)
    _unwrap_int96(data, fields, stored)
    columns = [cell_values(*each, options.encoding) for each in zip(stored, fields, strict=True)]
    kept = [at for at, row in enumerate(zip(*columns, strict=True)) if not all(map(is_blank, row))]
    indexes = _range_indexes(schema, len(columns[0]) if columns else 0)
    names = unique_names([*schema.names, *indexes])
    table = Table(dict(zip(names, [*columns, *indexes.values()], strict=True)))
    return Part(table.take(kept))


def _stored(data: bytes, fields: list[Field]) -> list[list[Any]]:
    """Each column's values, with its times as counts."""
    kinds = []
    for field in fields:
        try:
            kinds.append(retyped(field.type, stored_type))
        except InputError as error:
            raise InputError(f"The column {field.name!r} {error.problem}") from None
    batches, rows, size = [], 0, 0
    # The limits are checked batch by batch, before any value becomes a Python object.
    for batch in read_parquet(data):
        batches.append([each.cast(kind) for each, kind in zip(batch.columns, kinds, strict=True)])
        rows += batch.num_rows
        size += sum(column.nbytes for column in batches[-1] if column.type in _TEXT_TYPES)
        limits.check_shape(rows, len(fields))
        if size > _FREE_EXPANSION_BYTES:
            limits.check_expansion(len(data), size)
    return [[v for batch in batches for v in batch[at].to_pylist()] for at in range(len(fields))]


def _range_indexes(schema: Schema, rows: int) -> dict[str, list[Value]]:
    """pandas stores an index of evenly spaced numbers, such as ids, only as its range."""
    described = json.loads(schema.metadata.get(b"pandas", b"{}")).get("index_columns", ())
    ranges = {
        str(each["name"]): range(each["start"], each["stop"], each["step"])
        for each in described
        if isinstance(each, dict) and each["kind"] == "range" and each["name"] is not None
    }
    # A program that filters the rows may copy the metadata, which then is out of date.
    return {name: list(own) for name, own in ranges.items() if len(own) == rows}


def _unwrap_int96(data: bytes, fields: list[Field], stored: list[list[Any]]) -> None:
    """Arrow reads INT96, Spark's timestamp, as 64 bits of nanoseconds, which wrap round outside
    1677 to 2262. A second reading, in microseconds, shows how often each has wrapped.
    """
    wider = [
        each.with_type(retyped(each.type, lambda kind: _WIDER.get(kind, kind))) for each in fields
    ]
    # Whole microseconds are no longer whole once they have wrapped.
    doubtful = [
        at
        for at, field in enumerate(fields)
        if "Timestamp(ns)" in repr(field.type)
        and (DataType.is_nested(field.type) or any(n and n % 1000 for n in stored[at]))
    ]
    if doubtful:
        again = _stored(_with_arrow_schema(data, Schema(wider)), wider)
        for at in doubtful:
            stored[at] = _unwrapped(stored[at], again[at])


def _unwrapped(nanoseconds: Any, microseconds: Any) -> Any:
    if isinstance(nanoseconds, list):
        return list(map(_unwrapped, nanoseconds, microseconds))
    if isinstance(nanoseconds, dict):
        return {key: _unwrapped(item, microseconds[key]) for key, item in nanoseconds.items()}
    if isinstance(nanoseconds, int) and nanoseconds != microseconds:
        rest = (nanoseconds - 1000 * microseconds) % 2**64
        return 1000 * microseconds + rest if rest < 1000 else nanoseconds
    return nanoseconds


def _with_arrow_schema(data: bytes, schema: Schema) -> bytes:
    """The file with a schema in its footer, which is the only way to give arro3 one.

    The footer is a struct in Thrift's compact protocol, followed by its length and "PAR1". Its
    field 5, a list of keys and values, is written again before its closing zero.
    """
    message = io.BytesIO()
    write_ipc_stream(RecordBatchReader.from_batches(schema, []), message, compression=None)
    field = b"\x09\x0a\x1c"  # a list, numbered 5, of one struct
    for text in (b"ARROW:schema", b64encode(message.getvalue())):
        digits = [len(text) >> shift & 0x7F for shift in range(0, len(text).bit_length(), 7)]
        field += b"\x18" + bytes([*(0x80 | each for each in digits[:-1]), digits[-1]]) + text
    size = int.from_bytes(data[-8:-4], "little") + len(field) + 1
    return b"".join([data[:-9], field, b"\0\0", size.to_bytes(4, "little"), data[-4:]])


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
