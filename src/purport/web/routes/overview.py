"""The server, its collections, and downloads of them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query
from fastapi.responses import FileResponse, Response
from starlette.background import BackgroundTask

import purport
from purport import files, report
from purport.clustering.algorithms import ALGORITHMS
from purport.collection import Edit, peek
from purport.errors import CollectionError
from purport.report import chart_data
from purport.vectors.methods import METHODS
from purport.web import limits
from purport.web.scratch import Scratch
from purport.web.state import HEAVY, LOCKED, Name, Open, Server

router = APIRouter(prefix="/api", tags=["Collections"])
_BYTES = "application/octet-stream"
# The edits that an overview lists.
LATEST_EDITS = 20


@dataclass(frozen=True)
class ServerInfo:
    """New collections are kept in `folder`. `opened` is the one that the server started on."""

    version: str
    folder: str
    opened: str | None
    methods: list[str]
    algorithms: list[str]
    formats: list[str]
    upload_bytes: int
    upload_files: int


@dataclass(frozen=True)
class CollectionEntry:
    """`changed` is in seconds since 1970. `problem` says why the file cannot be opened."""

    name: str
    changed: float
    documents: int = 0
    with_text: int = 0
    clusters: int = 0
    problem: str | None = None


@dataclass(frozen=True)
class Overview(chart_data.Tree):
    """`revision` differs after every change.

    `history` ends with the edit that undo takes back, and `undone` with the one that redo repeats.
    """

    name: str
    file: str
    revision: str
    columns: list[str]
    text_columns: list[str]
    history: list[Edit]
    undone: list[Edit]


@router.get("/server")
def about(server: Server) -> ServerInfo:
    return ServerInfo(
        version=purport.__version__,
        folder=str(server.registry.folder),
        opened=server.registry.file.stem if server.registry.file else None,
        methods=list(METHODS),
        algorithms=list(ALGORITHMS),
        formats=list(files.OUTPUT_FORMATS),
        upload_bytes=limits.UPLOAD_BYTES,
        upload_files=limits.UPLOAD_FILES,
    )


@router.get("/collections")
def list_collections(server: Server) -> list[CollectionEntry]:
    """The latest changed come first."""
    found = [_listed(name, path) for name, path in server.registry.paths().items()]
    return sorted(found, key=lambda each: -each.changed)


@router.get("/collections/{name}")
def overview(opened: Open) -> Overview:
    """The clusters and their themes, each the largest first."""
    with opened.collection.unchanged() as collection:
        return Overview(
            **vars(chart_data.tree(collection)),
            name=opened.name,
            file=str(opened.path),
            revision=collection.revision,
            columns=collection.columns,
            text_columns=collection.text_columns,
            history=collection.history[-LATEST_EDITS:],
            undone=collection.undone[-LATEST_EDITS:],
        )


@router.delete("/collections/{name}", dependencies=[LOCKED])
def delete_collection(name: Name, server: Server) -> None:
    """Delete its file, even a damaged one. This cannot be undone."""
    server.registry.delete(name)


@router.get("/collections/{name}/table", response_class=Response, dependencies=HEAVY)
def download_table(
    opened: Open, format: Annotated[str, Query(description=", ".join(files.OUTPUT_FORMATS))] = "csv"
) -> Response:
    """Every row as it came, with `cluster`, `cluster_name` and `score`."""
    with opened.collection.unchanged() as collection:
        table = collection.to_table()
    return _download(files.to_bytes(table, format), f"{opened.name}-clusters.{format}", _BYTES)


@router.get("/collections/{name}/report", response_class=Response, dependencies=HEAVY)
def download_report(opened: Open) -> Response:
    """One HTML file that opens offline."""
    return _download(report.html(opened.collection).encode(), f"{opened.name}.html", "text/html")


@router.get("/collections/{name}/file", response_class=Response, dependencies=HEAVY)
def download_collection(opened: Open) -> Response:
    """A copy of the collection, for the command line and Python."""
    # Its own finalizer removes the folder if the answer is never sent in full.
    scratch = Scratch()
    copy = scratch.path / "copy.purport"
    opened.collection.save(copy)
    after = BackgroundTask(scratch.remove)
    return FileResponse(copy, 200, _attachment(f"{opened.name}.purport"), _BYTES, after)


def _listed(name: str, path: Path) -> CollectionEntry:
    try:
        found = peek(path)
        changed = path.stat().st_mtime
        return CollectionEntry(name, changed, found.documents, found.with_text, found.clusters)
    except CollectionError as error:
        return CollectionEntry(name, 0, problem=error.problem)
    except OSError as error:
        return CollectionEntry(name, 0, problem=f"It cannot be read: {error.strerror}.")


def _download(data: bytes, name: str, media_type: str) -> Response:
    return Response(data, 200, _attachment(name), media_type)


def _attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, errors='replace')}"}
