"""Values and indexes from pandas and back. pandas is imported only to make a data frame."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePath
from typing import Any
from uuid import UUID

import numpy as np

from purport.files import Table, Value
from purport.files.tabular import pandas_module

Levels = list[tuple[Value, str]]
"""The name and the dtype of each level of an index."""


def cell(value: Any) -> Value:
    """A data frame's value as a table holds it. Periods, intervals, paths and UUIDs become text."""
    if isinstance(value, np.datetime64 | np.timedelta64):
        value = value.astype(f"{value.dtype.kind}8[us]")
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    kind = type(value).__name__
    if kind in ("NAType", "NaTType") or (isinstance(value, float) and value != value):
        return None
    if kind in ("Period", "Interval") or isinstance(value, PurePath | UUID):
        return str(value)
    if isinstance(value, tuple):
        return [cell(each) for each in value]
    return value.to_pydatetime() if hasattr(value, "to_pydatetime") else value


def index_of(data: Any) -> Any:
    """The index of a pandas series or data frame, or None for anything else."""
    index: Any = getattr(data, "index", None)
    return index if hasattr(index, "nlevels") else None


def only_counts(index: Any) -> bool:
    """Whether it is the index that pandas gives by default."""
    counts = index.dtype.kind == "i" and np.array_equal(index, np.arange(len(index)))
    return bool(counts and index.name is None)


def levels_of(index: Any) -> Levels:
    levels = map(index.get_level_values, range(index.nlevels))
    return [(None if each.name is None else str(each.name), str(each.dtype)) for each in levels]


def to_frame(table: Table, cluster: str, labels: Sequence[Value], levels: Levels | None) -> Any:
    """The table under an index of these labels. The `cluster` column may have missing values."""
    pandas = pandas_module()
    levels = levels or [(None, "int64")]
    arrays = []
    for at, (name, dtype) in enumerate(levels):
        whole = (each if isinstance(each, list) else [each] * len(levels) for each in labels)
        array = pandas.Index([each[at % len(each)] for each in whole], object, name=name)
        with suppress(TypeError, ValueError):  # Later rows may have come with other labels.
            array = array.astype(dtype)
        arrays.append(array)
    index = arrays[0] if len(arrays) == 1 else pandas.MultiIndex.from_arrays(arrays)
    return pandas.DataFrame(table.columns, index).astype({cluster: "Int64"})
