"""What every section of settings is: immutable, validated, and settable from text."""

from pathlib import Path
from typing import Any, get_args, get_origin

from pydantic import BaseModel, ConfigDict, model_validator

from rbfcore.errors import unknown_name


class Settings(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, validate_default=True
    )

    @model_validator(mode="before")
    @classmethod
    def _known_names(cls, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := data.keys() - cls.model_fields.keys()):
            section = cls.__name__.lower()
            known = [f"{section}.{name}" for name in cls.model_fields]
            raise unknown_name("setting", f"{section}.{min(unknown)}", known)
        return data

    @classmethod
    def from_text(cls, name: str, text: str) -> object:
        """What was typed for a setting, in a form that validates as its type."""
        annotation, text = cls.model_fields[name].annotation, text.strip()
        kinds = {annotation, *get_args(annotation)}
        if kinds & {str, Path}:
            return text or None
        if "," in text and tuple in map(get_origin, kinds):
            return text.strip("()[]").split(",")
        return None if text.lower() == "none" else text.lower()
