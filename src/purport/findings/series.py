"""Trends and crosstabs as plain lists, the largest first, for findings and their charts."""

from dataclasses import dataclass

from purport.findings.by_value import Crosstab
from purport.findings.over_time import Trends

# A heat map of more columns than this fits no page.
HEAT_VALUES = 12


@dataclass(frozen=True)
class Series:
    """A cluster, statement or tone, with its documents in each period."""

    cluster: int | None
    name: str
    size: int
    counts: list[int]
    direction: str | None
    summary: str
    since: str | None
    until: str | None


@dataclass(frozen=True)
class OverTime:
    """`partial` and `totals` have an item for each period. The largest series comes first."""

    column: str
    per: str
    periods: list[str]
    partial: list[bool]
    totals: list[int]
    notes: list[str]
    series: list[Series]


@dataclass(frozen=True)
class HeatRow:
    """`marked` tells the values with which it is commoner than chance explains."""

    cluster: int | None
    name: str
    size: int
    counts: list[int]
    marked: list[bool]


@dataclass(frozen=True)
class HeatMap:
    """`totals` counts each value's documents, and `documents` those of any value, shown or not."""

    column: str
    values: list[str]
    totals: list[int]
    documents: int
    rows: list[HeatRow]


def over_time(trends: Trends) -> OverTime:
    series = [
        Series(t.cluster, t.name, t.size, list(t.counts), t.direction, t.summary, t.since, t.until)
        for t in sorted(trends, key=lambda each: -each.size)
    ]
    periods, partial, totals = list(trends.periods), list(trends.partial), list(trends.totals)
    return OverTime(trends.column, trends.per, periods, partial, totals, list(trends.notes), series)


def heat_map(table: Crosstab) -> HeatMap:
    cells = (each.tolist() for each in (table.sizes, table.counts, table.marked))
    rows = sorted(map(HeatRow, table.clusters, table.names, *cells), key=lambda row: -row.size)
    values = list(table.values)
    return HeatMap(table.column, values, table.totals.tolist(), table.documents, rows)
