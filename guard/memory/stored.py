"""A memory as the store holds it. Promises, relations and lessons are memories too."""

import hashlib
import secrets
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Annotated, Any, Literal, Self, TypedDict

from pydantic import AfterValidator, AwareDatetime, Field, computed_field, model_validator

from guard.errors import validated
from guard.memory import decay
from guard.records import Id, Kind, Memory, Origin, Party, Record, Status
from guard.settings.section import Section
from guard.text import encodable

State = Literal["live", "superseded", "archived", "closed"]
Family = Literal["plain", "promise", "relation", "lesson"]
Outcome = Literal["positive", "negative", "neutral"]

MAX_CHARACTERS = 20_000
RETRACTED = "retracted"
"""What `superseded_by` holds when nothing took a memory's place."""
EVERYONE = "*"

_ID_BYTES = 9
_ID_LETTERS = "0123456789abcdefghjkmnpqrstvwxyz"


def _words(text: str) -> str:
    if not text.strip():
        raise ValueError("should not be blank")
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"{len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    return encodable(text.strip())


def _key(text: str) -> str:
    if encodable(text) != text:  # Mending an ID could make two people one.
        raise ValueError("holds a lone surrogate, which is no text")
    return text


Words = Annotated[str, AfterValidator(_words)]
Label = Annotated[str, AfterValidator(encodable)]
Key = Annotated[Id, AfterValidator(_key)]


class Context(Section):
    """The situation to which a memory is bound."""

    place: Label | None = None
    people: tuple[Label, ...] = ()
    emotion: Label | None = None
    activity: Label | None = None
    channel: Label | None = None


class Terms(Section):
    """What makes a memory a promise."""

    by: Party | None = None
    status: Status = "open"
    due: datetime | Label | None = Field(None, union_mode="left_to_right")


class Relation(Section):
    """A named link from one entity to another."""

    subject: Words
    type: Words
    object: Words
    strength: float = Field(1.0, ge=0, le=2)
    evidence: Label = ""


class Lesson(Section):
    """What was done, how it went, and what that taught."""

    action: Words
    context: Label = ""
    outcome: Outcome = "neutral"
    insight: Label = ""


class Details(TypedDict, total=False):
    """What a caller may say about a memory beside its text."""

    kind: Kind
    user: str | None
    name: str | None
    group: str | None
    shared: bool
    weight: float
    source: Origin
    confidence: float
    message_id: str | None
    at: datetime | None
    tags: Sequence[str]
    emotion: str | None
    context: Context | Mapping[str, Any] | None
    level: int
    week: str | None
    drawn_from: Sequence[str]


class StoredMemory(Memory):
    """A `Memory` with all that the store knows of it, as of the moment it was read."""

    id: Key
    text: Words
    user: Key | None = None
    name: Label | None = None
    group: Key | None = None
    superseded_by: Key | None = None
    at: AwareDatetime
    shared: bool = False
    """Any chat may recall it, wherever it was learned."""
    weight: float = Field(6.0, ge=1, le=decay.MAX_WEIGHT)
    confidence: float = Field(1.0, ge=0, le=1)
    """How far its `source` is trusted."""
    message_id: Key | None = None
    tags: tuple[Label, ...] = ()
    emotion: Label | None = None
    context: Context | None = None
    level: int = Field(0, ge=0, le=3)
    """How far it has been rolled up: 0 is as it was learned."""
    week: str | None = Field(None, pattern=r"^\d{4}-W\d\d$")
    """The ISO week that it sums up."""
    drawn_from: tuple[Key, ...] = ()
    """The people whose memories it quotes. Forgetting any of them erases it."""
    promise: Terms | None = None
    relation: Relation | None = None
    lesson: Lesson | None = None
    archived: bool = False
    hits: int = Field(0, ge=0)
    last_hit: date | None = None
    last_active_day: int = 0
    """Its owner's count of active days when it was last added, repeated or hit."""
    idle_days: int = Field(0, ge=0, le=1_000_000)

    @model_validator(mode="before")
    @classmethod
    def _derive(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        personal = data.get("user") is not None or data.get("name") is not None
        private = personal and data.get("group") is None and not data.get("shared")
        terms = (data.get("promise") or {}) if data.get("kind") == "promise" else None
        return {**data, "private": private, "promise": terms}

    @computed_field  # type: ignore[prop-decorator]
    @property
    def effective_weight(self) -> float:
        """`weight` after decay."""
        return decay.effective_weight(self.weight, self.kind, self.idle_days)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def strength(self) -> float:
        """The effective weight on a scale up to 1."""
        return self.effective_weight / decay.MAX_WEIGHT

    @computed_field  # type: ignore[prop-decorator]
    @property
    def retention(self) -> float:
        """The share of its weight that it still has."""
        return min(1.0, self.effective_weight / self.weight)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def layer(self) -> decay.Layer:
        """The band in which the effective weight lies."""
        return decay.layer_of(self.effective_weight)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def core(self) -> bool:
        """Whether removing it takes `force`."""
        return self.kind == "address" or self.weight >= decay.CORE_WEIGHT

    @computed_field  # type: ignore[prop-decorator]
    @property
    def state(self) -> State:
        """Only a live memory is recalled. A promise that is done or cancelled is closed."""
        if self.superseded_by is not None:
            return "superseded"
        if self.archived:
            return "archived"
        return "closed" if self.promise and self.promise.status != "open" else "live"

    @property
    def family(self) -> Family:
        """Memories merge with and supersede only those of their own family."""
        if self.promise:
            return "promise"
        return "relation" if self.relation else "lesson" if self.lesson else "plain"

    @property
    def owner(self) -> str:
        """Whose active days it fades by."""
        return owner_of(self.user, self.group)

    def revised(self, **changes: Any) -> Self:
        """A validated copy with some fields changed."""
        return validated(type(self), {**self.__dict__, **changes})

    def record(self) -> dict[str, Any]:
        """What is written down: no defaults, and nothing that is worked out on reading."""
        return self.model_dump(mode="json", exclude_defaults=True, include=_RECORDED)


_RECORDED = set(StoredMemory.model_fields) - {"private", "idle_days"}


class Who(Record):
    """A person, a group, both or neither, as a caller names them."""

    user: Key | None = None
    group: Key | None = None


def owner_of(user: str | None, group: str | None) -> str:
    """The key under which the active days of a person, or else of a group, are counted."""
    if user is not None:
        return f"user:{user}"
    return EVERYONE if group is None else f"group:{group}"


def new_id() -> str:
    """A fresh ID."""
    return _spelt(secrets.token_bytes(_ID_BYTES))


def derived_id(*parts: object) -> str:
    """An ID that is the same for the same parts."""
    return _spelt(hashlib.sha256(ascii(parts).encode()).digest()[:_ID_BYTES])


def _spelt(code: bytes) -> str:
    """No word looks like it, with a digit second, so one that leaks into a reply can be told."""
    return f"m{code[0] % 10}" + "".join(_ID_LETTERS[byte % 32] for byte in code[1:])
