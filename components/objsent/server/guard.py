"""What every request must pass before the application sees it."""

import hmac
from collections.abc import Iterable
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from objsent.loopback import is_loopback
from objsent.server import limits

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    """Only /api/ needs the token: the page and the docs hold no data."""

    def __init__(self, app: ASGIApp, token: str, hosts: Iterable[str]) -> None:
        self._app, self._token = app, token.encode()
        self._hosts = {host.lower() for host in hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        limit = limits.FILE_BYTES if scope["path"] == "/api/files" else limits.BODY_BYTES
        received = 0

        async def limited_receive() -> Message:  # a chunked body does not state its size
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            _check_size(received, limit)
            return message

        async def guarded_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            self._check_host(headers.get("host", ""))
            if scope["path"].startswith("/api/"):
                _check_origin(headers)
                self._check_token(headers.get("authorization", ""))
            _check_size(int(headers.get("content-length", 0)), limit)
            if headers.get("content-encoding", "identity") != "identity":
                raise HTTPException(415, "Send the body without a Content-Encoding.")
        except HTTPException as error:
            refusal = JSONResponse({"detail": error.detail}, error.status_code, error.headers)
            return await refusal(scope, receive, guarded_send)
        await self._app(scope, limited_receive, guarded_send)

    def _check_host(self, host: str) -> None:
        """Another site can point its own name at this machine, but not a bare address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if is_loopback(name) or name in self._hosts or (self._token and ip_address(name)):
                return
        except ValueError:
            pass
        raise HTTPException(421, "This server does not go by that name. See --allow-host.")

    def _check_token(self, authorization: str) -> None:
        scheme, _, given = authorization.partition(" ")
        is_right = hmac.compare_digest(given.strip().encode(), self._token)
        if self._token and not (is_right and scheme.lower() == "bearer"):
            advice = "Send the server's token in the header Authorization: Bearer TOKEN."
            raise HTTPException(401, advice, {"WWW-Authenticate": "Bearer"})


def _check_origin(headers: Headers) -> None:
    """Browsers send these headers, and pages cannot change them. Other programs send neither."""
    host = headers.get("host")
    is_own = headers.get("origin") in (None, f"http://{host}", f"https://{host}")
    if not is_own or headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        raise HTTPException(403, "Requests from other web sites are refused.")


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise HTTPException(
            413, f"The request is over the limit of {limit / limits.MEGABYTE:g} MB."
        )
