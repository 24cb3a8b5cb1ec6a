"""What the user chose to read, and the refusal of a choice that is missing or can't be met."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from rbfcore.errors import InputError

PRIMARIES = ("red", "green", "blue")
_MOST_LISTED = 12


class Choices(NamedTuple):
    fps: float | None = None
    channel: str | None = None
    series: str | None = None
    interlaced: Literal["top", "bottom", "no"] | None = None


def choose(
    path: Path, option: str, choice: str | None, names: Sequence[str], plural: str = ""
) -> int:
    """Which of `names` was chosen by `--option`: a name in any case, or a number from 0."""
    if choice is None and len(names) == 1:
        return 0
    plural = plural or {"channel": "channels"}.get(option, option)
    labels = [f"{n} ({' '.join(name.split())})" if name else str(n) for n, name in enumerate(names)]
    if len(labels) > _MOST_LISTED:
        labels[_MOST_LISTED - 2 : -1] = ["…"]
    listed = f"{', '.join(labels[:-1])} or {labels[-1]}"
    if choice is None:
        raise InputError(f"{path} holds {len(names)} {plural}: choose with --{option} {listed}")
    wanted = choice.strip().casefold()
    # The number wins, so that each can be chosen even where the names are numbers too.
    found = [n for n in range(len(names)) if str(n) == wanted] or [
        n for n, name in enumerate(names) if name and name.strip().casefold() == wanted
    ]
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(
            f"{path} has several {plural} named {choice!r}: choose --{option} {listed}"
        )
    advice = f"choose {listed}" if len(names) > 1 else f"it has only one, so leave out --{option}"
    raise InputError(f"{path} has no {option} {choice!r}: {advice}")


def choose_primary(path: Path, choice: str | None, coloured: bool) -> int | None:
    """Red, green or blue, by its index; None for luma, and for grey footage."""
    if choice is None:
        return None
    index = choose(path, "channel", choice, PRIMARIES if coloured else [""])
    return index if coloured else None
