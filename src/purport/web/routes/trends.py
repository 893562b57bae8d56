"""Clusters, statements and tones against the other columns; and duplicates."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query

from purport import collection as library
from purport.collection import ColumnType, Difference, Trends
from purport.findings import series
from purport.findings.results import Findings
from purport.web import limits
from purport.web.reading import PENDING, Asked, Shown
from purport.web.routes.browsing import Excerpt
from purport.web.routes.shapes import By, DateColumn, DayFirst, Start, Within
from purport.web.state import Open

router = APIRouter(prefix="/api/collections/{name}", tags=["Findings"], responses=PENDING)

Of = Annotated[Literal["clusters", "statements", "tone"], Query(description="What is counted.")]
Per = Literal["day", "week", "month", "quarter", "year"]
Compared = Annotated[
    str | None, Query(description="Without it, the filter's documents are compared with the rest.")
]
# Of a group of duplicates, the different wordings that are quoted, and the documents read for them.
WORDINGS, READ = 3, 30


@dataclass(frozen=True)
class Columns:
    """The columns that hold `dates`, and those whose values repeat, and so make `groups`."""

    dates: list[str]
    groups: list[str]


@dataclass(frozen=True)
class Duplicates:
    """`wordings` quotes the first few of `ids` whose texts differ."""

    ids: list[str]
    wordings: list[Excerpt]


@dataclass(frozen=True)
class DuplicatePage:
    """`total` counts the groups, and `documents` all of theirs."""

    total: int
    documents: int
    groups: list[Duplicates]


@router.get("/columns")
def get_columns(opened: Open) -> Columns:
    """The columns that suit `/trends` and `/differences`. The best group is first."""
    collection = opened.aside()
    return Columns(collection.date_columns, collection.group_columns)


@router.get("/columns/types")
def get_column_types(opened: Open) -> dict[str, ColumnType]:
    """What each column holds. `POST /column` changes that."""
    return opened.aside().column_types


@router.get("/findings")
def get_findings(
    asked: Asked, date: DateColumn = None, by: By = None, day_first: DayFirst = None
) -> Findings:
    """What the report opens with: the largest subjects, what changed, and what differs."""
    return asked.answer("findings", date=date, by=by, day_first=day_first)


def trends_of(
    asked: Asked,
    date: DateColumn = None,
    per: Per | None = None,
    of: Of = "clusters",
    cluster: Within = None,
    day_first: DayFirst = None,
) -> Trends:
    return asked.answer("trends", date=date, per=per, of=of, cluster=cluster, day_first=day_first)


@router.get("/trends")
def get_trends(found: Annotated[Trends, Depends(trends_of)]) -> series.OverTime:
    """Counts in each calendar period, and whether each share is rising, falling or new."""
    return series.over_time(found)


@router.get("/differences")
def get_differences(
    asked: Asked,
    column: Compared = None,
    of: Of = "clusters",
    cluster: Within = None,
    day_first: DayFirst = None,
) -> list[Difference]:
    """What is commoner with some value of a column than chance explains, the strongest first."""
    return asked.answer("differences", column=column, of=of, cluster=cluster, day_first=day_first)


@router.get("/crosstab")
def get_crosstab(
    asked: Asked,
    column: Compared = None,
    of: Of = "clusters",
    cluster: Within = None,
    n: Annotated[int, Query(ge=1, le=limits.PAGE_DOCUMENTS)] = series.HEAT_VALUES,
    day_first: DayFirst = None,
) -> series.HeatMap:
    """Counts for each of a column's `n` commonest values, as for a heat map."""
    found = asked.answer(
        "crosstab", column=column, of=of, cluster=cluster, most=n, day_first=day_first
    )
    return series.heat_map(found)


@router.get("/duplicates")
def list_duplicates(
    asked: Asked,
    shown: Shown,
    start: Start = 0,
    n: Annotated[int, Query(ge=0, le=limits.PAGE_DOCUMENTS)] = 20,
) -> DuplicatePage:
    """Groups of documents that say the same in the same words, or nearly. The largest is first."""
    groups = asked.answer("duplicates")

    def described(ids: tuple[library.Id, ...]) -> Duplicates:
        different: dict[str | None, Excerpt] = {}
        for each in map(shown.document, ids[:READ]):
            different.setdefault(each.text, Excerpt.of(each))
        return Duplicates(list(map(str, ids)), list(different.values())[:WORDINGS])

    page = list(map(described, groups[start : start + n]))
    return DuplicatePage(len(groups), sum(map(len, groups)), page)
