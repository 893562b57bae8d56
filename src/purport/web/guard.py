"""Who may ask, and how much they may send. Every request passes through here first."""

import ipaddress
import re
from collections.abc import Sequence
from secrets import compare_digest

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from purport.errors import InputError
from purport.web import limits
from purport.web.answers import refusal

_HOST = re.compile(r"(?:\[([0-9a-f:]+)\]|([a-z0-9.]+))(?::\d+)?")
# Pages load only the server's own files, cannot be framed, and cannot turn a string into markup.
_POLICY = (
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "object-src 'none'; "
)
_APP_POLICY = _POLICY + "img-src 'self' data:; require-trusted-types-for 'script'"
# Swagger UI renders Markdown, and has its icons inline. It runs no inline script either.
_DOCS_POLICY = _POLICY + "img-src 'self' data:; style-src 'self' 'unsafe-inline'"
_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://(?:\[[0-9a-f:]+\]|[a-z0-9._-]+)(?::\d+)?")
_HEADERS = [
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]


def is_loopback(host: str) -> bool:
    """By its spelling alone. A name that merely resolves to this machine may be anyone's."""
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def checked_origin(origin: str) -> str:
    """An origin as a browser sends it: in lower case, with no slash and no default port."""
    sent = re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", origin.lower().rstrip("/"))
    if not _ORIGIN.fullmatch(sent):
        raise InputError(
            f"{origin!r} is not an origin. Give --allow-origin the scheme, host and port of one "
            "site, such as http://localhost:3000."
        )
    return sent


def too_large(most: int) -> HTTPException:
    return HTTPException(
        413, f"This is over the limit of {most // limits.MB:,} MB. Send less, or use the commands."
    )


class Guard:
    def __init__(self, app: ASGIApp, token: str | None, origins: Sequence[str]) -> None:
        self._app = app
        self._token = token
        self._origins = origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        is_upload = scope["method"] == "PUT" and scope["path"].startswith("/api/uploads/")
        most, received = limits.UPLOAD_BYTES if is_upload else limits.BODY_BYTES, 0

        async def counting() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > most:
                raise too_large(most)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = _DOCS_POLICY if scope["path"] == "/docs" else _APP_POLICY
                own = [*_HEADERS, (b"content-security-policy", policy.encode())]
                message["headers"] = [*message.get("headers", ()), *own]
            await send(message)

        try:
            self._check(Headers(scope=scope), _is_page(scope), most)
        except HTTPException as error:
            answer = refusal(scope["path"], error.status_code, error.detail)
            await answer(scope, receive, with_headers)
        else:
            await self._app(scope, counting, with_headers)

    def _check(self, headers: Headers, is_page: bool, most: int) -> None:
        host = headers.get("host", "").lower()
        named = _HOST.fullmatch(host)
        # With a token, a page that borrows this address under its own name still gets nothing.
        if self._token is None and not (named and is_loopback(named[1] or named[2])):
            raise HTTPException(
                403, "This server answers only as localhost. For another name, give it a --token."
            )
        own = (None, f"http://{host}", f"https://{host}")
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_page
        origin = headers.get("origin")
        if origin not in self._origins and (foreign or origin not in own):
            raise HTTPException(
                403, "Pages from other sites may use this server only if --allow-origin names them."
            )
        if self._token is not None and not is_page:
            scheme, _, given = headers.get("authorization", "").encode("latin-1").partition(b" ")
            if scheme.lower() != b"bearer" or not compare_digest(given, self._token.encode()):
                raise HTTPException(
                    401, "This server needs its token, as `Authorization: Bearer TOKEN`."
                )
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length) > most:
            raise too_large(most)


def _is_page(scope: Scope) -> bool:
    """Whether it asks for one of the app's own files, which hold nobody's data."""
    path = scope["path"]
    return scope["method"] in ("GET", "HEAD") and (
        path in ("/", "/docs", "/openapi.json")
        or path.startswith(("/static/", "/shared/", "/swagger/"))
    )
