"""What a cell can hold, and how it is spelled as text or JSON."""

import json
import math
import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, TypeAlias

Value: TypeAlias = (
    str | int | float | bool | Decimal | date | datetime | time | timedelta | bytes
    | list[Any] | dict[str, Any] | None
)  # fmt: skip

# Half of a character, which a str can hold and UTF-8 cannot.
SURROGATE = re.compile(r"[\ud800-\udfff]")

# The most that a column of decimals in Parquet has.
_DECIMAL_PLACES = 76

_plain_json = json.JSONEncoder(ensure_ascii=False).encode


def is_blank(value: Value) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def cell_text(value: Value) -> str:
    """A value as a CSV file holds it.

    Parameters
    ----------
    value : Value
        Anything that a table's cell can hold.

    Returns
    -------
    str
        ISO 8601 for a date, JSON for a nested value, Base64 for bytes, and nothing for None.
    """
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bool | list | dict):
        return json_text(value)
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes):
        return b64encode(value).decode()
    if isinstance(value, Decimal) and -_DECIMAL_PLACES <= value.adjusted() < 0:
        return f"{value:f}"  # and not 0E-8
    return str(value)


def json_text(value: Value) -> str:
    """A value as other programs expect it in JSON. A decimal keeps every digit."""
    if value is None or isinstance(value, str | int | float):
        return _plain_json(value)
    if isinstance(value, dict):
        pairs = (f"{_plain_json(key)}: {json_text(item)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(json_text, value)) + "]"
    if isinstance(value, Decimal):
        return str(value)
    return _plain_json(cell_text(value))


# A value that JSON lacks is stored as {"$": [kind, spelling]}, and so is a mapping with a "$" key.
_TAG = "$"
_REVIVE: dict[str, Callable[[Any], Value]] = {
    "bytes": b64decode,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "decimal": Decimal,
    "dict": dict,
    "float": float,
    "time": time.fromisoformat,
    "timedelta": lambda parts: timedelta(*parts),
}


def row_to_json(row: Mapping[str, Value]) -> str:
    """A row as text, to store or to send to another process.

    Parameters
    ----------
    row : mapping of str to Value
        The values, by column.

    Returns
    -------
    str
        Strict JSON, from which `row_from_json` gives back the same values, of the same types.
    """
    return json.dumps(_tagged(dict(row)), separators=(",", ":"), allow_nan=False)


def row_from_json(text: str) -> dict[str, Any]:
    """The row that `row_to_json` wrote.

    Parameters
    ----------
    text : str
        What `row_to_json` gave.

    Returns
    -------
    dict of str to Value
        The values, by column.
    """
    return json.loads(text, object_hook=_revived)


def _tagged(value: Value) -> object:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else {_TAG: ["float", str(value)]}
    if isinstance(value, list):
        return [_tagged(item) for item in value]
    if isinstance(value, dict):
        items = {key: _tagged(item) for key, item in value.items()}
        return {_TAG: ["dict", list(items.items())]} if _TAG in items else items
    if isinstance(value, timedelta):
        return {_TAG: ["timedelta", [value.days, value.seconds, value.microseconds]]}
    for kind in (datetime, date, time, Decimal, bytes):
        if isinstance(value, kind):
            return {_TAG: [kind.__name__.lower(), cell_text(value)]}
    raise TypeError(f"A cell cannot hold a {type(value).__name__}.")


def _revived(mapping: dict[str, Any]) -> Value:
    if _TAG not in mapping:
        return mapping
    kind, spelling = mapping[_TAG]
    return _REVIVE[kind](spelling)
