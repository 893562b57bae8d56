"""Code an upload by a code book."""

from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, HTTPException
from fastapi.responses import Response
from pydantic import Field

from purport.web import processes
from purport.web.jobs import Job
from purport.web.routes.downloads import Format, Wide, download
from purport.web.routes.importing import Analysis, start_on_upload
from purport.web.state import HEAVY, Server
from purport.web.uploads import Upload

router = APIRouter(prefix="/api/uploads/{id}/codes", tags=["Code books"])


class Coding(Analysis):
    codebook: str = Field(description="Another upload, which holds the code book.")
    multi: bool = Field(False, description="Let a document have several codes.")
    other: str = Field("other", description="The code of a text that fits no other.")


@dataclass(frozen=True)
class Code:
    name: str
    size: int
    examples: list[str]


@dataclass(frozen=True)
class Codes:
    """Of the `documents`, those that are not `coded` are empty or give no answer.

    `suggestions` are new codes for the texts that fit none. Each list has the largest first.
    """

    documents: int
    coded: int
    multi: bool
    codes: list[Code]
    suggestions: list[Code]


@router.post("", status_code=202)
async def code_upload(id: str, body: Coding, server: Server) -> Job:
    """Start a job that codes it. The upload is kept, to download or to code again."""
    upload, book = server.uploads.get(id), server.uploads.get(body.codebook)
    job = Job("classify", upload.title(), upload=id)
    options = body.model_dump(include={"multi", "other", "language"})
    options["encoder"] = body.encoder(server)

    async def work(given: dict[str, Any]) -> dict[str, Any]:
        asked = given | {"options": options, "codebook": book.folder}
        result = await processes.run("classify", asked, job.progress)
        upload.coded = result.pop("coded") | {"source": given}
        return result

    return start_on_upload(server, job, body, work)


@router.get("")
async def get_codes(id: str, server: Server) -> Codes:
    """The counts by code, and the suggested new codes."""
    found = _coded(server.uploads.get(id))
    lists = ([Code(**each) for each in found[name]] for name in ("codes", "suggestions"))
    return Codes(found["documents"], found["coded"], found["multi"], *lists)


@router.get("/table", response_class=Response, dependencies=HEAVY)
async def download_coded(
    id: str, server: Server, format: Format = "csv", wide: Wide = False
) -> Response:
    """Every row as it came, with `predicted` and `score`."""
    found = _coded(upload := server.uploads.get(id))
    columns = found["columns"] if wide else {n: found["columns"][n] for n in found["narrow"]}
    given = found["source"] | {"columns": columns, "format": format}
    return download(await processes.run("coded_table", given), f"{upload.title()}-coded.{format}")


def _coded(upload: Upload) -> dict[str, Any]:
    if upload.coded is None:
        raise HTTPException(404, "These files have not been coded. Give them a code book first.")
    return upload.coded
