"""Clusters, statements and tones against the other columns; and duplicates."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Query

from purport.collection import Difference
from purport.files import cell_text
from purport.report import chart_data
from purport.report.findings import Findings
from purport.web import background, limits
from purport.web.routes.browsing import Excerpt
from purport.web.routes.shapes import By, Chosen, DateColumn, DayFirst, Start, Within, added_columns
from purport.web.state import Open, Server

router = APIRouter(prefix="/api/collections/{name}", tags=["Findings"])

Of = Annotated[Literal["clusters", "statements", "tone"], Query(description="What is counted.")]
Per = Literal["day", "week", "month", "quarter", "year"]
# The first documents, which show whether a column's values repeat.
SAMPLE = 400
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
    """The columns that suit `/trends` and `/differences`, judged from a sample."""
    with opened.collection.unchanged() as collection:
        dates, sample = collection.date_columns, collection.documents(n=SAMPLE)
        apart = {*dates, *collection.text_columns, collection.id_column}
        names = [name for name in collection.columns if name not in apart]
        added = added_columns(collection)
    cells = {n: list(filter(None, (cell_text(d.columns.get(n)) for d in sample))) for n in names}
    groups = [name for name, own in cells.items() if 0 < 2 * len(set(own)) <= len(own)]
    return Columns(dates, sorted(groups, key=lambda name: len(set(cells[name])) == 1) + added)


@router.get("/findings", responses=background.PENDING)
def get_findings(
    opened: Open, server: Server, date: DateColumn = None, by: By = None, day_first: DayFirst = None
) -> Findings:
    """What the report opens with: the largest subjects, what changed, and what differs."""
    options = {"date": date, "by": by, "day_first": day_first}
    return background.result(server, opened, "findings", options=options)


@router.get("/trends", responses=background.PENDING)
def get_trends(
    opened: Open,
    server: Server,
    date: DateColumn = None,
    per: Per | None = None,
    of: Of = "clusters",
    cluster: Within = None,
    day_first: DayFirst = None,
) -> chart_data.OverTime:
    """Counts in each calendar period, and whether each share is rising, falling or new."""
    asked = {"date": date, "per": per, "of": of, "cluster": cluster, "day_first": day_first}
    return chart_data.over_time(background.labelled(server, opened, "trends", **asked))


@router.get("/differences", responses=background.PENDING)
def get_differences(
    opened: Open,
    server: Server,
    column: str,
    of: Of = "clusters",
    cluster: Within = None,
    day_first: DayFirst = None,
) -> list[Difference]:
    """What is commoner with some value of a column than chance explains, the strongest first."""
    asked = {"column": column, "of": of, "cluster": cluster, "day_first": day_first}
    return background.labelled(server, opened, "differences", **asked)


@router.get("/crosstab", responses=background.PENDING)
def get_crosstab(
    opened: Open,
    server: Server,
    column: str,
    of: Of = "clusters",
    cluster: Within = None,
    n: Annotated[int, Query(ge=1, le=limits.PAGE_DOCUMENTS)] = chart_data.HEAT_VALUES,
    day_first: DayFirst = None,
) -> chart_data.HeatMap:
    """Counts for each of a column's `n` commonest values, as for a heat map."""
    asked = {"column": column, "of": of, "cluster": cluster, "most": n, "day_first": day_first}
    return chart_data.heat_map(background.labelled(server, opened, "crosstab", **asked))


@router.get("/duplicates", responses=background.PENDING)
def list_duplicates(
    opened: Open,
    server: Server,
    chosen: Chosen,
    start: Start = 0,
    n: Annotated[int, Query(ge=0, le=limits.PAGE_DOCUMENTS)] = 20,
) -> DuplicatePage:
    """Groups of documents that say the same in the same words, or nearly. The largest is first."""
    groups = background.result(server, opened, "duplicates")
    if chosen is not None:
        allowed = set(chosen)
        groups = [[id for id in group if id in allowed] for group in groups]
        groups = sorted((group for group in groups if len(group) > 1), key=len, reverse=True)

    def described(ids: list[str | int]) -> Duplicates:
        different: dict[str | None, Excerpt] = {}
        for each in map(opened.collection.document, ids[:READ]):
            different.setdefault(each.text, Excerpt.of(each))
        return Duplicates(list(map(str, ids)), list(different.values())[:WORDINGS])

    shown = list(map(described, groups[start : start + n]))
    return DuplicatePage(len(groups), sum(map(len, groups)), shown)
