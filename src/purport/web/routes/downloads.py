"""A collection as files. With a filter, each holds only the documents that pass it."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse, Response
from starlette.background import BackgroundTask

from purport import files
from purport.web import processes
from purport.web.routes.shapes import By, Chosen, DateColumn, DayFirst
from purport.web.scratch import Scratch
from purport.web.state import HEAVY, Open

router = APIRouter(prefix="/api/collections/{name}", tags=["Downloads"], dependencies=HEAVY)

Format = Annotated[str, Query(description=", ".join(files.OUTPUT_FORMATS))]
Wide = Annotated[bool, Query(description="Add a 0 or 1 column for each cluster or code.")]
_BYTES = "application/octet-stream"


@router.get("/table", response_class=Response)
def download_table(
    opened: Open, chosen: Chosen, format: Format = "csv", wide: Wide = False
) -> Response:
    """Every row as it came, with `cluster`, `cluster_name` and `score`."""
    with opened.collection.unchanged() as collection:
        table, ids = collection.to_table(wide=wide), collection.ids
    if chosen is not None:
        allowed = set(chosen)
        table = table.take(row for row, id in enumerate(ids) if id in allowed)
    return download(files.to_bytes(table, format), f"{opened.name}-clusters.{format}")


@router.get("/codebook", response_class=Response)
def download_codebook(opened: Open, format: Format = "csv") -> Response:
    """The clusters as a code book, to edit and to code later files by."""
    table = opened.collection.codebook()
    return download(files.to_bytes(table, format), f"{opened.name}-codes.{format}")


@router.get("/report", response_class=Response)
async def download_report(
    opened: Open,
    chosen: Chosen,
    date: DateColumn = None,
    by: By = None,
    day_first: DayFirst = None,
) -> Response:
    """One HTML file that opens offline. It holds no column that is not named here."""
    options = {"date": date, "by": by, "day_first": day_first}
    scratch = Scratch()
    copy = scratch.path / "copy.purport"
    given = {"path": opened.path, "within": chosen, "copy": copy, "options": options}
    try:
        return download(await processes.run("report", given), f"{opened.name}.html", "text/html")
    finally:
        scratch.remove()


@router.get("/file", response_class=Response)
async def download_collection(opened: Open, chosen: Chosen) -> Response:
    """A copy of the collection, for the command line and Python."""
    # Its own finalizer removes the folder if the answer is never sent in full.
    scratch = Scratch()
    copy = scratch.path / "copy.purport"
    if chosen is None:
        await run_in_threadpool(opened.collection.save, copy)
    else:
        await processes.run("subset", {"path": opened.path, "within": chosen, "copy": copy})
    after = BackgroundTask(scratch.remove)
    return FileResponse(copy, 200, _attachment(f"{opened.name}.purport"), _BYTES, after)


def download(data: bytes, name: str, media_type: str = _BYTES) -> Response:
    return Response(data, 200, _attachment(name), media_type)


def _attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, errors='replace')}"}
