"""Arrow's columns as the values of cells.

arro3's own conversion drops or refuses times that Python cannot hold, and ignores extension types.
So times are taken as the counts that Arrow stores, and converted here.
"""

import calendar
import json
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from itertools import islice
from typing import Any
from uuid import UUID

from arro3.core import Array, DataType, Field

from purport.errors import InputError

_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_DAY_SECONDS = 86_400
_EPOCH = datetime(1970, 1, 1)
_FIRST_SECOND, _LAST_SECOND = (
    (each - _EPOCH) // timedelta(seconds=1) for each in (datetime.min, datetime.max)
)
_CONTROLS = re.compile(rb"[\x00-\x08\x0e-\x1a]")
# The units of pandas's periods that are shorter than a day, with their names before pandas 2.2.
_PERIOD_NANOSECONDS = {
    name: nanoseconds
    for names, nanoseconds in {
        "h H": 3600 * 10**9, "min T": 60 * 10**9, "s S": 10**9, "ms L": 10**6, "us U": 10**3,
        "ns N": 1,
    }.items()
    for name in names.split()
}  # fmt: skip
_MONTHS = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split()
_WEEKDAYS = "SUN MON TUE WED THU FRI SAT".split()


def retyped(kind: DataType, change: Callable[[DataType], DataType]) -> DataType:
    """The type with each of its innermost types changed. arro3 cannot look inside a map's."""
    if DataType.is_struct(kind):
        return DataType.struct([each.with_type(retyped(each.type, change)) for each in kind.fields])
    if (item := kind.value_field) is None:
        return change(kind)
    item = item.with_type(retyped(item.type, change))
    if DataType.is_large_list(kind):
        return DataType.large_list(item)
    return DataType.list(item, kind.list_size)


def without_dictionary(kind: DataType) -> DataType:
    return kind.value_type if kind.value_type is not None and DataType.is_dictionary(kind) else kind


def stored_type(kind: DataType) -> DataType:
    """The type that `cell_values` expects an innermost type to have been cast to."""
    kind = without_dictionary(kind)
    if DataType.is_interval(kind):
        # Arrow's reader leaves out the months.
        raise InputError("has the type INTERVAL, which cannot be read. Save it as text or seconds.")
    return DataType.int64() if DataType.is_temporal(kind) else kind


def cell_values(stored: list[Any], field: Field, encoding: str | None) -> list[Any]:
    kind = without_dictionary(field.type)
    extension = field.metadata.get(b"ARROW:extension:name")
    if extension == b"pandas.period":
        return _period_starts(stored, json.loads(field.metadata[b"ARROW:extension:metadata"]))
    if extension == b"arrow.bool8":
        return _each(bool, stored)
    if DataType.is_struct(kind):
        present = [each for each in stored if each is not None]
        for member in kind.fields:
            own = cell_values([each[member.name] for each in present], member, encoding)
            for each, value in zip(present, own, strict=True):
                each[member.name] = value
        return stored
    if kind.value_field is not None:
        flat = [item for each in stored for item in each or ()]
        items = iter(cell_values(flat, kind.value_field, encoding))
        return _each(lambda each: list(islice(items, len(each))), stored)
    if DataType.is_map(kind):
        return [_named_pairs(each, encoding) for each in stored]
    if DataType.is_temporal(kind):
        return _times(stored, kind)
    if DataType.is_float32(kind):
        # By way of its shortest spelling, so that 4.7 does not become 4.699999809265137.
        return list(
            Array(stored, kind).cast(DataType.string()).cast(DataType.float64()).to_pylist()
        )
    if not isinstance(next((each for each in stored if each is not None), None), bytes):
        return stored
    decoded = _decoded(stored, encoding)
    # arro3 does not show Parquet's mark for a UUID, which is the usual value of this width.
    if extension == b"arrow.uuid" or (decoded is stored and kind == DataType.binary(16)):
        return _each(lambda each: str(UUID(bytes=each)), stored)
    return decoded


def _each(convert: Callable[[Any], Any], stored: list[Any]) -> list[Any]:
    return [None if each is None else convert(each) for each in stored]


def _decoded(stored: list[Any], encoding: str | None) -> list[Any]:
    """Impala, Hive and others store text as plain bytes. Other bytes stay as they are."""
    present = list(filter(None, stored))
    if 2 * sum(bool(_CONTROLS.search(each)) for each in present) >= max(len(present), 1):
        return stored
    try:
        return _each(lambda each: each.decode(encoding or "utf-8"), stored)
    except UnicodeError:
        return stored


def _named_pairs(value: Any, encoding: str | None) -> Any:
    """The value with each entry of a map, which arro3 gives as a tuple, as Parquet stores it."""
    if isinstance(value, tuple):
        value = dict(zip(("key", "value"), value, strict=True))
    if isinstance(value, dict):
        return {key: _named_pairs(item, encoding) for key, item in value.items()}
    if isinstance(value, list):
        return [_named_pairs(item, encoding) for item in value]
    return _decoded([value], encoding)[0] if isinstance(value, bytes) else value


def _times(counts: list[Any], kind: DataType) -> list[Any]:
    """Python's dates, times and durations, and ISO 8601 text for those that it cannot hold."""
    if DataType.is_date(kind):
        days = counts if kind == DataType.date32() else _each(lambda ms: ms // 86_400_000, counts)
        return _dates(days)
    unit = kind.time_unit or "s"
    if unit == "ns" and not any(count and count % 1000 for count in counts):
        unit, counts = "us", _each(lambda count: count // 1000, counts)
    if DataType.is_timestamp(kind):
        return _moments(counts, DataType.timestamp(unit, tz=kind.tz))
    day = _DAY_SECONDS * _PER_SECOND[unit]
    # fastparquet stores a duration as a time of day.
    if DataType.is_duration(kind) or not all(0 <= (count or 0) < day for count in counts):
        return _converted(counts, DataType.duration(unit))
    if unit == "ns":
        return _converted(counts, kind)
    return _converted(
        _each(lambda n: n * 10**6 // _PER_SECOND[unit], counts), DataType.time64("us")
    )


def _converted(counts: list[Any], kind: DataType) -> list[Any]:
    array = Array(counts, DataType.int64()).cast(kind)
    # Python's times stop at microseconds, and ISO text does not.
    return list((array.cast(DataType.string()) if kind.time_unit == "ns" else array).to_pylist())


def _dates(days: list[Any]) -> list[Any]:
    first, last = _FIRST_SECOND // _DAY_SECONDS, _LAST_SECOND // _DAY_SECONDS
    near = _converted([n if first <= (n or 0) <= last else None for n in days], DataType.date32())
    return [
        _far(day, "D") if value is None and day is not None else value
        for day, value in zip(days, near, strict=True)
    ]


def _moments(counts: list[Any], kind: DataType) -> list[Any]:
    per_second = _PER_SECOND[kind.time_unit or "s"]
    margin = 0 if kind.tz in (None, "UTC") else _DAY_SECONDS
    first = max((_FIRST_SECOND + margin) * per_second, 2 - 2**63)
    end = min((_LAST_SECOND - margin + 1) * per_second, 2**63 - 1)
    found = _converted([n if first <= (n or 0) < end else None for n in counts], kind)
    for at, (count, value) in enumerate(zip(counts, found, strict=True)):
        if value is None and count is not None:
            value = _far(count, kind.time_unit or "s", "Z" if kind.tz else "")
        if isinstance(value, str):
            found[at] = value.replace("T", " ")
    return found


def _far(count: int, unit: str, zone: str = "") -> str:
    import numpy as np

    # DuckDB writes its infinite dates as the greatest counts.
    if abs(count) == (2**31 if unit == "D" else 2**63) - 1:
        return "infinity" if count > 0 else "-infinity"
    if unit == "D":
        return str(np.datetime64(count, "D"))
    seconds, rest = divmod(count, _PER_SECOND[unit])
    fraction = f".{str(_PER_SECOND[unit] + rest)[1:]}" if rest else ""
    return f"{np.datetime64(seconds, 's')}{fraction}{zone}"


def _period_starts(ordinals: list[Any], metadata: dict[str, str]) -> list[Any]:
    """The first day or moment of each of pandas's periods, which it numbers from about 1970."""
    unit, _, end = metadata["freq"].lstrip("0123456789").partition("-")
    if nanoseconds := _PERIOD_NANOSECONDS.get(unit):
        return _times(_each(lambda n: n * nanoseconds, ordinals), DataType.timestamp("ns"))

    def first_day(ordinal: int) -> int:
        if unit == "D":
            return ordinal
        if unit == "B":  # Day 0 is a Thursday, and so 3 days into its week.
            return (ordinal + 3) // 5 * 7 + (ordinal + 3) % 5 - 3
        if unit == "W":  # Week 1 starts on day -3 if it ends on a Sunday.
            return 7 * (ordinal - 1) - 3 + _WEEKDAYS.index(end or "SUN")
        months = ordinal * {"M": 1, "Q": 3, "Y": 12, "A": 12}[unit[0]]
        years, month = divmod(months + _MONTHS.index(end or "DEC") - 11, 12)
        return calendar.timegm((1970 + years, month + 1, 1, 0, 0, 0)) // _DAY_SECONDS

    return _dates(_each(first_day, ordinals))
