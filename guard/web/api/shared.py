"""What the routes share."""

from typing import Annotated

from fastapi import Depends, Query, Request
from pydantic import BeforeValidator, ConfigDict, Field

from guard.chat import Guard
from guard.records import Id, Memory, unwrapped
from guard.settings import Section


async def _bot(request: Request) -> Guard:
    bot: Guard = request.app.state.bot
    return bot


Bot = Annotated[Guard, Depends(_bot)]
Limit = Annotated[int, Query(ge=1, le=1000)]
Memories = Annotated[list[Memory] | None, BeforeValidator(unwrapped)]
Position = Annotated[int, Field(ge=0, lt=2**63)]
"""An offset or a row's ID: whatever SQLite can count to."""


class Body(Section):
    """A request body, in which a misspelt field is an error."""

    # FastAPI silences a warning of pydantic's while it adds a route, but not at a later build.
    model_config = ConfigDict(defer_build=False)

    noun = "field"


class Whom(Body):
    """A person, a group, or a person in a group."""

    user: Id | None = None
    group: Id | None = None
