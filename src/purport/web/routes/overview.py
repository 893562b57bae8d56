"""The server and its collections."""

from dataclasses import dataclass
from pathlib import Path

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool

import purport
from purport import files
from purport.clustering.algorithms import ALGORITHMS
from purport.collection import Edit, peek
from purport.collection.contents import LANGUAGE
from purport.collection.coverage import Coverage
from purport.errors import CollectionError
from purport.files.table import matching
from purport.language import NAMES
from purport.language.notes import language_note
from purport.report import chart_data
from purport.settings import AUTO
from purport.vectors.methods import METHODS
from purport.web import limits, wording
from purport.web.jobs import BACKGROUND
from purport.web.reading import PENDING, Shown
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
    With a filter, every count is of the rows that pass it, and `conditions` says which those are.
    `detail` is the level that `clusters` are at, unless a number was asked for. `themes` are the
    nodes above them. They are `coarse` if they are few, for many documents.
    `no_answer` is the cluster of the non-answers, which such a number leaves out.
    `note` says how a collection that is not in English was read.
    `outdated` is for a file of an earlier version, which the first change will update.
    """

    name: str
    file: str
    revision: str
    unit: str
    conditions: list[str]
    detail: str | None
    coarse: bool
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


@router.get("/collections/{name}", responses=PENDING)
def overview(opened: Open, shown: Shown) -> Overview:
    """The clusters and their themes, each the largest first."""
    with shown.unchanged():
        collection, columns = opened.collection, shown.columns
        # The language can be counted by too, if it varies.
        varies = "," in shown.settings.language and not matching(LANGUAGE, columns)
        return Overview(
            **vars(chart_data.tree(shown)),
            name=opened.name,
            file=str(opened.path),
            revision=collection.revision,
            unit=collection.unit,
            conditions=list(shown.conditions),
            detail=shown.detail,
            coarse=Coverage(shown).is_coarse,
            no_answer=collection.no_answer,
            note=language_note(collection.settings),
            outdated=collection.outdated,
            columns=columns + [LANGUAGE] * varies,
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


def _listed(name: str, path: Path) -> CollectionEntry:
    try:
        found = peek(path)
        changed = path.stat().st_mtime
        return CollectionEntry(name, changed, found.documents, found.with_text, found.clusters)
    except CollectionError as error:
        return CollectionEntry(name, 0, problem=wording.of_note(error.problem))
    except OSError as error:
        return CollectionEntry(name, 0, problem=f"It cannot be read: {error.strerror}.")
