"""The options that commands share. Each means the same wherever it stands."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from fractions import Fraction
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, BadParameter, CallbackParam, Context, Option


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """A parameter that is annotated with a dataclass stands for that dataclass's options."""
    declared = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        name: p.annotation for name, p in declared.items() if is_dataclass(p.annotation)
    }
    options = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @wraps(command)
    def call(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{option: values.pop(option) for option in options[name]})
        command(**values)

    flat = [
        each.replace(kind=each.KEYWORD_ONLY)
        for name, parameter in declared.items()
        for each in options.get(name, {name: parameter}).values()
    ]
    call.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    call.__annotations__ = {each.name: each.annotation for each in flat}
    return call


def _rate(text: str) -> float:
    try:
        # Fraction alone would spend for ever on a huge exponent.
        rate = float(Fraction(text) if "/" in text else text)
    except ValueError, ArithmeticError:
        rate = 0
    if not 0 < rate < float("inf"):
        raise BadParameter(f"'{text}' is not a rate above 0, such as 25 or 30000/1001")
    return rate


def _in_order(context: Context, option: CallbackParam, frame: int | None) -> int | None:
    """Whichever of --start and --end is read second finds the other in the context."""
    given = context.params | {str(option.name): frame}
    start, end = given.get("start"), given.get("end")
    if start is not None and end is not None and end < start:
        raise BadParameter(f"--end {end} is before --start {start}")
    return frame


ScenarioName = Annotated[
    str,
    Argument(metavar="[SCENARIO]", help="A ready name, a script, a folder of clips, or a video."),
]
Seed = Annotated[int, Option(min=0, metavar="N", help="Fixes the flight and the noise.")]
Seeds = Annotated[int | None, Option(min=1, metavar="N", help="How many seeds to run.")]
Jobs = Annotated[
    int | None, Option(min=1, max=1024, metavar="N", help="Worker processes [default: all cores].")
]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
Fresh = Annotated[bool, Option("--fresh", help="Discard the saved runs, and start again.")]
SCENARIO = "flyby"
RESULTS_FOLDER = "rbftrack-results"
Changes = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change a setting; `rbftrack list` shows them."),
]
Trackers = Annotated[
    list[str] | None,
    Option("--tracker", metavar="NAME", help="rbf, anchored, a peer, or FILE.py:Class."),
]
Timeout = Annotated[
    float, Option(min=0.01, metavar="SECONDS", help="How long your tracker may take for one frame.")
]
TIMEOUT = 60.0
Json = Annotated[bool, Option("--json", help="Print one JSON object in place of the report.")]
Drift = Annotated[bool, Option("--drift", help="Judge a study by the drift onset, in any case.")]
Details = Annotated[bool, Option("--details", help="Add the other measures and tables.")]
Force = Annotated[bool, Option("--force", help="Replace output files that exist.")]

ReferenceFile = Annotated[
    Path | None, Option("--reference", metavar="FILE", help="Where the tag is in the video.")
]
PointName = Annotated[
    str | None, Option("--point", metavar="NAME", help="Which point, in a file that has several.")
]
Start = Annotated[
    int | None, Option(min=0, metavar="FRAME", callback=_in_order, help="The first frame, from 0.")
]
End = Annotated[
    int | None, Option(min=0, metavar="FRAME", callback=_in_order, help="The last frame.")
]
Step = Annotated[int | None, Option(min=1, metavar="N", help="Use every Nth frame.")]
Fps = Annotated[
    float | None,
    Option(metavar="RATE", parser=_rate, help="The true frame rate, in place of the file's times."),
]
Channel = Annotated[str | None, Option(metavar="NAME", help="Which channel, of several.")]
Series = Annotated[str | None, Option(metavar="NAME", help="Which position, of a stack's several.")]
Interlaced = Annotated[
    Literal["top", "bottom", "no"] | None,
    Option(help="Which field is first, where the file doesn't say, or is wrong."),
]
_AT = "A point in the first frame, in place of any mark there."
At = Annotated[list[str] | None, Option(metavar="[NAME=]X,Y", help=f"{_AT} Repeat it for several.")]
AtOnce = Annotated[list[str] | None, Option(metavar="[NAME=]X,Y", help=_AT)]
MarksFile = Annotated[
    Path | None, Option("--marks", metavar="FILE", help="The point's place in several frames.")
]

Out = Annotated[
    Path | None, Option(metavar="FILE.csv", help="Write here, in place of standard output (-).")
]
Overlay = Annotated[
    Path | None, Option(metavar="FILE.mp4", help="Write the footage with the positions on it.")
]
Html = Annotated[Path | None, Option(metavar="FILE", help="Write a self-contained web page.")]
Figure = Annotated[Path | None, Option(metavar="FILE", help="Write a figure: PNG, SVG or PDF.")]
Save = Annotated[Path | None, Option(metavar="FILE", help="Save the run for `rbftrack report`.")]

MeanError = Annotated[
    float | None, Option(metavar="PX", help="Fail if the mean capped error is over this.")
]
MaxError = Annotated[
    float | None, Option(metavar="PX", help="Fail if any frame is lost or further off than this.")
]
Continuous = Annotated[bool, Option("--continuous", help="Fail if a visible frame is lost.")]
NoDriftBefore = Annotated[
    int | None, Option(metavar="FRAME", help="Fail if the drift onset is before this frame.")
]
Confident = Annotated[
    bool, Option("--confident", help="Fail on ten confidently wrong frames in a row.")
]


@dataclass(frozen=True)
class Footage:
    """Each is the `recording.` setting of its name."""

    start: Start = None
    end: End = None
    step: Step = None
    fps: Fps = None
    channel: Channel = None
    series: Series = None
    interlaced: Interlaced = None

    def settings(self, **more: object) -> dict[str, object]:
        given = more | vars(self)
        return {f"recording.{name}": value for name, value in given.items() if value is not None}


@dataclass(frozen=True)
class Recording(Footage):
    reference: ReferenceFile = None
    point: PointName = None


@dataclass(frozen=True)
class Limits:
    mean_error: MeanError = None
    max_error: MaxError = None
    continuous: Continuous = False
    no_drift_before: NoDriftBefore = None
    confident: Confident = False
