"""Parquet, read and written by Polars."""

import io
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import BinaryIO

import polars as pl

from purport.files import limits
from purport.files.parts import Options, Part
from purport.files.table import Table
from purport.files.values import Value, cell_text, is_blank, row_to_json

# A repeated text is stored once, so honest Parquet expands further than gzip does.
_FREE_EXPANSION_BYTES = 4 * limits.FREE_EXPANSION_BYTES
_FLAT = (str, bool, int, float, bytes, Decimal, date, datetime, time, timedelta)


def read_table(data: bytes, options: Options) -> Part:
    scan = pl.scan_parquet(io.BytesIO(data))
    limits.check_shape(scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
    frame = pl.read_parquet(io.BytesIO(data))
    size = sum(
        int(column.str.len_bytes().cast(pl.Int64).sum())
        for column in frame
        if column.dtype == pl.String
    )
    if size > _FREE_EXPANSION_BYTES:
        limits.check_expansion(len(data), size)
    table = Table({column.name: _values(column) for column in frame})
    rows = enumerate(zip(*table.columns.values(), strict=True))
    return Part(table.take(at for at, row in rows if not all(map(is_blank, row))))


def _values(column: pl.Series) -> list[Value]:
    in_nanoseconds = column.dtype == pl.Time or getattr(column.dtype, "time_unit", "") == "ns"
    if in_nanoseconds and (column.to_physical() % 1000 != 0).any():
        # Python's times stop at microseconds, and ISO text does not.
        column = column.dt.to_string("iso")
    return column.to_list()


def write_table(table: Table, stream: BinaryIO) -> None:
    built = io.BytesIO()
    pl.DataFrame({name: _column(values) for name, values in table.columns.items()}).write_parquet(
        built
    )
    stream.write(built.getbuffer())


def _column(values: list[Value]) -> pl.Series:
    """A column of the values' own type if Parquet has one that holds them all, and else of text."""
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {int, float} and all(abs(v) <= 2**53 for v in values if isinstance(v, int)):
        return pl.Series(values, dtype=pl.Float64)
    if len(kinds) == 1 and kinds != {str}:
        try:
            column = pl.Series(values)
            # Other programs cannot read Polars' 128-bit integers.
            if "128" not in str(column.dtype) and _survives(column, values, kinds.pop()):
                return column
        except (
            pl.exceptions.PolarsError,
            pl.exceptions.PanicException,
            ArithmeticError,
            RuntimeError,
            TypeError,
            ValueError,
        ):
            pass
    return pl.Series([None if v is None else cell_text(v) for v in values], dtype=pl.String)


def _survives(column: pl.Series, values: list[Value], kind: type) -> bool:
    """Whether the values come back as they went in. Polars coerces what does not fit its guess."""
    if kind in (bool, float, bytes):
        return True
    if kind in _FLAT:
        return column.to_list() == values
    trial = io.BytesIO()
    column.to_frame("trial").write_parquet(trial)
    back = pl.read_parquet(trial.getvalue()).to_series().to_list()
    return row_to_json({"": back}) == row_to_json({"": values})
