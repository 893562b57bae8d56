"""The pages and the API as one ASGI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

import purport
from purport import report
from purport.errors import InputError
from purport.settings import DEFAULT_ENCODER
from purport.web import answers, limits
from purport.web.guard import Guard
from purport.web.registry import Registry
from purport.web.routes import browsing, carrot2, collections, editing, importing
from purport.web.state import State

_STATIC = Path(__file__).with_name("static")
_SHARED = Path(report.__file__).with_name("static")


def create_app(
    folder: Path,
    file: Path | None = None,
    token: str | None = None,
    encoder: str | None = DEFAULT_ENCODER,
) -> FastAPI:
    """An application for the collections in a folder, or for one file and those made later."""
    if token is not None and (len(token) < limits.TOKEN_CHARACTERS or not _is_plain(token)):
        raise InputError(
            f"A token needs {limits.TOKEN_CHARACTERS} or more ASCII characters, and no spaces. "
            "`openssl rand -hex 16` makes one."
        )
    state = State(Registry(folder, file), encoder)
    if file is not None:
        purport.open(file).close()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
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
    app.add_middleware(Guard, token=token)
    for part in (collections, importing, browsing, editing, carrot2):
        app.include_router(part.router)
    app.add_route("/", lambda request: FileResponse(_STATIC / "index.html"))
    app.add_route("/docs", lambda request: FileResponse(_STATIC / "docs.html"))
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.mount("/shared", StaticFiles(directory=_SHARED))
    return app


def _is_plain(token: str) -> bool:
    return all("!" <= character <= "~" for character in token)
