"""`rbftrack track`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from scenarios.cli import options as o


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
    trackers: o.Trackers = None,
    timeout: o.Timeout = o.TIMEOUT,
    changes: o.Changes = None,
    out: o.Out = None,
    overlay: o.Overlay = None,
    html: o.Html = None,
    figure: o.Figure = None,
    save: o.Save = None,
    force: o.Force = False,
) -> None:
    """Follow points through your own footage, and write their track as CSV.

    With neither --at nor --marks, a window opens for a click. With several videos, give each
    output as a folder, or put {name} in it for the video's name; --marks takes {name} too.
    """
    from rbfcore.errors import InputError
    from scenarios.choosing import pairs
    from scenarios.outputs import Outputs
    from scenarios.points import parse_points
    from scenarios.tracking.jobs import Request, plan_jobs
    from scenarios.tracking.running import track_all
    from testbed.engine.tracking import DEFAULT_TRACKER

    tracker, *others = trackers or [DEFAULT_TRACKER]
    if others:
        raise InputError("track takes one --tracker; `rbftrack run` compares several")
    settings = footage.settings(fields=fields) | pairs("--set", changes)
    request = Request(parse_points(at), points or [], tracker, settings, timeout, force)
    track_all(plan_jobs(videos, request, marks, out, Outputs(save, figure, html, overlay)))
