"""The folder as a whole: figures, health, export, import and the archive."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Response

from guard.memory import StoredMemory
from guard.memory.health import Health
from guard.memory.journal import Change
from guard.memory.statistics import Statistics
from guard.memory.transfer import ImportReport
from guard.web.api.shared import Bot, Limit
from guard.web.responses import as_json

router = APIRouter(prefix="/v1", tags=["folder"])


@router.get("/statistics")
def statistics(bot: Bot) -> Statistics:
    """The store in figures, with the curve by which each kind fades."""
    return bot.store.statistics()


@router.get("/health")
def health(bot: Bot) -> Health:
    """Check the journal's lines, and compare the cards with them."""
    return bot.store.health()


@router.post("/rebuild")
def rebuild(bot: Bot) -> Health:
    """Make the cards anew from the journal."""
    return bot.store.rebuild()


@router.get("/journal")
def journal_tail(bot: Bot, limit: Limit = 50) -> list[Change]:
    """The latest changes, newest first."""
    return bot.store.tail(limit)


@router.get("/export", response_model=dict[str, Any])
def export(bot: Bot, user: str | None = None) -> Response:
    """All memories, or one person's, as a bundle."""
    return as_json(bot.store.export(user=user))


@router.post("/import")
def import_bundle(
    bundle: Annotated[dict[str, Any], Body()],
    bot: Bot,
    apply: bool = False,
    replace: bool = False,
    shared: bool = False,
    user: str | None = None,
) -> ImportReport:
    """Preview, or ``apply``, the import of our own bundle, Jasmine's or MemoryCoreClaw's."""
    return bot.store.import_(bundle, apply=apply, replace=replace, shared=shared, user=user)


@router.get("/archive")
def preview_archive(bot: Bot, limit: Limit = 50) -> list[StoredMemory]:
    """What has faded enough to be archived."""
    return bot.store.archive.preview(limit)


@router.post("/archive")
def run_archive(bot: Bot) -> dict[str, int]:
    """Archive it."""
    return {"archived": len(bot.store.archive.run())}
