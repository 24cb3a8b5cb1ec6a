"""What a setting may declare of itself, as in `Annotated[float, Calm(0, "noise", (0, 12))]`."""

from dataclasses import dataclass

from pydantic.fields import FieldInfo


@dataclass(frozen=True)
class Calm:
    """The value at which a setting causes no trouble, and the name of the trouble.

    `explain` replays a run at that value. `hunt` searches the `span` or the `choices`, which are
    what real footage has, and a setting with neither only when it is named.
    """

    value: object
    cause: str
    span: tuple[float, float] | None = None
    choices: tuple[object, ...] = ()
    needs: str = ""  # the key of a setting at whose calm value this one has no effect


@dataclass(frozen=True)
class Fixed:
    """No script may change it in mid-run. That goes without saying for what is not a number."""


FIXED = Fixed()


def calm_of(field: FieldInfo) -> Calm | None:
    return next((each for each in field.metadata if isinstance(each, Calm)), None)
