"""Parquet as other programs write it."""

import io
import json
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from uuid import UUID

import pandas as pd
import polars as pl
import pytest
from arro3.core import Array, DataType, Field, RecordBatch, Schema
from arro3.io import write_parquet

from purport import files
from purport.errors import InputError
from purport.files.parquet import read_table
from purport.files.parts import Options


def read(array, extension=None, described=None, **options):
    """The columns of a file that holds this array as `v`."""
    schema = Schema([Field("v", array.type, metadata=extension or {})])
    stream = io.BytesIO()
    metadata = {"pandas": json.dumps(described or {})}
    write_parquet(RecordBatch([array], schema=schema), stream, key_value_metadata=metadata)
    return read_table(stream.getvalue(), Options(**options)).table.columns


def counts(values, kind):
    return Array(values, DataType.int64()).cast(kind)


def test_text_that_is_stored_as_bytes_is_text_and_other_bytes_are_no_documents(tmp_path):
    texts, older = ["my café is shut", None], ["très cher".encode("cp1252"), b"ok"]
    frame = {"v": [texts[0].encode(), None], "tags": [[b"a"], []], "flag": [b"\0", b"\1"]}
    pl.DataFrame(frame | {"older": older}).write_parquet(path := tmp_path / "a.parquet")
    source = files.read([path])
    assert source.texts == texts
    assert source.table.row(0) == {"v": texts[0], "tags": ["a"], "flag": b"\0", "older": older[0]}
    with pytest.raises(InputError, match=r"'older' holds bytes.*`encoding="):
        files.read([path], text=["older"])
    assert files.read([path], text=["older"], encoding="cp1252").texts == ["très cher", "ok"]


def test_int96_times_do_not_wrap_round():
    """pyarrow wrote the file, with `use_deprecated_int96_timestamps` and no stored schema."""
    data = (Path(__file__).parent / "data" / "int96.parquet").read_bytes()
    far = [datetime.max, datetime.min, datetime(2025, 3, 1, 9, 30), None]
    assert read_table(data, Options()).table.columns == {
        "far": far,
        "nested": [{"at": [each]} for each in far],
        "fine": [
            "2001-09-09 01:46:40.000000008",
            "1969-12-31 23:59:59.999999999",
            "1970-01-01 00:00:00",
            None,
        ],
    }


@pytest.mark.parametrize("frequency", "Y Y-JUN Q Q-MAR M 3M W W-WED D B h 15min s ms us".split())
@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_a_period_is_its_start(frequency):
    periods = [pd.Period(day, frequency) for day in pd.date_range("1961", "2040", freq="997D")]
    extension = {
        "ARROW:extension:name": "pandas.period",
        "ARROW:extension:metadata": json.dumps({"freq": periods[0].freqstr}),
    }
    found = read(Array([each.ordinal for each in periods], DataType.int64()), extension)["v"]
    assert list(map(pd.Timestamp, found)) == [each.start_time for each in periods]


YEAR_10000 = (date.max - date(1970, 1, 1)).days + 1
ID = UUID("c0ffee00-1234-4abc-8def-0123456789ab")


@pytest.mark.parametrize(
    ("array", "expected"),
    [
        (
            counts([YEAR_10000 - 1, YEAR_10000, 2**31 - 1], DataType.date32()),
            [date.max, "10000-01-01", "infinity"],
        ),
        (
            counts([0, YEAR_10000 * 86_400_000 + 5, 1 - 2**63], DataType.timestamp("ms")),
            [datetime(1970, 1, 1), "10000-01-01 00:00:00.005", "-infinity"],
        ),
        (
            counts([YEAR_10000 * 86_400_000 - 1000], DataType.timestamp("ms", tz="Asia/Tokyo")),
            ["9999-12-31 23:59:59Z"],
        ),
        (counts([90_000 * 10**6], DataType.time64("us")), [timedelta(hours=25)]),
        (Array([4.7], DataType.float32()), [4.7]),
        (Array([ID.bytes], DataType.binary()).cast(DataType.binary(16)), [str(ID)]),
    ],
)
def test_a_value_is_neither_lost_nor_garbled(array, expected):
    assert read(array)["v"] == expected


def test_a_small_decimal_is_written_without_an_exponent():
    array = Array(["0", "0.00000001"], DataType.string()).cast(DataType.decimal128(9, 8))
    assert read(array)["v"] == [0, Decimal("1e-8")]
    assert list(map(files.cell_text, read(array)["v"])) == ["0.00000000", "0.00000001"]


@pytest.mark.parametrize(
    ("name", "stop", "more"), [("id", 14, {"id": [10, 12]}), (None, 14, {}), ("id", 99, {})]
)
def test_a_named_range_index_is_a_column(name, stop, more):
    index = {"kind": "range", "name": name, "start": 10, "stop": stop, "step": 2}
    array = Array(["a", "b"], DataType.string())
    assert read(array, described={"index_columns": [index]}) == {"v": ["a", "b"], **more}
