"""The base of every table in the settings."""

from collections.abc import Mapping
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, model_validator

from guard.errors import unknown


class Section(BaseModel):
    """A frozen table in which a misspelt key is an error that names the nearest right one."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    noun: ClassVar[str] = "setting"
    """What errors call a key."""

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if isinstance(data, Mapping):
            for key in data:
                if key not in cls.model_fields:
                    raise ValueError(unknown(cls.noun, str(key), cls.model_fields))
        return data
