"""Verifying one reply, and the state of the server."""

from datetime import datetime

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import StrictStr
from starlette.concurrency import run_in_threadpool

from guard.chat import Guard
from guard.errors import validated
from guard.records import Id, Message, Promise
from guard.turn import Spending, Turn
from guard.verdict import Verdict
from guard.web.api.shared import Bot, Memories, Whom
from guard.web.responses import as_json

router = APIRouter(tags=["service"])

_QUICK_BODY = 32_000


class ToVerify(Whom):
    """The arguments of ``verify_reply``. Leave out what is unknown; an empty list means none."""

    reply: StrictStr
    memories: Memories = None
    history: list[Message] | None = None
    promises: list[Promise] | None = None
    recalled_ids: list[Id] | None = None
    now: datetime | None = None


@router.post("/v1/verify", response_model=Verdict)
async def verify(body: ToVerify, request: Request, bot: Bot) -> Response:
    """Check a reply against what is given. Nothing is read from the folder, or kept there."""
    reviewed = getattr(bot.settings.plugins.get("review"), "model", None) is not None
    if reviewed or len(await request.body()) > _QUICK_BODY:
        return as_json(await run_in_threadpool(_verify_within_budget, bot, body))
    # Handing a millisecond's work to a thread would cost as much as the work.
    return as_json(bot.verifier.verify_turn(validated(Turn, dict(body))))


def _verify_within_budget(bot: Guard, body: ToVerify) -> Verdict:
    spending = Spending(used=bot.ledger.used_today(), budget=bot.settings.tokens.daily_budget)
    verdict = bot.verifier.verify_turn(validated(Turn, {**dict(body), "spending": spending}))
    for usage in verdict.usage:
        bot.ledger.record(usage, purpose="verify")
    return verdict


@router.get("/healthz")
async def healthz() -> dict[str, bool]:
    """Whether the server is up. It needs no token."""
    return {"ok": True}


@router.get("/metrics", response_class=Response)
def metrics(request: Request) -> Response:
    """Prometheus metrics."""
    text = generate_latest(request.app.state.metrics.registry)
    return Response(text, media_type=CONTENT_TYPE_LATEST)


@router.get("/", include_in_schema=False)
async def home() -> Response:
    return RedirectResponse("console/")
