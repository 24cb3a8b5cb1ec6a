"""The work of `rbftrack mark`: finds the file and the point, and opens the window on them."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from rbfcore.errors import InputError
from rbfcore.tracker import Point
from rbfcore.window import check_mark
from reports.terminal.screen import tell
from reports.words import count
from scenarios.marking.editing import edit_marks
from scenarios.points import same_footage_command
from testbed.engine.sequence import open_recording
from testbed.engine.tracking import DEFAULT_TRACKER, tracking_scenario
from testbed.footage.extent import check_within, first_frame
from testbed.io.marks import UNNAMED
from testbed.io.marksheet import MarkSheet
from testbed.model.reference import Reference
from testbed.model.source import TruncatedError


def mark_video(
    video: Path,
    marks: Path | None,
    point: str | None,
    clicks: Mapping[str, Point],
    settings: Mapping[str, object],
) -> None:
    if len(clicks) > 1:
        raise InputError("mark works on one point at a time: give one --at")
    scenario = tracking_scenario(video, DEFAULT_TRACKER, settings)
    recording = scenario.recording
    assert recording
    source = open_recording(recording)
    named = next((name for name in clicks if name != UNNAMED), None)
    if point and named and point != named:
        raise InputError(f"mark works on one point at a time: choose {point} or {named}")
    point = point or named
    sheet = MarkSheet(marks, point, video, source)
    for note in source.notes():
        tell(note)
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
        command = same_footage_command("track", scenario, sheet.path, [point] if point else [])
        tell(f"{count(len(sheet.marks), 'mark')} in {sheet.path}. To track from them: {command}")
