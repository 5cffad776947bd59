"""Who gets in, and with how much."""

import hmac
import ipaddress
import re
import time
from collections.abc import Callable
from itertools import accumulate
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from guard.web.responses import failure

MIB = 1 << 20
MAX_BODY = 4 * MIB
MAX_BODY_BY_PATH = {"/v1/chat/completions": 32 * MIB, "/v1/import": 64 * MIB}
MAX_DEPTH = 64

_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        b"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-store"),
]
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_NO_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_STEP = dict(zip(b"[{]}", (1, 1, -1, -1), strict=True))


class Gate:
    """Refuses strangers, other web pages and oversized bodies, before any route sees them."""

    def __init__(
        self, app: ASGIApp, token: str | None, observe: Callable[[Scope, int, float], None]
    ) -> None:
        self._app, self._observe = app, observe
        self._authorization = f"Bearer {token}".encode() if token else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, headers = time.perf_counter(), Headers(scope=scope)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
                self._observe(scope, message["status"], time.perf_counter() - started)
            await send(message)

        body = self._refusal(scope, headers) or await _read_body(scope, headers, receive)
        if isinstance(body, Response):
            return await body(scope, receive, send_guarded)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, receive_again, send_guarded)

    def _refusal(self, scope: Scope, headers: Headers) -> Response | None:
        host, path = headers.get("host", ""), scope["path"]
        # A hostile page can point its own name at 127.0.0.1, but it cannot know the token.
        if self._authorization is None and not is_loopback(_hostname(host)):
            return failure(
                403, "forbidden", "without a token, only loopback names are served", "Host"
            )
        if scope["method"] in ("GET", "HEAD") and (
            path in ("/", "/healthz") or path.startswith("/console")
        ):
            return None  # They hold no data.
        origin = headers.get("origin")
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign or (origin is not None and origin.partition("://")[2] != host):
            return failure(403, "forbidden", "requests from other web pages are refused", "Origin")
        given = headers.get("authorization", "").encode("latin-1")
        if self._authorization and not hmac.compare_digest(given, self._authorization):
            return failure(401, "unauthorized", "send the token as: Bearer TOKEN", "Authorization")
        return None


def is_loopback(host: str) -> bool:
    """Whether a name or an address can only mean this machine."""
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _hostname(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


async def _read_body(scope: Scope, headers: Headers, receive: Receive) -> bytes | Response:
    limit = MAX_BODY_BY_PATH.get(scope["path"], MAX_BODY)
    body, more = bytearray(), True
    declared = int(headers.get("content-length") or 0)
    while more and max(declared, len(body)) <= limit:
        message = await receive()
        if message["type"] == "http.disconnect":
            return failure(400, "bad_request", "the request was cut off", "body")
        body += message.get("body", b"")
        more = message.get("more_body", False)
    if max(declared, len(body)) > limit:
        return failure(413, "too_large", f"the body may have {limit // MIB} MiB at most", "body")
    if _too_deep(body):
        return failure(422, "bad_input", f"the body may nest {MAX_DEPTH} levels at most", "body")
    return bytes(body)


def _too_deep(body: bytearray) -> bool:
    if body.count(b"[") + body.count(b"{") <= MAX_DEPTH:
        return False
    brackets = _STRING.sub(b"", body).translate(None, _NO_BRACKETS)
    return max(accumulate(map(_STEP.__getitem__, brackets)), default=0) > MAX_DEPTH
