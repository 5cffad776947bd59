"""What has happened: verdicts and token rows."""

from datetime import date, timedelta
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response

from guard.activity.verdicts import DayRate, StoredVerdict
from guard.ledger import Axis, Purpose, TokenRow, Total
from guard.web.api.shared import Body, Bot, Limit, Position
from guard.web.responses import as_json

router = APIRouter(prefix="/v1", tags=["records"])


class Mark(Body):
    false_alarm: bool


class Call(Body):
    """A model call, with the provider's own usage object."""

    usage: dict[str, Any]
    model: str | None = None
    purpose: Purpose = "chat"
    chat: str | None = None


@router.get("/verdicts", response_model=list[StoredVerdict])
def list_verdicts(
    bot: Bot,
    level: Literal["block", "note", "any"] | None = None,
    check: str | None = None,
    chat: str | None = None,
    false_alarm: bool | None = None,
    before: Position | None = None,
    limit: Limit = 50,
) -> Response:
    """Newest first. For the next page, pass the last ID as ``before``."""
    page = bot.activity.verdicts.page(
        level=level, check=check, chat=chat, false_alarm=false_alarm, before=before, limit=limit
    )
    return as_json([stored.model_dump() for stored in page])


@router.get("/verdicts/rates")
def verdict_rates(bot: Bot, days: Annotated[int, Query(ge=1, le=3660)] = 30) -> list[DayRate]:
    """How many drafts were judged, blocked and noted on each of the last days."""
    midnight = bot.store.now().replace(hour=0, minute=0, second=0, microsecond=0)
    return bot.activity.verdicts.rates(bot.settings.zone, midnight - timedelta(days - 1))


@router.patch("/verdicts/{id}", response_model=StoredVerdict)
def mark_verdict(id: Position, body: Mark, bot: Bot) -> Response:
    """Mark a verdict as a false alarm, or take the mark off."""
    return as_json(bot.activity.verdicts.mark(id, body.false_alarm))


@router.get("/verdicts/{id}/case", response_model=dict[str, Any])
def verdict_as_case(id: Position, bot: Bot) -> Response:
    """The turn as a labelled case for ``guard eval``."""
    return as_json(bot.activity.verdicts.get(id).as_case())


@router.get("/tokens")
def list_token_rows(bot: Bot, before: Position | None = None, limit: Limit = 100) -> list[TokenRow]:
    """Single calls, newest first."""
    return bot.ledger.rows(before=before, limit=limit)


@router.post("/tokens", status_code=201)
def book_tokens(body: Call, bot: Bot) -> dict[str, int]:
    """Book a call that the guard did not see."""
    return {"id": bot.ledger.record(**dict(body))}


@router.get("/tokens/totals")
def token_totals(
    bot: Bot,
    by: Annotated[tuple[Axis, ...], Query()] = (),
    since: date | None = None,
    until: date | None = None,
) -> list[Total]:
    """Sums by purpose, model, chat or day; repeat ``by`` for several."""
    return bot.ledger.totals(by, since=since, until=until)
