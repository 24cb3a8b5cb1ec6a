"""Points as they are typed after --at, and the commands that carry them on."""

import math
from collections.abc import Iterable
from pathlib import Path

from rbfcore.errors import InputError
from rbfcore.tracker import Point
from testbed.experiments.replay import setting_words
from testbed.io.marks import UNNAMED
from testbed.io.shell import command_line
from testbed.model.scenario import Scenario
from testbed.model.settings.recording import Recording


def parse_points(texts: list[str] | None) -> dict[str, Point]:
    """From X,Y or NAME=X,Y. Where there are several, those with no name are numbered."""
    texts = texts or []
    points: dict[str, Point] = {}
    for number, text in enumerate(texts, 1):
        name, _, place = text.rpartition("=")
        name = " ".join(name.split()) or (f"point{number}" if len(texts) > 1 else UNNAMED)
        if name in points:
            raise InputError(f"two points are named {name}: give each --at its own name")
        points[name] = parse_place(place, "--at takes X,Y or NAME=X,Y", text)
    return points


def same_footage_command(
    command: str,
    scenario: Scenario,
    marks: Path | None,
    points: Iterable[str],
    clicks: Iterable[Point] = (),
) -> str:
    """`track` or `mark` on the same frames and points, for the user to copy."""
    assert scenario.recording
    words: list[object] = ["rbftrack", command, scenario.recording.video]
    words += ["--marks", marks] if marks else []
    words += [word for name in points for word in ("--point", name)]
    words += [word for x, y in clicks for word in ("--at", f"{x:g},{y:g}")]
    plain = Scenario(recording=Recording(video=scenario.recording.video))
    return command_line([*words, *setting_words(scenario.differences(plain))])


def parse_place(place: str, usage: str, text: str) -> Point:
    try:
        x, y = map(float, place.strip("()[] ").split(","))
    except ValueError:
        x = y = math.nan
    if not math.isfinite(x + y):
        raise InputError(f"{usage} in pixels, such as 320,240.5, not '{text}'")
    return x, y
