"""Memories, recall, promises and relations."""

from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Query, Response
from pydantic import BaseModel

from guard.memory import Recall, StoredMemory
from guard.memory.inference import Edge
from guard.memory.listing import Filters, Order, Person
from guard.memory.picture import graph_svg
from guard.memory.stored import Context, State
from guard.records import Id, Kind, Origin, Party, Promise, Status
from guard.web.api.shared import Body, Bot, Limit, Position, Whom

router = APIRouter(prefix="/v1", tags=["memory"])


class Edit(Body):
    """The fields of a memory. What is left out stays as it is, or takes its default."""

    text: str | None = None
    kind: Kind | None = None
    name: str | None = None
    shared: bool | None = None
    weight: float | None = None
    source: Origin | None = None
    confidence: float | None = None
    tags: list[str] | None = None
    emotion: str | None = None
    context: Context | None = None


class NewMemory(Edit, Whom):
    """A repeat merges, and a correction supersedes."""

    text: str
    message_id: Id | None = None
    at: datetime | None = None


class Listing(BaseModel):
    """One page, and how many there are in all."""

    items: list[StoredMemory]
    total: int


class Question(Whom):
    """What to recall, for the chat that ``user`` and ``group`` name."""

    query: str
    about: list[Id] = []
    limit: int = 12
    char_budget: int | None = None
    min_weight: float | None = None
    kind: Kind | None = None


class Forgetting(Body):
    user: Id


class NewPromise(Whom):
    text: str
    by: Party = "assistant"
    name: str | None = None
    due: datetime | None = None


class Closing(Body):
    status: Status


@router.get("/memories")
def list_memories(
    bot: Bot,
    user: str | None = None,
    group: str | None = None,
    kind: Kind | None = None,
    state: State | Literal["all"] = "live",
    search: str | None = None,
    order: Order = "newest",
    limit: Limit = 50,
    offset: Position = 0,
) -> Listing:
    """Page through all memories, whoever may see them."""
    filters = Filters(
        user=user, group=group, kind=kind, search=search, state=None if state == "all" else state
    )
    items = bot.store.memories(order=order, limit=limit, offset=offset, **filters)
    return Listing(items=items, total=bot.store.count(**filters))


@router.post("/memories", status_code=201)
def add_memory(body: NewMemory, bot: Bot) -> StoredMemory:
    """Remember something. The answer is the memory that now holds it."""
    return bot.store.add(**body.model_dump(exclude_none=True))


@router.get("/memories/{id}")
def get_memory(id: str, bot: Bot) -> StoredMemory:
    """One memory, in whatever state."""
    if (memory := bot.store.get(id)) is None:
        raise HTTPException(404, "there is no such memory")
    return memory


@router.patch("/memories/{id}")
def edit_memory(id: str, body: Edit, bot: Bot) -> StoredMemory:
    """Edit a memory in place."""
    return bot.store.update(get_memory(id, bot).id, **body.model_dump(exclude_unset=True))


@router.delete("/memories/{id}")
def remove_memory(id: str, bot: Bot, force: bool = False) -> StoredMemory:
    """Remove a memory. A core memory needs ``force``."""
    return bot.store.remove(get_memory(id, bot).id, force=force)


@router.post("/memories/{id}/restore")
def restore_memory(id: str, bot: Bot) -> StoredMemory:
    """Bring a memory back from the archive."""
    return bot.store.archive.restore(get_memory(id, bot).id)


@router.post("/recall")
def recall(body: Question, bot: Bot) -> Recall:
    """What a chat may be told. Nothing is written."""
    return bot.store.recall(**dict(body))


@router.get("/people")
def list_people(
    bot: Bot, search: str | None = None, limit: Limit = 50, offset: Position = 0
) -> list[Person]:
    """The people of whom there are memories, those with the most first."""
    return bot.store.people(search, limit=limit, offset=offset)


@router.post("/forget")
def forget(body: Forgetting, bot: Bot) -> dict[str, int]:
    """Erase a person from every file in the folder. It cannot be undone."""
    return {"erased": bot.forget(user=body.user)}


@router.get("/promises")
def list_promises(
    bot: Bot,
    user: str | None = None,
    group: str | None = None,
    status: Status | None = None,
    due: Annotated[bool, Query(description="Only the open ones that are due.")] = False,
    limit: Limit = 50,
    offset: Position = 0,
) -> list[Promise]:
    """Promises on record, oldest first."""
    if due:
        return bot.store.promises.due(user=user, group=group)[offset : offset + limit]
    return bot.store.promises.list(
        user=user, group=group, status=status, limit=limit, offset=offset
    )


@router.post("/promises", status_code=201)
def add_promise(body: NewPromise, bot: Bot) -> Promise:
    """Record a promise."""
    return bot.store.promises.add(**body.model_dump(exclude_none=True))


@router.patch("/promises/{id}")
def close_promise(id: str, body: Closing, bot: Bot) -> Promise:
    """Mark a promise as done or cancelled, or as open again."""
    return bot.store.promises.close(get_memory(id, bot).id, body.status)


@router.get("/relations")
def list_relations(
    bot: Bot,
    entity: str | None = None,
    depth: Annotated[int, Query(ge=1, le=6)] = 2,
    limit: Limit = 200,
) -> list[Edge]:
    """Stored relations: all, or those within ``depth`` steps of an entity."""
    if entity is None:
        return bot.store.relations.list(limit=limit)
    return bot.store.relations.walk(entity, depth=depth)[:limit]


@router.get("/relations.svg", response_class=Response)
def draw_relations(edges: Annotated[list[Edge], Depends(list_relations)]) -> Response:
    """The same as a picture."""
    return Response(graph_svg(edges), media_type="image/svg+xml")
