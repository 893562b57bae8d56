"""The pages and the API as one ASGI application."""

import mimetypes
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import Depends, FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

import purport
from purport import report
from purport.errors import InputError
from purport.settings import DEFAULT_ENCODER
from purport.web import answers, limits, scratch
from purport.web.guard import Guard, checked_origin
from purport.web.registry import Registry
from purport.web.routes import (
    browsing,
    carrot2,
    coding,
    downloads,
    editing,
    importing,
    overview,
    search,
    statements,
    trends,
)
from purport.web.state import State

_STATIC = Path(__file__).with_name("static")
_SHARED = Path(report.__file__).with_name("static")
# Windows' registry can give these other types, and a browser then refuses the app's own files.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def create_app(
    folder: Path,
    file: Path | None = None,
    token: str | None = None,
    encoder: str | None = DEFAULT_ENCODER,
    origins: Sequence[str] = (),
) -> FastAPI:
    """An application for the collections in a folder, or for one file and those made later.

    Pages from `origins` may use it as its own pages do.
    """
    if token is not None and (len(token) < limits.TOKEN_CHARACTERS or not _is_plain(token)):
        raise InputError(
            f"A token needs {limits.TOKEN_CHARACTERS} or more ASCII characters, and no spaces. "
            "`openssl rand -hex 16` makes one."
        )
    origins = [checked_origin(origin) for origin in origins]
    for extension, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, extension)
    state = State(Registry(folder, file), encoder)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        scratch.remove_abandoned(folder)
        scratch.remove_abandoned()
        try:
            yield
        finally:
            await state.jobs.close()
            state.uploads.close()

    app = FastAPI(
        title="Purport",
        summary="Group documents by what they mean, name the groups, and see why.",
        version=purport.__version__,
        lifespan=lifespan,
        # This only describes the token, for /docs to ask for it. `Guard` checks it.
        dependencies=[Depends(HTTPBearer(auto_error=False))] if token else [],
        # FastAPI's own pages load their scripts from elsewhere.
        docs_url=None,
        redoc_url=None,
        # Queries and names are users' text, which no tracer may carry off the machine.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        default_response_class=answers.Json,
        responses={"4XX": {"model": answers.Problem, "description": "A refusal."}},
        exception_handlers=dict.fromkeys(answers.EXPLAINED, answers.explain),
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.purport = state
    app.add_middleware(Guard, token=token, origins=origins)
    if origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=["Content-Disposition", "Retry-After"],
        )
    reading = (browsing, search, statements, trends)
    for part in (overview, importing, *reading, editing, coding, downloads, carrot2):
        app.include_router(part.router)
    app.add_route("/", lambda request: FileResponse(_STATIC / "index.html"))
    app.add_route("/docs", lambda request: FileResponse(_STATIC / "docs.html"))
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.mount("/shared", StaticFiles(directory=_SHARED))
    app.mount("/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))
    return app


def _is_plain(token: str) -> bool:
    return all("!" <= character <= "~" for character in token)
