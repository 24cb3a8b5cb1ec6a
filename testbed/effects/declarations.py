"""What a setting may declare of itself, as in `Annotated[float, Calm(0, "noise"), FIXED]`."""

from dataclasses import dataclass

from pydantic.fields import FieldInfo


@dataclass(frozen=True)
class Calm:
    """The value at which a setting causes no trouble, and the name of the trouble."""

    value: object
    cause: str


@dataclass(frozen=True)
class Fixed:
    """No script may change it in mid-run. That goes without saying for what is not a number."""


FIXED = Fixed()


def calm_of(field: FieldInfo) -> Calm | None:
    return next((each for each in field.metadata if isinstance(each, Calm)), None)
