"""`rbftrack mark`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from scenarios.cli import options as o


def mark(
    video: Annotated[
        Path, Argument(metavar="VIDEO", help="A video, an image stack, or a folder of images.")
    ],
    marks: o.MarksFile = None,
    at: o.AtOnce = None,
    point: o.PointName = None,
    *,
    footage: o.Footage,
    changes: o.Changes = None,
) -> None:
    """Step through footage in a window, and add, move and delete marks over the current track.

    Each change is saved to --marks at once, by default VIDEO.marks.csv beside the video.
    """
    from scenarios.choosing import pairs
    from scenarios.marking.marks_file import mark_video
    from scenarios.points import parse_points

    mark_video(video, marks, point, parse_points(at), footage.settings() | pairs("--set", changes))
