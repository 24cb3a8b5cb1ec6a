"""Points as they are typed after --at, and the commands that carry them on."""

import math
import shlex
from collections.abc import Iterable
from pathlib import Path

from rbfcore.errors import InputError
from rbfcore.tracker import Point
from testbed.io.marks import UNNAMED
from testbed.model.settings import Recording


def parse_points(texts: list[str] | None) -> dict[str, Point]:
    """From X,Y or NAME=X,Y. Where there are several, those with no name are numbered."""
    texts = texts or []
    points: dict[str, Point] = {}
    for number, text in enumerate(texts, 1):
        name, _, place = text.rpartition("=")
        name = " ".join(name.split()) or (f"point{number}" if len(texts) > 1 else UNNAMED)
        if name in points:
            raise InputError(f"two points are named {name}: give each --at its own name")
        points[name] = _place(place, text)
    return points


def command_line(
    command: str,
    recording: Recording,
    marks: Path | None,
    points: Iterable[str],
    clicks: Iterable[Point] = (),
) -> str:
    """`track` or `mark` on the same frames and points, for the user to copy."""
    words = ["rbftrack", command, str(recording.video)]
    words += ["--marks", str(marks)] if marks else []
    words += [word for name in points for word in ("--point", name)]
    words += [word for x, y in clicks for word in ("--at", f"{x:g},{y:g}")]
    for option, value in recording.model_dump(exclude_defaults=True).items():
        words += [f"--{option}", str(value)] if option in ("start", "end", "step", "fps") else []
    return shlex.join(words)


def _place(place: str, text: str) -> Point:
    try:
        x, y = map(float, place.strip("()[] ").split(","))
    except ValueError:
        x = y = math.nan
    if not math.isfinite(x + y):
        raise InputError(f"--at takes X,Y or NAME=X,Y in pixels, such as 320,240.5, not '{text}'")
    return x, y
