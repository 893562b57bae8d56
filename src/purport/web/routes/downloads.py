"""A collection, and each list of it, as files. Each follows the request's level and filter."""

from collections.abc import Callable
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse, Response
from starlette.background import BackgroundTask

from purport import files
from purport.web import processes
from purport.web.reading import PENDING, Asked, Shown
from purport.web.routes.search import Hits, Words
from purport.web.routes.shapes import By, DateColumn, DayFirst, Id, Within
from purport.web.routes.statements import Chosen
from purport.web.routes.trends import Compared, Of, get_differences, get_findings, trends_of
from purport.web.scratch import Scratch
from purport.web.state import HEAVY, Open

router = APIRouter(
    prefix="/api/collections/{name}", tags=["Downloads"], dependencies=HEAVY, responses=PENDING
)

Format = Annotated[str, Query(description=", ".join(files.OUTPUT_FORMATS))]
Wide = Annotated[bool, Query(description="Add a 0 or 1 column for each cluster or code.")]
_BYTES = "application/octet-stream"


@router.get("/table", response_class=Response)
def download_table(
    opened: Open, shown: Shown, format: Format = "csv", wide: Wide = False
) -> Response:
    """Every row as it came, with `cluster`, `cluster_name` and `score`."""
    table = shown.to_table(wide=wide)
    return download(files.to_bytes(table, format), f"{opened.name}-clusters.{format}")


@router.get("/codebook", response_class=Response)
def download_codebook(opened: Open, shown: Shown, format: Format = "csv") -> Response:
    """The clusters as a code book, to edit and to code later files by."""
    table = shown.codebook()
    return download(files.to_bytes(table, format), f"{opened.name}-codes.{format}")


def _saver(opened: Open, request: Request, format: Format = "csv") -> Callable[[Any], Response]:
    name = f"{opened.name}-{request.url.path.split('/')[-2]}.{format}"
    return lambda result: download(files.to_bytes(result.to_table(), format), name)


Save = Annotated[Callable[[Any], Response], Depends(_saver)]
"""Gives a result as a file."""


@router.get("/documents/table", response_class=Response)
def download_documents(save: Save, shown: Shown, cluster: Within = None) -> Response:
    """The rows of a node, the typical ones first."""
    return save(shown.documents(cluster))


@router.get("/passages/table", response_class=Response)
def download_passages(save: Save, shown: Shown, cluster: int) -> Response:
    return save(shown.passages(cluster))


@router.get("/breakdown/table", response_class=Response)
def download_breakdown(save: Save, shown: Shown, column: str, cluster: Within = None) -> Response:
    return save(shown.breakdown(column, cluster))


@router.get("/search/table", response_class=Response)
def download_hits(
    save: Save, shown: Shown, q: Words, n: Hits = 10, cluster: Within = None, copies: bool = True
) -> Response:
    return save(shown.search(q, n, cluster, copies=copies))


@router.get("/document/similar/table", response_class=Response)
def download_similar(save: Save, shown: Shown, id: Id, n: Hits = 10) -> Response:
    return save(shown.similar(id, n))


@router.get("/statements/table", response_class=Response)
def download_statements(save: Save, found: Chosen) -> Response:
    """A row for each quote."""
    return save(found)


@router.get("/duplicates/table", response_class=Response)
def download_duplicates(save: Save, asked: Asked) -> Response:
    return save(asked.answer("duplicates"))


@router.get("/findings/table", response_class=Response)
def download_findings(save: Save, found: Annotated[Any, Depends(get_findings)]) -> Response:
    return save(found)


@router.get("/trends/table", response_class=Response)
def download_trends(save: Save, found: Annotated[Any, Depends(trends_of)]) -> Response:
    return save(found)


@router.get("/differences/table", response_class=Response)
def download_differences(save: Save, found: Annotated[Any, Depends(get_differences)]) -> Response:
    return save(found)


@router.get("/crosstab/table", response_class=Response)
def download_crosstab(
    save: Save,
    asked: Asked,
    column: Compared = None,
    of: Of = "clusters",
    cluster: Within = None,
    day_first: DayFirst = None,
) -> Response:
    """With every value of the column."""
    options = {"column": column, "of": of, "cluster": cluster, "day_first": day_first}
    return save(asked.answer("crosstab", **options))


@router.get("/report", response_class=Response)
async def download_report(
    opened: Open, asked: Asked, date: DateColumn = None, by: By = None, day_first: DayFirst = None
) -> Response:
    """One HTML file that opens offline. It holds no column that is not named here."""
    options = {"date": date, "by": by, "day_first": day_first}
    given = {"path": opened.path, "steps": asked.steps, "options": options}
    return download(await processes.run("report", given), f"{opened.name}.html", "text/html")


@router.get("/file", response_class=Response)
async def download_collection(opened: Open, asked: Asked) -> Response:
    """A copy of the collection, for the command line and Python."""
    # Its own finalizer removes the folder if the answer is never sent in full.
    scratch = Scratch()
    copy = scratch.path / "copy.purport"
    if not asked.steps:
        await run_in_threadpool(opened.collection.save, copy)
    else:
        await processes.run("save", {"path": opened.path, "steps": asked.steps, "copy": copy})
    after = BackgroundTask(scratch.remove)
    return FileResponse(copy, 200, _attachment(f"{opened.name}.purport"), _BYTES, after)


def download(data: bytes, name: str, media_type: str = _BYTES) -> Response:
    return Response(data, 200, _attachment(name), media_type)


def _attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, errors='replace')}"}
