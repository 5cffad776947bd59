"""JSON answers, and errors in the one shape that OpenAI's clients also read."""

import json
import logging
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from guard.errors import GuardError, explain_one

log = logging.getLogger("guard")


class Problem(BaseModel):
    """What went wrong, and in which field if it lies in one."""

    message: str
    field: str | None = None
    code: str


class Failure(BaseModel):
    """The body of every error."""

    error: Problem


ERRORS: dict[int | str, dict[str, Any]] = {
    422: {"model": Failure, "description": "Bad input"},
    "default": {"model": Failure, "description": "Any other error"},
}


def as_json(data: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    """Escaped to ASCII, since a reply may hold a lone surrogate, which UTF-8 cannot."""
    plain = data.model_dump() if isinstance(data, BaseModel) else data
    body = json.dumps(plain, default=lambda moment: moment.isoformat())
    return Response(body, status, headers, media_type="application/json")


def failure(status: int, code: str, message: str, field: str | None = None) -> Response:
    """An error."""
    return as_json(Failure(error=Problem(message=message, field=field, code=code)), status)


def answer_errors_as_json(app: FastAPI) -> None:
    """Give every error that shape."""

    @app.exception_handler(GuardError)
    async def refused(request: Request, error: GuardError) -> Response:
        if isinstance(error.__cause__ or error.__context__, OSError):
            log.error("%s", error)
            return failure(503, "unavailable", str(error))
        return failure(422, "bad_input", str(error), error.field)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        within = () if first["type"] == "json_invalid" else first["loc"][1:]
        explained = explain_one({**first, "loc": within or first["loc"][:1]})
        return failure(422, "bad_input", str(explained), explained.field)

    @app.exception_handler(HTTPException)
    async def unrouted(request: Request, error: HTTPException) -> Response:
        return failure(
            error.status_code,
            "not_found" if error.status_code == 404 else "bad_request",
            error.detail,
        )

    @app.exception_handler(Exception)
    async def crashed(request: Request, error: Exception) -> Response:
        return failure(500, "internal", "the server failed; its log has the cause")
