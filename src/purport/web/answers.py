"""Answers in JSON, and one form for every error: Carrot2's."""

import json
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from purport.errors import CollectionError, InputError, LimitError, PurportError
from purport.web import wording

# Python's names for these change between versions, or differ from Carrot2's.
_TYPES = {413: "CONTENT_TOO_LARGE", 500: "UNHANDLED_ERROR"}
_STATUSES = {LimitError: 413, InputError: 400, CollectionError: 409, PurportError: 503}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "5"}}
_OBJECTS = ("model_type", "dict_type")
UNEXPECTED = "Something went wrong in Purport itself. The server's terminal has the details."


class Json(JSONResponse):
    """ASCII, so that even half of a surrogate pair in a user's text can be sent."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content, default=vars, separators=(",", ":"), allow_nan=False).encode()


class PendingError(Exception):
    """The answer is not ready. The one argument is the job that is working it out."""


@dataclass(frozen=True)
class Problem:
    """An error. The message names the cause and the fix, and `option` any field at fault.

    `losses` lists what an edit would drop, if it was refused for that. `column` is the one
    whose dates could be read either way.
    """

    type: str
    message: str
    option: str | None = None
    losses: list[str] | None = None
    column: str | None = None


def refusal(path: str, status: int, message: str, option: str | None = None, **more: Any) -> Json:
    """The error for a request to `path`. Carrot2's clients know only the types of its enum."""
    if path.startswith("/service/"):
        kind, option = "BAD_REQUEST" if status < 500 else "UNHANDLED_ERROR", None
    else:
        kind = _TYPES.get(status) or HTTPStatus(status).name
    fields = {"type": kind, "message": message} | ({"option": option} if option else {})
    return Json(fields | more, status, _HEADERS.get(status))


def status_of(error: PurportError) -> int:
    return next(status for kind, status in _STATUSES.items() if isinstance(error, kind))


async def explain(request: Request, error: Exception) -> Json:
    path = request.scope["path"]
    if isinstance(error, PendingError):
        return Json(error.args[0], 202)
    if isinstance(error, PurportError):
        more = {name: vars(error)[name] for name in ("losses", "column") if name in vars(error)}
        return refusal(path, status_of(error), wording.of_error(error), error.option, **more)
    if isinstance(error, HTTPException):
        # The router's own refusals are only the name of their status.
        bare = error.detail == HTTPStatus(error.status_code).phrase
        message = f"There is no {request.method} request at this address. See /docs."
        answer = refusal(path, error.status_code, message if bare else error.detail)
        answer.headers.update(error.headers or {})
        return answer
    if isinstance(error, RequestValidationError | ValidationError):
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))[:200] or "body"
        cause = "It should be a JSON object" if first["type"] in _OBJECTS else first["msg"]
        return refusal(path, 400, f"The request is not valid at {place}: {cause}. See /docs.")
    if isinstance(error, ClientDisconnect):
        return refusal(path, 400, "The request was cut short. Send it again.")
    return refusal(path, 500, UNEXPECTED)


EXPLAINED = (
    PendingError,
    PurportError,
    HTTPException,
    RequestValidationError,
    ValidationError,
    ClientDisconnect,
    Exception,
)
