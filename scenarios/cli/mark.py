"""`rbftrack mark`."""

from contextlib import suppress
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
    start: o.Start = None,
    end: o.End = None,
    step: o.Step = None,
    fps: o.Fps = None,
    changes: o.Changes = None,
) -> None:
    """Step through footage in a window, and add, move and delete marks over the current track.

    Each change is saved to --marks at once, by default VIDEO.marks.csv beside the video.
    """
    from rbfcore.errors import InputError
    from rbfcore.window import check_mark
    from reports.words import count
    from scenarios.cli.answering import tell
    from scenarios.cli.choosing import pairs
    from scenarios.cli.points import command_line, parse_points
    from scenarios.marking.editing import edit_marks
    from testbed.engine.tracking import DEFAULT_TRACKER, first_frame, tracking_scenario
    from testbed.footage import open_footage
    from testbed.footage.extent import check_within
    from testbed.io.marks import UNNAMED
    from testbed.io.marksheet import MarkSheet
    from testbed.model.reference import Reference
    from testbed.model.settings import Recording
    from testbed.model.source import TruncatedError

    clicks = parse_points(at)
    if len(clicks) > 1:
        raise InputError("mark works on one point at a time: give one --at")
    recording = Recording(video=video, start=start or 0, end=end, step=step or 1, fps=fps)
    scenario = tracking_scenario(recording, DEFAULT_TRACKER, pairs("--set", changes))
    source = open_footage(video, fps)
    named = next((name for name in clicks if name != UNNAMED), None)
    if point and named and point != named:
        raise InputError(f"mark works on one point at a time: choose {point} or {named}")
    point = point or named
    sheet = MarkSheet(marks, point, video)
    if marks and sheet.path != marks:
        tell(f"{marks} holds more than marks, so its edits are kept in {sheet.path}.")
    with suppress(TruncatedError):
        check_within(sheet.path, Reference.from_marks(sheet.marks), recording, source)
    for click in clicks.values():
        check_mark(first_frame(recording, source).image, click)
        old = sheet.marks.get(recording.start)
        sheet.put(recording.start, click)
        if old and old != click:
            tell(f"--at moved the mark in frame {recording.start} from {old[0]:g},{old[1]:g}.")
    edit_marks(scenario, source, sheet)
    if sheet.marks and sheet.path.exists():
        command = command_line("track", recording, sheet.path, [point] if point else [])
        tell(f"{count(len(sheet.marks), 'mark')} in {sheet.path}. To track from them: {command}")
