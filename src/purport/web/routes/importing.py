"""From files to a collection: uploads, previews and jobs."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any, Literal

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response
from pydantic import Field

import purport
from purport.clustering.detail import Detail
from purport.collection import Overlap
from purport.collection.units import UNITS
from purport.settings import Settings
from purport.web import processes
from purport.web.jobs import Job
from purport.web.routes.shapes import Body, Count
from purport.web.state import HEAVY, Open, Server, State, opened

router = APIRouter(prefix="/api", tags=["Files and jobs"])
_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class ReadOptions(Body):
    """How to read the files: the options of the command line."""

    text: list[str] = Field([], description="The columns of text. Chosen if left out.")
    id: str | None = Field(None, description="The column of document ids.")
    sheet: str | None = None
    delimiter: str | None = None
    header_row: int | None = None
    encoding: str | None = None
    lines: bool = False

    def reading(self) -> dict[str, Any]:
        return self.model_dump(include=set(ReadOptions.model_fields))


class PreviewOptions(ReadOptions):
    collection: str | None = Field(None, description="The collection that it will be added to.")


class Analysis(ReadOptions):
    language: str = Field("auto", description="A code such as `de`, or several: `de,en`.")
    no_model: bool = Field(False, description="Do without the server's encoder.")

    def encoder(self, server: State) -> str | None:
        return None if self.no_model else server.encoder


class NewCollection(Analysis):
    upload: str
    name: str = Field("", description="The file's name if left out.")
    k: Count = None
    detail: Detail | None = Field(None, description="The level of detail, in place of `k`.")
    unit: str = Field("document", description=f"What is clustered: {', '.join(UNITS)}.")
    method: str = Settings.method
    algorithm: str = Settings.algorithm
    seed: int = Settings.seed
    stop_words: list[str] = Field([], description="More words to ignore.")
    seeds: list[str] = Field([], description="Subjects that you expect.")
    across: str | None = Field(None, description="A column that should not decide the clusters.")
    vocabulary: str | None = Field(None, description="Another upload, which holds vocabularies.")


class NewDocuments(ReadOptions):
    upload: str
    replace: bool = Field(False, description="Update the documents whose ids are already there.")
    repeats: Literal["keep", "skip"] | None = Field(
        None, description="What to do with rows that may be there already: the preview's doubtful."
    )


class Recluster(Body):
    k: Count = None
    force: bool = Field(False, description="Go on even if names or merges must be dropped.")


@dataclass(frozen=True)
class UploadInfo:
    id: str
    title: str
    files: int
    bytes: int


@dataclass(frozen=True)
class UploadPreview:
    """`documents` counts the rows, and `with_text` those that have text.

    `problem` says why no job could read the text, and `option` names the field at fault.
    `reasons` is for the first skipped files. `overlap` is with the collection, if one was named.
    Otherwise `languages` has the codes of the texts' languages, the commonest first.
    """

    documents: int
    columns: list[str]
    rows: list[list[str]]
    text: list[str]
    notes: list[str]
    skipped: int
    reasons: list[str]
    with_text: int | None = None
    languages: list[str] = field(default_factory=list)
    overlap: Overlap | None = None
    problem: str | None = None
    option: str | None = None


@router.get("/example.csv", response_class=Response)
def example() -> Response:
    """Model-written support tickets to try Purport on."""
    tickets = files("purport").joinpath("data/tickets.csv").read_bytes()
    return Response(tickets, media_type="text/csv")


@router.post("/uploads", status_code=201)
async def start_upload(server: Server) -> UploadInfo:
    """Begin an upload. Then send each of its files."""
    return await get_upload(server.uploads.start().id, server)


@router.put("/uploads/{id}/files/{file:path}", openapi_extra={"requestBody": {"content": _BYTES}})
async def send_file(id: str, file: str, request: Request, server: Server) -> None:
    """The body is the file. Its extension gives its format, and its name may have folders."""
    announced = int(request.headers.get("content-length", 0))
    await server.uploads.get(id).receive(file, request.stream(), announced)


@router.get("/uploads/{id}")
async def get_upload(id: str, server: Server) -> UploadInfo:
    upload = server.uploads.get(id)
    return UploadInfo(id, upload.title(), len(upload.names), upload.size)


@router.delete("/uploads/{id}")
async def delete_upload(id: str, server: Server) -> None:
    upload = server.uploads.get(id)
    upload.check_free()
    server.uploads.discard(upload)


@router.post("/uploads/{id}/preview", dependencies=HEAVY)
async def preview_upload(
    id: str, server: Server, body: PreviewOptions | None = None
) -> UploadPreview:
    """The first rows, and the columns that would be read as the text."""
    body = body or PreviewOptions.model_validate({})
    path = None if body.collection is None else (await opened(body.collection, server)).path
    given = {"folder": server.uploads.get(id).folder, "reading": body.reading(), "path": path}
    found = await processes.run("preview", given)
    overlap = found.pop("overlap", None)
    return UploadPreview(**found, overlap=overlap and Overlap(**overlap))


@router.post("/collections", status_code=202)
async def cluster_upload(body: NewCollection, server: Server) -> Job:
    """Cluster an upload. When the job is done, it names the new collection."""
    title = body.name.strip()[:200] or server.uploads.get(body.upload).title()
    others = {"upload", "name", "vocabulary", "no_model", *ReadOptions.model_fields}
    options = body.model_dump(exclude=others, exclude_defaults=True)
    vocabulary = None if body.vocabulary is None else server.uploads.get(body.vocabulary).folder
    job = Job("cluster", title, upload=body.upload)

    async def work(given: dict[str, Any]) -> dict[str, Any]:
        with server.registry.draft() as draft:
            given |= {
                "options": options | {"encoder": body.encoder(server)},
                "draft": draft,
                "vocabulary": vocabulary,
            }
            result = await processes.run("cluster", given, job.progress)
            job.collection = server.registry.keep(draft, title)
        return result

    return start_on_upload(server, job, body, work)


@router.post("/uploads/{id}/open", status_code=202)
async def open_upload(id: str, server: Server) -> Job:
    """Check an uploaded .purport file, and keep a copy. When the job is done, it names that.

    The upload is deleted however the job ends.
    """
    upload = server.uploads.get(id)
    upload.check_free()
    job = Job("open", upload.title())

    async def work() -> dict[str, Any]:
        with server.registry.draft() as draft:
            given = {"folder": upload.folder, "draft": draft, "encoder": server.encoder}
            result = await processes.run("open_file", given, job.progress)
            job.collection = server.registry.keep(draft, job.title)
        return result

    server.jobs.start(job, work, lambda: server.uploads.discard(upload))
    upload.in_job = True
    return job


@router.post("/collections/{name}/documents", status_code=202)
async def add_upload(to: Open, body: NewDocuments, server: Server) -> Job:
    """Add an upload's documents. Those of a new subject become a new cluster."""
    job = Job("add", server.uploads.get(body.upload).title(), to.name, body.upload)
    options = {"options": body.model_dump(include={"replace", "repeats"})}
    return start_on_upload(server, job, body, lambda given: _change(server, job, given | options))


@router.post("/collections/{name}/recluster", status_code=202)
async def recluster(of: Open, body: Recluster, server: Server) -> Job:
    """Make fewer or more clusters, from the stored vectors. It can be undone.

    Without `force`, the job fails if a name or merge could not be kept, and lists its `losses`.
    """
    job = Job("recluster", of.name, of.name, k=body.k)
    return server.jobs.start(job, lambda: _change(server, job, {"options": body.model_dump()}))


@router.get("/jobs")
async def list_jobs(server: Server) -> list[Job]:
    return server.jobs.all()


@router.get("/jobs/{id}")
async def get_job(id: str, server: Server) -> Job:
    return server.jobs.get(id)


@router.delete("/jobs/{id}")
async def cancel_job(id: str, server: Server) -> Job:
    """Stop a job. Its upload is kept, for another try."""
    job = server.jobs.get(id)
    await server.jobs.cancel(job)
    return job


@router.post("/jobs/{id}/dismiss")
async def dismiss_job(id: str, server: Server) -> None:
    """Note that the user has seen how it ended."""
    server.jobs.get(id).dismissed = True


def start_on_upload(
    server: State, job: Job, body: ReadOptions, work: Callable[[dict[str, Any]], Awaitable[dict]]
) -> Job:
    upload = server.uploads.get(job.upload or "")
    upload.check_free()

    def after() -> None:
        server.uploads.get(upload.id).in_job = False
        if job.state == "done" and job.kind != "classify":  # whose table is still to be fetched
            server.uploads.discard(upload)

    given = {"folder": upload.folder, "reading": body.reading()}
    server.jobs.start(job, lambda: work(given), after)
    upload.in_job = True
    return job


async def _change(server: State, job: Job, given: dict[str, Any]) -> dict[str, Any]:
    """Run a job that changes a collection's file. Edits wait for it, and readers do not."""
    name = job.collection or ""

    def revision() -> str:
        with purport.open(path) as collection:
            return collection.revision

    async with server.registry.changing[name]:
        path = server.registry.path(name)
        before = await run_in_threadpool(revision)
        try:
            return await processes.run(job.kind, given | {"path": path}, job.progress)
        except asyncio.CancelledError:
            if await asyncio.to_thread(revision) == before:
                raise
            return {"message": "It had finished before it could be cancelled."}
