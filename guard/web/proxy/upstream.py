"""The one endpoint that the proxy talks to."""

import json
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

import httpx
from fastapi import Response

from guard.errors import GuardError
from guard.web.responses import failure

_TIMEOUT = httpx.Timeout(600, connect=10)
# Headers that describe one connection or one encoding, or that are this server's own business.
_HOP = frozenset(
    """connection keep-alive transfer-encoding te trailer upgrade content-length content-encoding
    accept-encoding expect proxy-authorization host cookie set-cookie date server origin referer
    cache-control content-security-policy location""".split()
)
_OWN = ("x-guard-", "sec-", "access-control-", "x-forwarded-")


@dataclass
class Refusal(Exception):
    """The request ends with this response, which is the upstream's own if it gave one."""

    response: Response = field(repr=False)


class Upstream:
    """Paths are fixed and redirects are not followed, so no request can lead anywhere else."""

    def __init__(self, url: str, key: str | None, *, own_token: str | None) -> None:
        try:
            base = httpx.URL(url)
        except httpx.InvalidURL:
            base = httpx.URL()
        if base.scheme not in ("http", "https") or not base.host:
            raise GuardError("should be a URL such as http://localhost:11434/v1", field="upstream")
        if key and not (key.isascii() and key.isprintable() and key == key.strip()):
            raise GuardError("holds a space or a character that no key has", field="upstream key")
        self._base, self._key, self._has_own_token = base, key, bool(own_token)
        self._client = httpx.AsyncClient(
            timeout=_TIMEOUT, limits=httpx.Limits(max_connections=None)
        )

    async def close(self) -> None:
        """Let go of the connections."""
        await self._client.aclose()

    async def open(
        self, path: str, headers: Mapping[str, str], body: object = None
    ) -> httpx.Response:
        """Send a request. The body of the answer is still to be read, with `chunks` or `read`."""
        url = self._base.copy_with(path=f"{self._base.path.rstrip('/')}/{path}")
        request = self._client.build_request(
            "GET" if body is None else "POST",
            url,
            headers=self._forwarded(headers, body),
            content=None if body is None else json.dumps(body),
        )
        with _reaching():
            response = await self._client.send(request, stream=True)
        if not response.is_success:
            raise Refusal(self.relay(response, await self.read(response)))
        return response

    async def chunks(self, response: httpx.Response) -> AsyncIterator[bytes]:
        """The body, as it arrives."""
        try:
            with _reaching():
                async for chunk in response.aiter_bytes():
                    yield chunk
        finally:
            await response.aclose()

    async def read(self, response: httpx.Response) -> bytes:
        """The whole body."""
        return b"".join([chunk async for chunk in self.chunks(response)])

    def relay(self, response: httpx.Response, body: bytes) -> Response:
        """The upstream's answer as it came, but for the key, which some repeat in an error."""
        if self._key and (b'"error"' in body or not response.is_success):
            body = body.replace(self._key.encode(), b"[key]")
        return Response(body, response.status_code, passed_on(response.headers))

    def _forwarded(self, headers: Mapping[str, str], body: object) -> dict[str, str]:
        forwarded = passed_on(headers)
        if self._has_own_token:
            forwarded.pop("authorization", None)
        if self._key:
            forwarded["authorization"] = f"Bearer {self._key}"
        if body is not None:
            forwarded["content-type"] = "application/json"
        return forwarded


def passed_on(headers: Mapping[str, str]) -> dict[str, str]:
    """The headers that mean the same on the other side of the proxy."""
    return {
        name: value
        for name, value in headers.items()
        if name not in _HOP and not name.startswith(_OWN) and value.isascii()
    }


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except httpx.HTTPError as error:
        status = 504 if isinstance(error, httpx.TimeoutException) else 502
        message = f"the upstream did not answer: {type(error).__name__}"
        raise Refusal(failure(status, "upstream_unreachable", message)) from None
