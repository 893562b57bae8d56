"""The server and its collections."""

from dataclasses import dataclass, replace
from pathlib import Path

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool

import purport
from purport import files
from purport.clustering.algorithms import ALGORITHMS
from purport.collection import Edit, peek
from purport.errors import CollectionError
from purport.language import NAMES
from purport.language.notes import language_note
from purport.report import chart_data
from purport.settings import AUTO
from purport.vectors.methods import METHODS
from purport.web import limits, wording
from purport.web.jobs import BACKGROUND
from purport.web.routes.shapes import Chosen, added_columns
from purport.web.state import LOCKED, Name, Open, Server

router = APIRouter(prefix="/api", tags=["Collections"])
# The edits that an overview lists.
LATEST_EDITS = 20


@dataclass(frozen=True)
class ServerInfo:
    """New collections are kept in `folder`. `opened` is the one that the server started on.

    With an automatic encoder, the first documents that are not in English cause a download.
    """

    version: str
    folder: str
    opened: str | None
    methods: list[str]
    algorithms: list[str]
    formats: list[str]
    languages: dict[str, str]
    encoder_is_automatic: bool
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
    Where the `unit` is not "document", a document counts in the cluster of each of its passages.
    With a filter, the sizes and `with_text` are of the documents that pass it.
    `detail` is the level that the clusters are at, unless a number was asked for.
    `no_answer` is the cluster of the non-answers, which such a number leaves out.
    `note` says how a collection that is not in English was read.
    `outdated` is for a file of an earlier version, which the first change will update.
    """

    name: str
    file: str
    revision: str
    unit: str
    detail: str | None
    no_answer: int | None
    note: str | None
    outdated: bool
    columns: list[str]
    text_columns: list[str]
    id_column: str | None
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
        languages=dict(NAMES),
        encoder_is_automatic=server.encoder == AUTO,
        upload_bytes=limits.UPLOAD_BYTES,
        upload_files=limits.UPLOAD_FILES,
    )


@router.get("/collections")
def list_collections(server: Server) -> list[CollectionEntry]:
    """The latest changed come first."""
    found = [_listed(name, path) for name, path in server.registry.paths().items()]
    return sorted(found, key=lambda each: -each.changed)


@router.get("/collections/{name}")
def overview(opened: Open, chosen: Chosen) -> Overview:
    """The clusters and their themes, each the largest first."""
    with opened.collection.unchanged() as collection:
        tree = chart_data.tree(collection)
        return Overview(
            **vars(
                tree if chosen is None else _resized(tree, collection.sizes(chosen), len(chosen))
            ),
            name=opened.name,
            file=str(opened.path),
            revision=collection.revision,
            unit=collection.unit,
            detail=collection.detail,
            no_answer=collection.no_answer,
            note=language_note(collection.settings),
            outdated=collection.outdated,
            columns=[*collection.columns, *added_columns(collection)],
            text_columns=collection.text_columns,
            id_column=collection.id_column,
            history=collection.history[-LATEST_EDITS:],
            undone=collection.undone[-LATEST_EDITS:],
        )


@router.delete("/collections/{name}", dependencies=[LOCKED])
async def delete_collection(name: Name, server: Server) -> None:
    """Delete its file, even a damaged one. This cannot be undone."""
    for job in server.jobs.all():
        if job.collection == name and job.kind in BACKGROUND:
            await server.jobs.cancel(job)
    await run_in_threadpool(server.registry.delete, name)


def _resized(tree: chart_data.Tree, sizes: dict[int, int], with_text: int) -> chart_data.Tree:
    clusters, themes = (
        sorted((replace(n, size=sizes[n.id]) for n in nodes), key=lambda each: -each.size)
        for nodes in (tree.clusters, tree.themes)
    )
    return replace(tree, with_text=with_text, clusters=clusters, themes=themes)


def _listed(name: str, path: Path) -> CollectionEntry:
    try:
        found = peek(path)
        changed = path.stat().st_mtime
        return CollectionEntry(name, changed, found.documents, found.with_text, found.clusters)
    except CollectionError as error:
        return CollectionEntry(name, 0, problem=wording.of_note(error.problem))
    except OSError as error:
        return CollectionEntry(name, 0, problem=f"It cannot be read: {error.strerror}.")
