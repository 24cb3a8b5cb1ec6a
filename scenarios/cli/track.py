"""`rbftrack track`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from scenarios.cli import options as o

Ruler = Annotated[
    str | None,
    Option(
        metavar="X1,Y1,X2,Y2=LENGTH",
        help="Add real units, as by 100,400,500,400=0.5m. Or a length alone, to draw it in a "
        "window; a Tracker project or a calibrated stack; or none.",
    ),
]
Origin = Annotated[
    str | None, Option(metavar="X,Y", help="The world's origin [default: the bottom left pixel].")
]
Axis = Annotated[
    float | None, Option(metavar="DEGREES", help="Turn the world's x axis anticlockwise.")
]
Layout = Annotated[
    Literal["rbftrack", "deeplabcut"], Option(help="The CSV's layout; movement loads DeepLabCut's.")
]


def track(
    videos: Annotated[
        list[Path],
        Argument(metavar="VIDEO...", help="A video, an image stack, or a folder of images."),
    ],
    at: o.At = None,
    marks: o.MarksFile = None,
    points: Annotated[
        list[str] | None,
        Option("--point", metavar="NAME", help="Which points of --marks [default: all]."),
    ] = None,
    *,
    footage: o.Footage,
    fields: Annotated[bool, Option("--fields", help="Of interlaced video, a row a field.")] = False,
    ruler: Ruler = None,
    origin: Origin = None,
    axis: Axis = None,
    trackers: o.Trackers = None,
    timeout: o.Timeout = o.TIMEOUT,
    changes: o.Changes = None,
    out: o.Out = None,
    layout: Layout = "rbftrack",
    overlay: o.Overlay = None,
    html: o.Html = None,
    figure: o.Figure = None,
    save: o.Save = None,
    force: o.Force = False,
) -> None:
    """Follow points through your own footage, and write their track as CSV.

    With neither --at nor --marks, a window opens for a click. With several videos, give each
    output as a folder, or put {name} in it for the video's name; --marks and --ruler take it too.
    """
    from rbfcore.errors import InputError
    from scenarios.choosing import pairs
    from scenarios.outputs import Outputs
    from scenarios.points import parse_place, parse_points
    from scenarios.tracking.jobs import Request, plan_jobs
    from scenarios.tracking.running import track_all
    from testbed.engine.measuring import Measuring
    from testbed.engine.tracking import DEFAULT_TRACKER

    tracker, *others = trackers or [DEFAULT_TRACKER]
    if others:
        raise InputError("track takes one --tracker; `rbftrack run` compares several")
    settings = footage.settings(fields=fields) | pairs("--set", changes)
    zero = None if origin is None else parse_place(origin, "--origin takes X,Y", origin)
    measuring = Measuring.typed(ruler, zero, axis)
    request = Request(
        parse_points(at), points or [], tracker, settings, timeout, force, measuring, layout
    )
    track_all(plan_jobs(videos, request, marks, out, Outputs(save, figure, html, overlay)))
